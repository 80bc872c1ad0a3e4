import { RangeMap } from "../range-map.ts";
import type { Access, Operation, Range } from "../types.ts";
import type { PlannedBuffer } from "./buffer.ts";
import type { Queue } from "./queue.ts";

export type Flush<Buffer> = { readonly kind: "flush" } & Range<Buffer>;

/** Plans the flushes and invalidates of memory that is not coherent, in whole atoms. */
export class CpuCache<Buffer> {
  /** By queue: the atoms that its open batch uses, in buffers that were dirty there. */
  readonly #wanted: Map<PlannedBuffer<Buffer>, RangeMap<true>>[];

  constructor(queues: readonly Queue[]) {
    this.#wanted = queues.map(() => new Map());
  }

  /** A write needs the flush as well, or the CPU's line could land on top of it later. */
  gpuAccess(queue: Queue, state: PlannedBuffer<Buffer>, first: number, last: number, write: boolean): void {
    const start = state.atomStart(first);
    const end = state.atomEnd(last);
    if (write) {
      state.stale ??= new RangeMap();
      state.stale.set(start, end, true);
    }
    // The atoms stay dirty until a submit, because another queue may want them too and be submitted first.
    if (state.dirty?.overlaps(start, end)) rangesFor(this.#wanted[queue.index]!, state).set(start, end, true);
  }

  submit(queue: Queue): Flush<Buffer>[] {
    const wanted = this.#wanted[queue.index]!;
    const flushes: Flush<Buffer>[] = [];
    if (wanted.size === 0) return flushes;
    for (const [state, atoms] of wanted) {
      for (const { start, end } of atoms.within()) this.flush(state, start, end, flushes);
    }
    wanted.clear();
    return flushes;
  }

  flush(state: PlannedBuffer<Buffer>, start: number, end: number, into: Pick<Flush<Buffer>[], "push">): void {
    if (state.dirty === undefined) return;
    for (const run of state.dirty.within(start, end))
      into.push({ kind: "flush", ...state.range(run.start, run.end) });
    state.dirty.delete(start, end);
  }

  /** No flush is due here: a dirty atom turns stale only through a batch that the access waits for, and that flushes it. */
  begin(state: PlannedBuffer<Buffer>, access: Access<Buffer>, into: Pick<Operation<Buffer>[], "push">): void {
    if (state.stale === undefined) return;
    for (const [start, end] of state.keptBy(access)) {
      for (const run of state.stale.within(start, end))
        into.push({ kind: "invalidate", ...state.range(run.start, run.end) });
    }
  }

  /** The atoms count as fresh only now, since a second reader may overtake one that is still waiting to invalidate. */
  end(state: PlannedBuffer<Buffer>, access: Access<Buffer>): void {
    const [start, end] = state.footprint(access);
    state.stale?.delete(start, end);
    if (!access.write) return;
    state.dirty ??= new RangeMap();
    state.dirty.set(start, end, true);
  }
}

export function rangesFor<Key extends object>(
  map: { get(key: Key): RangeMap<true> | undefined; set(key: Key, ranges: RangeMap<true>): unknown },
  key: Key,
): RangeMap<true> {
  let ranges = map.get(key);
  if (ranges === undefined) {
    ranges = new RangeMap();
    map.set(key, ranges);
  }
  return ranges;
}
