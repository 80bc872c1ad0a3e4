import type { RangeMap } from "../range-map.ts";
import { Tracked } from "../registry.ts";
import type { Lane } from "./queue.ts";
import { Uses } from "./uses.ts";

/** What one lane has done to a buffer. */
export interface History {
  readonly lane: Lane;
  reads: Uses | undefined;
  writes: Uses | undefined;
  /** The CPU's accesses wait for this epoch, whose batch hands over writes made before the buffer was shared. */
  handover: number;
}

/** All that the planner knows of a buffer. Each part is made when first needed, so that tracking is cheap. */
export class PlannedBuffer<Buffer> extends Tracked<Buffer> {
  /** The CPU may touch it, so the GPU's writes are handed to the host. GC and PV memory is shared from its first CPU access. */
  shared: boolean = this.type !== "GC" && this.type !== "PV";
  readonly histories: History[] = [];
  /** Atoms that the CPU has written and not flushed. */
  dirty: RangeMap<true> | undefined;
  /** Atoms that the GPU has written since the CPU last fetched them. */
  stale: RangeMap<true> | undefined;

  record(lane: Lane, start: number, end: number, write: boolean, retired: number): void {
    let own: History | undefined;
    for (const history of this.histories) {
      if (history.lane === lane) own = history;
      else if (write) {
        // This write comes after those uses, so whatever waits for it has waited for them.
        history.reads?.delete(start, end);
        history.writes?.delete(start, end);
      }
    }
    if (own === undefined) {
      own = { lane, reads: undefined, writes: undefined, handover: 0 };
      this.histories.push(own);
    }
    if (write) own.writes ??= new Uses();
    else own.reads ??= new Uses();
    (write ? own.writes : own.reads)!.record(start, end, lane.queue.epoch, retired);
  }
}

/** The latest epoch above `floor` in which a lane did something that an access must come after, or 0. */
export function conflict(
  { reads, writes }: History,
  floor: number,
  start: number,
  end: number,
  write: boolean,
): number {
  const written = writes === undefined ? 0 : writes.latestAbove(floor, start, end);
  return write && reads !== undefined ? Math.max(written, reads.latestAbove(floor, start, end)) : written;
}
