import { linesInL1, linesInL2, REACHES } from "../device.ts";
import type { RangeMap } from "../range-map.ts";
import type { Access, BufferType, CacheOperation, Lines } from "../types.ts";
import type { PlannedBuffer } from "./buffer.ts";
import { rangesFor } from "./cpu-cache.ts";
import { doneBefore, type Lane, type Queue } from "./queue.ts";

/** What one queue has yet to acquire and release, on the tagged lines or on all. */
interface Ledger {
  /** By lane: the writes through this epoch were done before the queue last invalidated the L1s. */
  readonly inL1: number[];
  /** What the CPU has put in memory since the submit of the last batch that invalidated L2. */
  cpuWrites: WeakMap<object, RangeMap<true>>;
  /** The open batch invalidates L2. It runs after its submit, so that serves for every CPU write until then. */
  invalidatesL2: boolean;
  owesWriteBack: boolean;
}

const wider = (a: Lines | undefined, b: Lines): Lines => (a === "all" ? a : b);

/** Plans the operations on write-through L1s and a write-back L2. Copies use L2 alone, and UC memory neither. */
export class GpuCaches<Buffer> {
  readonly #lanes: readonly Lane[];
  readonly #ledgers: Record<Lines, Ledger>[];

  constructor(queues: readonly Queue[]) {
    this.#lanes = queues.flatMap((queue) => queue.lanes);
    const ledger = (): Ledger => ({
      inL1: this.#lanes.map(() => 0),
      cpuWrites: new WeakMap(),
      invalidatesL2: false,
      owesWriteBack: false,
    });
    this.#ledgers = queues.map(() => ({ tagged: ledger(), all: ledger() }));
  }

  /** The invalidates for a command, to follow its waits and its barrier. */
  acquire(
    lane: Lane,
    accesses: readonly Access<Buffer>[],
    states: readonly PlannedBuffer<Buffer>[],
  ): CacheOperation[] {
    const ledgers = this.#ledgers[lane.queue.index]!;
    let l1: Lines | undefined;
    let l2: Lines | undefined;
    for (const [index, { byteOffset: start, byteLength, write }] of accesses.entries()) {
      const state = states[index]!;
      const end = start + byteLength;
      if (state.type === "UC" || byteLength === 0 || (write && lane.stage === "transfer")) continue;
      const { invalidatesL2, cpuWrites } = ledgers[linesInL2(state.type)];
      if (
        !invalidatesL2 &&
        (cpuWrites.get(state)?.overlaps(start, end) || state.dirty?.overlaps(start, end))
      ) {
        l2 = wider(l2, linesInL2(state.type));
      }
      if (lane.stage === "transfer") continue;
      const { inL1 } = ledgers[linesInL1(state.type)];
      for (const { lane: writer, writes } of state.histories) {
        // A workgroup does not read what an earlier dispatch left in its private memory.
        if (state.type === "PV" && write && writer.stage === "compute") continue;
        if (writes?.latestAbove(inL1[writer.index]!, start, end)) l1 = wider(l1, linesInL1(state.type));
      }
    }
    const operations: CacheOperation[] = [];
    // L2 goes first, or another queue's shader could refill an L1 from a stale line.
    if (l2) {
      operations.push({ kind: "invalidateL2", lines: l2 });
      for (const lines of REACHES[l2]) ledgers[lines].invalidatesL2 = true;
      l1 = wider(l1, l2);
    }
    if (l1) {
      operations.push({ kind: "invalidateL1", lines: l1 });
      for (const lines of REACHES[l1]) {
        const { inL1 } = ledgers[lines];
        for (const other of this.#lanes)
          inL1[other.index] = Math.max(inL1[other.index]!, doneBefore(lane, other));
      }
    }
    return operations;
  }

  /** The epoch through which no queue has an L1 invalidate left to make for a lane's writes. */
  acquiredByAll(writer: Lane, type: BufferType): number {
    const shaders = this.#lanes.filter(({ stage }) => stage === "compute" && type !== "UC");
    return Math.min(
      ...shaders.map(({ queue }) => this.#ledgers[queue.index]![linesInL1(type)].inL1[writer.index]!),
    );
  }

  /** The CPU's bytes have reached memory. */
  cpuWrote(state: PlannedBuffer<Buffer>, start: number, end: number): void {
    for (const ledgers of this.#ledgers)
      rangesFor(ledgers[linesInL2(state.type)].cpuWrites, state).set(start, end, true);
  }

  oweWriteBack(queue: Queue, type: BufferType): void {
    if (type !== "UC") this.#ledgers[queue.index]![linesInL2(type)].owesWriteBack = true;
  }

  /** The write-back for the end of a batch, to follow its barrier to the host. */
  release(queue: Queue): CacheOperation[] {
    let due: Lines | undefined;
    for (const lines of REACHES.all) {
      const ledger = this.#ledgers[queue.index]![lines];
      if (ledger.owesWriteBack) due = lines;
      if (ledger.invalidatesL2) ledger.cpuWrites = new WeakMap();
      ledger.owesWriteBack = ledger.invalidatesL2 = false;
    }
    return due ? [{ kind: "writeBackL2", lines: due }] : [];
  }

  /** A buffer's lines must not outlive it, for the next one in its memory may have other tags. */
  evict({ type, histories }: PlannedBuffer<Buffer>): CacheOperation[] {
    if (type === "UC" || histories.length === 0) return [];
    return [
      { kind: "invalidateL2", lines: linesInL2(type) },
      { kind: "invalidateL1", lines: linesInL1(type) },
    ];
  }
}
