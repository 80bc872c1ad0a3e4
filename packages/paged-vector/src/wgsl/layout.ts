// The two control buffers, as the host and the kernel both see them. All offsets count 32-bit words.
//
//   sw_in   the host writes    | header | a VECTOR for each | page tables | a RECORD for each launched block |
//   sw_out  the kernel writes  | dirty bits | frame marks | FAULT | a RECORD for each | each slot's saved lanes |
//                               \---------- atomic -------------/
//                                            \------ read back each round ---------/
//
// They are two because WGSL counts only read-only memory as the same for every lane, and a barrier after an
// `await` needs the choice to park, and the restored variables, to be so.

export const HEADER = {
  round: 0,
  /** The work that a block may do before it parks of its own accord. */
  fuel: 1,
  records: 2,
  /** In `sw_out.words`. */
  slots: 3,
  /** The number 2, which the compiler cannot see. */
  two: 4,
  words: 10,
} as const;

/**
 * A link is a frame plus one, or 0. A direct page table is a link for each page, and then a 0. A hashed one is
 * `heads[hash(page)]`, and then `page, next` for each frame.
 */
export const VECTOR = {
  lengthLow: 0,
  lengthHigh: 1,
  heads: 2,
  hashShift: 3,
  links: 4,
  bankFrames: 5,
  /** These two are in `sw_out.marks`. */
  frameMarks: 6,
  dirtyBits: 7,
  pageCount: 8,
  /** 1 while every page is in the table. */
  complete: 9,
  words: 10,
} as const;
export const HASH_FACTOR = 0x9e3779b1;
export const MAX_VECTORS = 15;

/** Four bits a frame: it was unpinned after use, some of its dirty bits are set, or all of it is dirty. */
export const MARK = { used: 1, partly: 2, wholly: 4, bits: 4, framesPerWord: 8 } as const;

/** The block's uniform variables follow, then its pins, then its requests. */
export const RECORD = {
  block: 0,
  slot: 1,
  round: 2,
  phase: 3,
  flags: 4,
  pinCount: 5,
  requestCount: 6,
  /** A bit for each vector whose every dirty element is to be written. */
  flushAll: 7,
  words: 8,
} as const;

/** A block that comes back as `running` has finished. */
export const PHASE = { running: 0, resuming: 1, parked: 2 } as const;

export const FLAG = {
  /** A fetched page is absent. */
  missed: 1,
  /** A page of a begun fetch is. */
  late: 2,
  flushing: 4,
  /** The block parked to wait for its flushes. */
  awaitsFlush: 8,
} as const;

/** A pin is its first page, `pages << shift | begun | vector`, and how often it was taken. Vectors count from 1. */
export const PIN = { words: 3, vectorMask: 15, begun: 16, shift: 5 } as const;

export const REQUEST = { kind: 0, vector: 1, low: 2, high: 3, count: 4, generation: 5, words: 6 } as const;
export const REQUEST_KIND = { flush: 0, flushGeneration: 1, fetchGeneration: 2 } as const;

export const FAULT = { latch: 0, reason: 1, block: 2, vector: 3, page: 4, words: 8 } as const;

/** As a kernel reports them, counted from 1. */
export const KERNEL_REASONS = [
  "absent page",
  "hold outside any fetch",
  "unpin outside any fetch",
  "too many pins",
  "index out of range",
  "index outside its hold",
  "wrong hold",
  "value out of range",
  "cut short",
] as const;
export type KernelReason = (typeof KERNEL_REASONS)[number];

/**
 * `sw_key` is twice the vector's number, plus 1 for writing. `sw_first` is the hold's place in its page and
 * `sw_base` in its bank. `sw_limit` is `run` while the page is there, and otherwise 0. A write
 * hold marks its run when it is made. A park may flush that, so from then on it is `sw_exact`, and marks what it sets.
 */
export const HOLD_STRUCT =
  "struct sw_Hold { run: u32, sw_key: u32, sw_page: u32, sw_first: u32, sw_bank: u32, sw_base: u32, sw_limit: u32, sw_exact: bool }";

/** What the code of a kernel decides about its control buffers. */
export interface RecordLayout {
  readonly pins: number;
  readonly maxPins: number;
  readonly requests: number;
  readonly recordWords: number;
  /** For the lanes and the workgroup variables of one block. */
  readonly slotWords: number;
}

export const bankName = (vector: string, bank: number): string => `sw_${vector}_bank${bank}`;
