const ITEM_BYTES = {
  bool: 1,
  u8: 1,
  i8: 1,
  u16: 2,
  i16: 2,
  f16: 2,
  u32: 4,
  i32: 4,
  f32: 4,
  u64: 8,
  i64: 8,
  f64: 8,
} as const;

/** An element type. Elements are little-endian, and a `bool` is one byte that is true when not zero. */
export type DType = keyof typeof ITEM_BYTES;

export const DTYPES: readonly DType[] = Object.keys(ITEM_BYTES) as DType[];

/** The size of one element. */
export function itemBytes(dtype: DType): number {
  return ITEM_BYTES[dtype];
}
