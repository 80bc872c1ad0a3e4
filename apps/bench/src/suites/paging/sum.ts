// A sum whose kernel asks for its own pages, against the same loop on a plain buffer and under `stream`.
import { openArray } from "@spillway/array-files/node";
import type { Gpu, ReadbackBuffer } from "@spillway/gpu-buffer";
import { type GpuVector, gpuVector, pagedKernel, stream } from "@spillway/paged-vector/gpu";
import { Owned } from "../../owned.ts";
import { checkClose } from "../../sample.ts";
import { duel, type Findings, type Job, MIB, PAGE_LENGTH, type Rig, wordAt } from "./rig.ts";

const LANES = 256;
/** The elements of one block, and of one fetch. */
const SPAN = 1 << 18;
const STEP = 1 << 16;

const PAGED = `
  var<storage, read_write> sums: array<u32>;
  fn main(block: u32, lane: u32) {
    var sum = 0u;
    for (var start = block * ${SPAN}; start < (block + 1) * ${SPAN}; start += ${STEP}) {
      await v.fetch(start, ${STEP});
      for (var at = start; at < start + ${STEP};) {
        let h = v.holdRead(at, start + ${STEP} - at);
        for (var k = lane; k < h.run; k += ${LANES}) { sum += v.get(h, k); }
        at += h.run;
      }
      v.unpin(start, ${STEP});
    }
    sums[block * ${LANES} + lane] += sum;
  }`;

const PLAIN = `
  @group(0) @binding(0) var<storage, read> v: array<u32>;
  @group(0) @binding(1) var<storage, read_write> sums: array<u32>;
  @compute @workgroup_size(${LANES})
  fn main(@builtin(workgroup_id) block: vec3u, @builtin(local_invocation_index) lane: u32) {
    var sum = 0u;
    for (var at = block.x * ${SPAN}; at < (block.x + 1) * ${SPAN}; at += ${PAGE_LENGTH}) {
      for (var k = lane; k < ${PAGE_LENGTH}; k += ${LANES}) { sum += v[at + k]; }
    }
    sums[block.x * ${LANES} + lane] += sum;
  }`;

/** Makes jobs that each add up the first `length` words into a cleared buffer, and check the total. */
function summing(
  gpu: Gpu,
  owned: Owned,
  length: number,
): (add: (sums: ReadbackBuffer) => Promise<unknown>) => Job {
  const sums = owned.use(gpu.readback((4 * LANES * length) / SPAN));
  let expected = 0;
  for (let i = 0; i < length; i++) expected = (expected + wordAt(i)) | 0;
  return (add) => async () => {
    sums.clear();
    await add(sums);
    const partials = await sums.read(Int32Array);
    return () =>
      checkClose(
        "sum",
        partials.reduce((a, b) => (a + b) | 0, 0),
        expected,
        0,
      );
  };
}

const targetsOf = (what: string, goal: number, ratios: readonly [string, number][]): Findings["targets"] =>
  ratios.map(([backend, measured]) => ({ what: `${what}, on ${backend}`, goal, measured, atMost: true }));

export async function residentSum(rig: Rig, path: string): Promise<Findings> {
  using owned = new Owned();
  const vectors: GpuVector[] = [];
  try {
    const { measurements, ratios } = await duel(rig, {
      work: "a sum with everything resident",
      against: "the same loop on a plain buffer",
      rounds: 15,
      async jobs(gpu) {
        const array = await openArray(path);
        const v = await gpuVector(gpu, array, { cacheBytes: 128 * MIB });
        vectors.push(v);
        const buffer = owned.use(gpu.upload(4 * v.length));
        for (let at = 0; at < buffer.byteLength; at += MIB)
          await buffer.range(at, MIB).fill((bytes) => array.read(at, bytes));
        const [paged, plain] = [await pagedKernel(gpu, PAGED), await gpu.kernel(PLAIN)];
        const job = summing(gpu, owned, v.length);
        const blocks = v.length / SPAN;
        return {
          paged: job((sums) => paged.run({ read: { v }, buffers: { sums }, blocks })),
          other: job(async (sums) => gpu.dispatch(plain, { v: buffer, sums }, blocks)),
        };
      },
    });
    return { measurements, targets: targetsOf("resident sum: paged ÷ plain", 1.2, ratios) };
  } finally {
    for (const vector of vectors) await vector.close();
  }
}

export async function awaitedSum(rig: Rig, path: string, length: number): Promise<Findings> {
  using owned = new Owned();
  const { measurements, ratios } = await duel(rig, {
    work: "a sum through a cache of an eighth its size",
    against: "the same loop, streamed",
    rounds: 5,
    async jobs(gpu) {
      const [paged, plain] = [await pagedKernel(gpu, PAGED), await gpu.kernel(PLAIN)];
      const job = summing(gpu, owned, length);
      const open = async (): Promise<GpuVector> =>
        gpuVector(gpu, await openArray(path), { cacheBytes: length / 2 });
      return {
        paged: job(async (sums) => {
          await using v = await open();
          await paged.run({ read: { v }, buffers: { sums }, blocks: length / SPAN });
        }),
        other: job(async (sums) => {
          await using v = await open();
          await stream(plain, { read: { v }, buffers: { sums }, workgroups: ({ rows }) => rows });
        }),
      };
    },
  });
  return { measurements, targets: targetsOf("sum with await: paged ÷ streamed", 1.5, ratios) };
}

/** A row to a block, so that a window is whole blocks. */
export const sumShape = (length: number): number[] => [length / SPAN, SPAN];
