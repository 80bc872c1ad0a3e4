// Files of constants import nothing: only then does the bundler turn each use into a literal.

/** Words in a cache line. Words that different threads write are kept this far apart. */
export const LINE = 16;

// control: | HEAD … | NEXT_ID POOL_SIGNAL … | the superslab last published, by class |
export const HEAD = 0;
/** @alias The first word of the second line. */
export const NEXT_ID = LINE;
export const POOL_SIGNAL = LINE + 1;
export const LAST_PUBLISHED = 2 * LINE;

// threads: a line per slot. Slots count from 1, and slot 0 stands for nobody.
export const THREAD_ID = 0;
export const THREAD_PHASE = 1;

// headers: a line per slab.
/** A bit per group in which another thread has freed a block. Anyone sets bits, and the owner takes them. */
export const REMOTE_GROUPS = 0;
/** A bit per group that has a bit in `freeBits`. */
export const FREE_GROUPS = 1;
export const FREE_COUNT = 2;
/** In a superslab's first header: its pages have been touched. */
export const TOUCHED = 3;

// tags: a word per slab, and the only truth about who owns it. 0 outside open superslabs.
// | bit 17: UNUSED | bit 16: PARKED | bits 8-15: slot of the owner, or of the last one | bits 0-7: class |
export const UNUSED = 1 << 17;
export const PARKED = 1 << 16;
export const SLOT_SHIFT = 8;
export const CLASS_MASK = 0xff;
/** In place of a class: the owner is opening or closing the superslab. */
export const HELD = 0x7f;

// states: a byte per granule, and the only truth about blocks. At the start of a live block it is the class.
/** Freed by a thread that does not own the slab, and not yet drained. */
export const REMOTE = 0x80;

// sets: | unused slabs | parked slabs with free blocks, by class | slabs with remote frees, by owner's slot |
export const UNUSED_SET = 0;
export const INBOX_SETS = 64;

/** No transaction writes more cells than this. */
export const MAX_WRITES = 40;

// cells: | the range allocator | by page: the node that starts there, negated for a superslab |
//        | by superslab: its holder | counters |
export const POOL_TOP = 0;
export const POOL_COUNT = 1;
export const SUPERSLAB_COUNT = 2;
export const PEAK_PAGES = 3;

// A holder is 0 (no superslab), a thread's slot (in transit), OPEN, or below 0 (pooled: -1 minus the next POOL_TOP).
/** The superslab's slabs belong to whoever their tags name. */
export const OPEN = 256;

// A thread's private cache: | by class: the index of its top entry | by class: the highest that may be | a stack per class |
// Class 0 has no stack, so its first word holds MINE. Entries are granules, and -1 lies under each stack.
/** What the fast path adds a class to, to get the tag of an owned slab. */
export const MINE = 0;
export const LIMITS = 64;
/** No class added to this makes a tag, so the fast path never takes a slab for its own. */
export const DETACHED = -1024;
