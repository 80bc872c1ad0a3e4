import { CoherencyError } from "../errors.ts";
import type { Run } from "../range-map.ts";
import type { Tracked } from "../registry.ts";
import type { AnyOperation, Range } from "../types.ts";

/** A step that can be given to `apply`, and the queue to take it on, or none for the CPU. */
export interface MissingStep<Buffer> {
  readonly operation: AnyOperation<Buffer>;
  readonly queue: number | undefined;
}

export type Span = Pick<Run<unknown>, "start" | "end">;

export const bytesOf = ({ label }: Tracked<unknown>, { start, end }: Span): string =>
  `bytes ${start} to ${end - 1} of ${label}`;

function describe({ operation, queue }: MissingStep<unknown>): string {
  const where = queue === undefined ? "on the CPU" : `on queue ${queue}`;
  if ("buffer" in operation) {
    const step = operation.kind === "flush" ? "a flush" : "an invalidate";
    return `${step} of ${operation.byteLength} bytes at offset ${operation.byteOffset}`;
  }
  if (operation.kind === "barrier") return `a barrier from ${operation.from} to ${operation.to} ${where}`;
  if (operation.kind === "wait")
    return `a wait ${where} for batch ${operation.serial} of queue ${operation.queue}`;
  const step = operation.kind === "writeBackL2" ? "a write-back" : "an invalidate";
  return `${step} of ${operation.lines} ${operation.kind.slice(-2)} lines ${where}`;
}

/** What is wrong with an access. */
export interface Fault<Buffer> extends MissingStep<Buffer> {
  readonly span: Span;
  readonly lastWriter: string | undefined;
  /** The read that a write would overtake, if that is the trouble. */
  readonly reader?: string | undefined;
}

export class MissingStepError<Buffer = unknown> extends CoherencyError {
  /** The bytes that are at risk. */
  readonly range: Range<Buffer>;
  readonly lastWriter: string | undefined;
  readonly missing: MissingStep<Buffer>;

  /** `deed` is who does what to the bytes, such as "blur reads". */
  constructor(
    state: Tracked<Buffer>,
    deed: string,
    { span, lastWriter, reader, operation, queue }: Fault<Buffer>,
  ) {
    const missing = { operation, queue };
    const history = `last written by ${lastWriter ?? "no one"}${reader ? ` and read by ${reader}` : ""}`;
    super("MISSING_STEP", `Missing ${describe(missing)}: ${deed} ${bytesOf(state, span)}, ${history}.`);
    this.range = state.range(span.start, span.end);
    this.lastWriter = lastWriter;
    this.missing = missing;
  }
}
