// What each access needs. A rule yields what is missing, earliest step first, and changes nothing.
import { linesInL1, linesInL2 } from "../device.ts";
import { RangeMap } from "../range-map.ts";
import { Tracked } from "../registry.ts";
import type { Access } from "../types.ts";
import type { Fault, Span } from "./missing-step.ts";
import { type Command, covers, type Lane, type Outcome } from "./order.ts";

export class CheckedBuffer<Buffer> extends Tracked<Buffer> {
  /** The label of each byte's last writer, on either side. */
  readonly writers: RangeMap<string> = new RangeMap();
  /** Where that is the GPU. */
  readonly gpuWrites: RangeMap<Command> = new RangeMap();
  /** Where it is the CPU: when the bytes reached memory, or infinity if they have not. */
  readonly cpuWrites: RangeMap<number> = new RangeMap();
  /** Each lane's latest reads since the last write. */
  readonly gpuReads: Map<Lane, RangeMap<Command>> = new Map();
  /** Bytes that the CPU has not flushed, by the label of their writer. */
  readonly dirty: RangeMap<string> = new RangeMap();
  /** Bytes that the GPU has written and the CPU has not invalidated since. */
  readonly stale: RangeMap<Command> = new RangeMap();

  atoms({ start, end }: Span): { buffer: Buffer; byteOffset: number; byteLength: number } {
    return this.range(this.atomStart(start), this.atomEnd(end));
  }

  writerAt({ start }: Span): string | undefined {
    return this.writers.within(start, start + 1)[0]?.value;
  }
}

type Faults<Buffer> = Generator<Fault<Buffer>, void>;

/** The commands that an access must come after and does not. Without a lane, the access is the CPU's. */
function* races<Buffer>(
  state: CheckedBuffer<Buffer>,
  span: Span,
  maps: Iterable<RangeMap<Command>>,
  done: Outcome["done"],
  lane?: Lane,
): Faults<Buffer> {
  for (const uses of maps) {
    for (const run of uses.within(span.start, span.end)) {
      if (covers(done, run.value)) continue;
      const { lane: other, serial, label } = run.value;
      yield {
        span: run,
        lastWriter: state.writerAt(run),
        reader: uses === state.gpuWrites ? undefined : label,
        queue: lane?.queue.index,
        operation:
          other.queue === lane?.queue
            ? { kind: "barrier", from: [other.stage], to: [lane.stage] }
            : { kind: "wait", queue: other.queue.index, serial },
      };
    }
  }
}

export const spanOf = ({ byteOffset, byteLength }: Access<unknown>): Span => ({
  start: byteOffset,
  end: byteOffset + byteLength,
});

export function* gpuFaults<Buffer>(
  state: CheckedBuffer<Buffer>,
  access: Access<Buffer>,
  lane: Lane,
  tagged: boolean,
): Faults<Buffer> {
  const span = spanOf(access);
  yield* races(
    state,
    span,
    [state.gpuWrites, ...(access.write ? state.gpuReads.values() : [])],
    lane.after,
    lane,
  );
  if (!tagged || state.type === "UC" || (access.write && lane.stage === "transfer")) return;

  const { queue } = lane;
  const l1 = { kind: "invalidateL1", lines: linesInL1(state.type) } as const;
  const l2 = { kind: "invalidateL2", lines: linesInL2(state.type) } as const;
  const atL1 = queue.l1[l1.lines];
  for (const run of state.cpuWrites.within(span.start, span.end)) {
    const fault = { span: run, lastWriter: state.writerAt(run), queue: queue.index };
    if (queue.submittedAt(queue.l2[l2.lines]) < run.value) yield { ...fault, operation: l2 };
    if (lane.stage === "compute" && queue.submittedAt(atL1.l2[l2.lines]) < run.value)
      yield { ...fault, operation: l1 };
  }
  if (lane.stage === "transfer") return;
  for (const run of state.gpuWrites.within(span.start, span.end)) {
    const isScratch = state.type === "PV" && access.write && run.value.lane.stage === "compute";
    if (isScratch || covers(atL1.done, run.value)) continue;
    yield { span: run, lastWriter: run.value.label, queue: queue.index, operation: l1 };
  }
}

/** Unflushed bytes that a submit would miss or an invalidate would lose. */
export function* flushFaults<Buffer>(
  state: CheckedBuffer<Buffer>,
  start: number,
  end: number,
): Faults<Buffer> {
  for (const run of state.dirty.within(start, end)) {
    yield {
      span: run,
      lastWriter: run.value,
      queue: undefined,
      operation: { kind: "flush", ...state.atoms(run) },
    };
  }
}

/** What keeps a finished write from reaching the CPU's side of memory. */
export function* releaseFaults<Buffer>(
  state: CheckedBuffer<Buffer>,
  span: Span,
  command: Command,
  seen: Outcome,
  tagged: boolean,
): Faults<Buffer> {
  const { stage, queue } = command.lane;
  const fault = { span, lastWriter: command.label, queue: queue.index };
  if (!covers(seen.handedOver, command))
    yield { ...fault, operation: { kind: "barrier", from: [stage], to: ["host"] } };
  const lines = linesInL2(state.type);
  if (tagged && state.type !== "UC" && !covers(seen[lines], command)) {
    yield { ...fault, operation: { kind: "writeBackL2", lines } };
  }
}

export function* cpuFaults<Buffer>(
  state: CheckedBuffer<Buffer>,
  access: Access<Buffer>,
  seen: Outcome,
  tagged: boolean,
): Faults<Buffer> {
  const span = spanOf(access);
  // A write's flush will write its whole atoms, so what the GPU put beside it is at risk too.
  const [start, end] = access.write ? state.footprint(access) : [span.start, span.end];
  yield* races(state, { start, end }, [state.gpuWrites], seen.done);
  if (access.write) yield* races(state, span, state.gpuReads.values(), seen.done);
  for (const run of state.gpuWrites.within(start, end))
    yield* releaseFaults(state, run, run.value, seen, tagged);
  const kept = access.write
    ? [...state.stale.within(start, span.start), ...state.stale.within(span.end, end)]
    : state.stale.within(start, end);
  for (const run of kept) {
    const operation = { kind: "invalidate", ...state.atoms(run) } as const;
    yield { span: run, lastWriter: run.value.label, queue: undefined, operation };
  }
}
