import { type Books, logWords } from "./books.ts";
import { HEAD, LINE, MAX_WRITES, THREAD_PHASE } from "./layout.ts";
import type { Sync } from "./sync.ts";
import type { Cells } from "./tlsf.ts";
import {
  BUCKETS,
  ENTRY,
  IDLE,
  INDEX,
  LOG_MASK,
  SETTLED,
  VALUE,
  WRITER,
  WRITING,
} from "./transactions-layout.ts";

/**
 * Lock-free transactions on the shared cells: `do { begin(); … } while (!commit())`.
 *
 * A commit is one compare-and-swap, which points HEAD at a log of new values; the committer then copies them
 * to their cells. A cell's value is its entry in HEAD's log if it has one. Entries whose writer has not finished
 * are carried into the next log, so nobody waits for a thread that is slow or dead, and its late writes are masked.
 */
export interface Transactions extends Cells {
  begin(): void;
  /** False if another thread committed first: whatever was read may then be inconsistent. */
  commit(): boolean;
}

export function createTransactions(books: Books, sync: Sync, slot: number, maxThreads: number): Transactions {
  const { cells, control, logs, threads } = books;
  const stride = logWords(maxThreads);
  const firstLog = 2 * (slot - 1) * stride;
  // A private hash table finds this thread's entries by cell.
  const buckets = new Int32Array(BUCKETS);
  const chains = new Int32Array(2 * stride);
  let head = 0;
  /** The entries so far lie from `start` to `end` in `logs`. */
  let start = 0;
  let end = 0;
  let changed = false;

  const find = (index: number): number => {
    let at = buckets[index & (BUCKETS - 1)]!;
    while (at !== 0 && logs[at + INDEX] !== index) at = chains[at - firstLog]!;
    return at;
  };

  const append = (index: number, value: number, writer: number): void => {
    const at = end;
    logs[at + INDEX] = index;
    logs[at + VALUE] = value;
    logs[at + WRITER] = writer;
    chains[at - firstLog] = buckets[index & (BUCKETS - 1)]!;
    buckets[index & (BUCKETS - 1)] = at;
    end = at + ENTRY;
  };

  const get = (index: number): number => {
    const at = find(index);
    return at === 0 ? cells[index]! : logs[at + VALUE]!;
  };

  const set = (index: number, value: number): void => {
    const at = find(index);
    if (at === 0) append(index, value, slot);
    else logs[at + VALUE] = value;
    changed = true;
  };

  const phaseOf = (thread: number): number => sync.load(threads, thread * LINE + THREAD_PHASE);

  /** Keeps the entries that have not reached their cells, and takes over those that nobody is writing. */
  function carry(log: number): void {
    const from = (log - 2) * stride + 1;
    let repairs = 0;
    // A log that is being reused may hold anything, but then the commit fails. It only has to fit.
    const count = Math.min(logs[from - 1]!, MAX_WRITES * maxThreads);
    for (let at = from; at < from + count * ENTRY; at += ENTRY) {
      const index = logs[at + INDEX]!;
      const value = logs[at + VALUE]!;
      const writer = logs[at + WRITER]!;
      if (phaseOf(writer) === WRITING) append(index, value, writer);
      else if (cells[index] !== value) append(index, value, repairs++ < MAX_WRITES ? slot : 0);
    }
    changed = repairs > 0;
  }

  function begin(): void {
    for (;;) {
      for (let at = start; at < end; at += ENTRY) buckets[logs[at + INDEX]! & (BUCKETS - 1)] = 0;
      head = sync.load(control, HEAD);
      // Others may be reading the log that HEAD names, so write the other one.
      start = end = firstLog + (~head & 1) * stride + 1;
      changed = false;
      const log = head & LOG_MASK;
      if (log !== 0 && phaseOf(log >> 1) !== SETTLED) carry(log);
      if (!changed) return;
      // Repairs get a commit of their own, so that no thread is ever the writer of more than MAX_WRITES entries.
      commit();
    }
  }

  function commit(): boolean {
    if (!changed) return sync.compareExchange(control, HEAD, head, head) === head;
    logs[start - 1] = (end - start) / ENTRY;
    threads[slot * LINE + THREAD_PHASE] = WRITING;
    const next = ((head | LOG_MASK) + 1) | (slot * 2) | (~head & 1);
    const won = sync.compareExchange(control, HEAD, head, next) === head;
    let phase = won ? SETTLED : IDLE;
    for (let at = start, last = won ? end : 0; at < last; at += ENTRY) {
      if (logs[at + WRITER] === slot) cells[logs[at + INDEX]!] = logs[at + VALUE]!;
      else phase = IDLE;
    }
    sync.store(threads, slot * LINE + THREAD_PHASE, phase);
    return won;
  }

  return { begin, commit, get, set };
}
