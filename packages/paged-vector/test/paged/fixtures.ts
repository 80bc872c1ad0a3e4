import { gpuVector } from "@spillway/paged-vector/gpu";
import { onTestFinished } from "vitest";
import { inMemory } from "../arrays.ts";

/** Different at every index, so that an element from the wrong place changes any answer. */
export const scrambled = (i) => (Math.imul(i + 1, 0x9e3779b1) ^ (i >>> 3)) >>> 0;
export const words = (length, make = scrambled) => new Uint32Array(length).map((_, i) => make(i));

/** A vector of `frames` pages of 256 bytes, unless told otherwise, that is discarded when the test ends. */
export async function vectorOver(gpu, array, { frames = 8, pageBytes = 256 } = {}) {
  const vector = await gpuVector(gpu, array, { pageBytes, cacheBytes: frames * pageBytes });
  onTestFinished(() => vector.discard());
  return vector;
}

export const vectorOf = (gpu, values, options = {}) =>
  vectorOver(gpu, inMemory("u32", values, options), options);

export const rejection = (promise) =>
  promise.then(
    () => Promise.reject(new Error("It did not reject.")),
    (error) => error,
  );

/** The sample of the design, which doubles `v`. */
export const DOUBLE = `
  fn main(block: u32, lane: u32) {
    var at = block * params.span;
    while (at < (block + 1) * params.span) {
      await v.fetch(v.pageStart(at), v.pageSpan(at, 1));
      let h = v.holdWrite(at, (block + 1) * params.span - at);
      for (var k = lane; k < h.run; k += 256) { v.set(h, k, v.get(h, k) * 2.0); }
      await v.flush(at, h.run);
      v.unpin(v.pageStart(at), v.pageSpan(at, 1));
      at += h.run;
    }
  }`;

/** Leaves in `sums` each lane's sum of its elements, each times its index plus one. */
export const CHECKSUM = `
  var<storage, read_write> sums: array<u32>;
  fn main(block: u32, lane: u32) {
    var sum = 0u;
    let end = min((block + 1u) * params.span, v.length());
    for (var at = block * params.span; at < end;) {
      await v.fetch(at, 1);
      let h = v.holdRead(at, end - at);
      for (var k = lane; k < h.run; k += 256u) { sum += v.get(h, k) * (at + k + 1u); }
      v.unpin(at, 1);
      at += h.run;
    }
    sums[block * 256u + lane] = sum;
  }`;

export const checksumOf = (values) => values.reduce((sum, x, i) => (sum + Math.imul(x, i + 1)) >>> 0, 0);

/** Runs CHECKSUM over the whole of `v`. */
export async function runChecksum(gpu, kernel, v, blocks, options = {}) {
  using sums = gpu.readback(1024 * blocks);
  const params = { span: Math.ceil(v.length / blocks) };
  const stats = await kernel.run({ read: { v }, buffers: { sums }, params, blocks, ...options });
  return { ...stats, sum: (await sums.read(Uint32Array)).reduce((a, b) => (a + b) >>> 0, 0) };
}
