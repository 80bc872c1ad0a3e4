// Lends a span's bytes to the CPU: in place where its memory is mapped, and through staging elsewhere.
// The caller has its turn on the span.
import { roundUp } from "@spillway/slab-alloc";
import { accessOf, type Span, subspan, wordsOf } from "../backend.ts";
import type { Engine } from "../engine.ts";

export type Borrower<T> = (bytes: Uint8Array) => T | Promise<T>;

const MAX_CHUNK_BYTES = 4 << 20;

/** Importing takes whole pages and a driver allocation, which a short transfer does not repay. */
const MIN_SHARED_STAGE_BYTES = 256 << 10;

function wantsSharedStage({ buffer, byteLength }: Span): boolean {
  return buffer.block.sharedViews === true && byteLength >= MIN_SHARED_STAGE_BYTES;
}

/** The span widened to what the backend can copy. */
export function copyable(engine: Engine, span: Span): Span {
  return engine.backend.copiesWholeWords ? wordsOf(span) : span;
}

/** Cuts a span into pieces of which several fit the staging pool at once. */
export function* chunks(engine: Engine, span: Span): Generator<[piece: Span, byteOffset: number]> {
  const { capacityBytes, roomBytes } = engine.staging;
  const step = Math.min(MAX_CHUNK_BYTES, roundUp(Math.max(1, Math.min(capacityBytes, roomBytes) / 4), 256));
  for (let at = 0; at < span.byteLength; ) {
    // All but the first piece start on a word.
    const byteLength = Math.min(step - ((span.byteOffset + at) % 4), span.byteLength - at);
    yield [subspan(span, at, byteLength), at];
    at += byteLength;
  }
}

/** Resolves once the span may be overwritten, which for unmapped memory is before `result` settles. */
export async function lendToRead<T>(
  engine: Engine,
  span: Span,
  borrower: Borrower<T>,
): Promise<{ result: T | Promise<T> }> {
  const { timeline, staging } = engine;
  if (span.buffer.block.mappable) return { result: await timeline.lend(accessOf(span, false), borrower) };

  const source = copyable(engine, span);
  const lead = span.byteOffset - source.byteOffset;
  const sharedViews = wantsSharedStage(span);
  // A copy that waited for its kernel on the transfer queue would hold up the uploads behind it.
  if (sharedViews) await timeline.settle(accessOf(source, false));
  const stage = await staging.take("stageOut", source.byteLength, sharedViews);
  const copyAndLend = async (): Promise<T> => {
    try {
      timeline.copy(source, stage, sharedViews ? "transfer" : "compute");
      return await timeline.lend(accessOf(stage, false), (bytes) =>
        borrower(bytes.subarray(lead, lead + span.byteLength)),
      );
    } finally {
      staging.give(stage);
    }
  };
  return { result: engine.order.run([], copyAndLend) };
}

/** The bytes beside a span that a copy of it would overwrite. Past the buffer's end they are padding. */
async function neighbours(engine: Engine, span: Span, target: Span): Promise<Uint8Array[]> {
  const end = span.byteOffset + span.byteLength;
  const before = subspan(target, 0, span.byteOffset - target.byteOffset);
  const after = subspan(span, span.byteLength, target.byteOffset + target.byteLength - end);
  return Promise.all(
    [before, after].map(async (side) => {
      if (side.byteLength === 0 || side.byteOffset === span.buffer.usedBytes)
        return new Uint8Array(side.byteLength);
      return (await lendToRead(engine, side, (bytes) => bytes.slice())).result;
    }),
  );
}

export async function lendToWrite(engine: Engine, span: Span, borrower: Borrower<unknown>): Promise<void> {
  const { timeline, staging } = engine;
  if (span.buffer.block.mappable) {
    await timeline.lend(accessOf(span, true), borrower);
    return;
  }
  const target = copyable(engine, span);
  // Calls that are queued behind a write which cannot be made would run on the old bytes.
  const failAll = (error: unknown): never => {
    timeline.fail(error);
    throw error;
  };
  const [before, after] =
    target.byteLength > span.byteLength ? await neighbours(engine, span, target).catch(failAll) : [];
  const lead = span.byteOffset - target.byteOffset;
  const stage = await staging.take("stageIn", target.byteLength, wantsSharedStage(span)).catch(failAll);
  try {
    await timeline.lend(accessOf(stage, true), (bytes) => {
      if (before) bytes.set(before);
      if (after) bytes.set(after, lead + span.byteLength);
      return borrower(bytes.subarray(lead, lead + span.byteLength));
    });
    timeline.copy(stage, target, "transfer");
  } finally {
    staging.give(stage);
  }
}
