import { accessOf, type Span, subspan, wordsOf } from "../backend.ts";
import type { Engine } from "../engine.ts";
import { type Borrower, chunks, copyable, lendToWrite } from "./lend.ts";

export async function fill(engine: Engine, span: Span, borrower: Borrower<unknown>): Promise<void> {
  if (span.byteLength === 0) await borrower(new Uint8Array());
  else
    await engine.inTurn([accessOf(copyable(engine, span), true)], () => lendToWrite(engine, span, borrower));
}

function mayWriteNow(engine: Engine, span: Span): boolean {
  return copyable(engine, span).byteLength === span.byteLength && engine.isFree(accessOf(span, true));
}

/** Writes a copy of the bytes in its turn, waiting for the GPU or for staging as it must. */
function writeLater(engine: Engine, span: Span, bytes: Uint8Array): void | Promise<void> {
  const snapshot = new Uint8Array(bytes);
  return engine.inTurn([accessOf(copyable(engine, span), true)], async () => {
    for (const [piece, at] of chunks(engine, span)) {
      await lendToWrite(engine, piece, (into) => into.set(snapshot.subarray(at, at + piece.byteLength)));
    }
  });
}

/** Copies as much as there is free staging for, and returns how many bytes that was. */
function stageNow(engine: Engine, span: Span, bytes: Uint8Array): number {
  const { staging, timeline } = engine;
  for (const [piece, at] of chunks(engine, span)) {
    const stage = staging.tryTake("stageIn", piece.byteLength);
    if (!stage) return at;
    try {
      if (!timeline.tryWrite(stage, bytes.subarray(at, at + piece.byteLength))) return at;
      timeline.copy(stage, piece, "transfer");
    } finally {
      staging.give(stage);
    }
  }
  return span.byteLength;
}

/**
 * Is done with `bytes` when it returns, and returns a promise only if some of the write is still to be made.
 * Memory that the GPU is using is written through staging, so that the next frame need not wait for this one.
 */
export function write(engine: Engine, span: Span, bytes: Uint8Array): void | Promise<void> {
  if (span.byteLength === 0) return;
  if (!mayWriteNow(engine, span)) return writeLater(engine, span, bytes);
  if (engine.timeline.tryWrite(span, bytes)) return;
  const done = engine.backend.mapsStagingAtOnce ? stageNow(engine, span, bytes) : 0;
  if (done < span.byteLength)
    return writeLater(engine, subspan(span, done, span.byteLength - done), bytes.subarray(done));
}

/** The same, but it waits for the GPU rather than have it make a copy. */
export function writeInPlace(engine: Engine, span: Span, bytes: Uint8Array): void | Promise<void> {
  if (!mayWriteNow(engine, span) || !engine.timeline.tryWrite(span, bytes))
    return writeLater(engine, span, bytes);
}

/** The GPU clears whole words. The odd bytes at either end are written. */
export function clear(engine: Engine, span: Span): void {
  const end = span.byteOffset + span.byteLength;
  const whole =
    end === span.buffer.usedBytes ? subspan(span, 0, wordsOf(span).byteLength - (span.byteOffset % 4)) : span;
  const head = Math.min(whole.byteLength, (4 - (span.byteOffset % 4)) % 4);
  const tail = (whole.byteLength - head) % 4;
  const words = subspan(whole, head, whole.byteLength - head - tail);
  if (words.byteLength > 0) engine.enqueue([accessOf(words, true)], () => engine.timeline.clear(words));
  for (const edge of [subspan(whole, 0, head), subspan(whole, whole.byteLength - tail, tail)]) {
    write(engine, edge, new Uint8Array(edge.byteLength))?.catch(engine.timeline.fail);
  }
}
