// A thread's phase.
/** It is writing no cells. */
export const IDLE = 0;
export const WRITING = 1;
/** Idle, and every entry of its last log has reached its cell. */
export const SETTLED = 2;

// HEAD: | bits 9-31: commit count | bits 1-8: slot | bit 0: which of that slot's two logs |
export const LOG_MASK = 511;

// A log: | count | entries … |. An entry:
export const INDEX = 0;
export const VALUE = 1;
export const WRITER = 2;
export const ENTRY = 3;

export const BUCKETS = 256;
