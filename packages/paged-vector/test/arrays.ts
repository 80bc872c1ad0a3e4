import { itemBytes } from "@spillway/page-store";

export const TYPED = {
  bool: Uint8Array,
  u8: Uint8Array,
  i8: Int8Array,
  u16: Uint16Array,
  i16: Int16Array,
  f16: Uint16Array,
  u32: Uint32Array,
  i32: Int32Array,
  f32: Float32Array,
  u64: BigUint64Array,
  i64: BigInt64Array,
  f64: Float64Array,
};

/** A user's own PagedArray over a typed array. `before` runs ahead of each read and write, and may delay or fail it. */
export function inMemory(dtype, values, { shape, writable = false, before = () => {} } = {}) {
  const data = values instanceof TYPED[dtype] ? values : TYPED[dtype].from(values);
  const bytes = new Uint8Array(data.buffer, data.byteOffset, data.length * itemBytes(dtype));
  const array = {
    dtype,
    data,
    shape: shape ?? [data.length],
    length: data.length,
    running: 0,
    ended: undefined,
    read: (at, into) => during("read", () => into.set(bytes.subarray(at, at + into.length))),
    close: async () => end("closed"),
  };
  function end(how) {
    array.ended = how;
  }
  async function during(kind, move) {
    array.running++;
    try {
      await before(kind);
      move();
    } finally {
      array.running--;
    }
  }
  if (writable) {
    array.write = (at, from) => during("write", () => bytes.set(from, at));
    array.abort = async () => end("aborted");
  }
  return array;
}

export const output = (dtype, length, options) =>
  inMemory(dtype, new TYPED[dtype](length), { writable: true, ...options });
export const generate = (length, make) => Array.from({ length }, (_, i) => make(i));
export const firstDifference = (a, b) =>
  a.length === b.length ? a.findIndex((value, i) => !Object.is(value, b[i])) : "length";
export const SMALL_CACHE = { cacheBytes: 64 << 10 };
export const SUM = { init: "0", combine: "a + b" };
export const ramp = (length, options) =>
  inMemory(
    "u32",
    generate(length, (i) => i),
    options,
  );
export const rampSum = (length) => (length * (length - 1)) / 2;
