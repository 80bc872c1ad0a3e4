import { itemBytes, type PagedArray } from "@spillway/page-store";
import { elementsType } from "@spillway/paged-vector/cpu";

export type Elements = ArrayLike<number | bigint>;

const CHUNK_ELEMENTS = 1 << 19;

/** Gives a function that reads a range of elements on the CPU. Each chunk is valid until the next is asked for. */
export function elementReader(
  array: PagedArray,
  signal: AbortSignal | undefined,
): (first: number, count: number) => AsyncGenerator<Elements> {
  const size = itemBytes(array.dtype);
  const scratch = new Uint8Array(Math.min(CHUNK_ELEMENTS, array.length) * size);
  return async function* (first, count) {
    for (let at = 0; at < count; at += CHUNK_ELEMENTS) {
      const length = Math.min(CHUNK_ELEMENTS, count - at);
      signal?.throwIfAborted();
      await array.read((first + at) * size, scratch.subarray(0, length * size), { signal, cached: true });
      yield new (elementsType(array.dtype))(scratch.buffer, 0, length);
    }
  };
}
