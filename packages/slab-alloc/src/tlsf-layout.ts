// Cells: | counters | 2 top bitmaps | a bitmap per row | a list head per bin | nodes … |
// A row holds the 32 bins of one power of two. A node is named by its first cell, so 0 means none.
export const SPARE_NODE = 0;
export const NODES_END = 1;
export const USED_UNITS = 2;
export const TOP_BITS = 4;
export const ROW_BITS = 6;
export const ROWS = 50;
export const BIN_HEADS = ROW_BITS + ROWS;
/** The node at offset 0. A merge keeps the lower node, so this one lives forever. */
export const FIRST_NODE = BIN_HEADS + ROWS * 32;

export const OFFSET = 0;
export const SIZE = 1;
export const BELOW = 2;
export const ABOVE = 3;
/** The previous node in the bin, or IN_USE. */
export const BIN_PREVIOUS = 4;
/** The next node in the bin, or in the stack of spare nodes. */
export const BIN_NEXT = 5;
export const NODE_CELLS = 6;
export const IN_USE = -1;
