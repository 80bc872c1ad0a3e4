import type { Access } from "@spillway/coherency";
import { accessOf, type Memory, type Span } from "../backend.ts";
import type { Engine } from "../engine.ts";
import { type Borrower, chunks, lendToRead } from "./lend.ts";

export function view<T>(engine: Engine, span: Span, borrower: Borrower<T>): T | Promise<T> {
  if (span.byteLength === 0) return borrower(new Uint8Array());
  // The outer call claims nothing. It only keeps the Gpu from being idle until the callback has finished.
  return engine.order.run([], async () => {
    const { result } = await engine.inTurn([accessOf(span, false)], () => lendToRead(engine, span, borrower));
    return result;
  });
}

/**
 * Reads mapped memory where it lies, once the GPU has written it. If a later call wants to change it first, the
 * GPU takes a copy for this read, and that call goes ahead: so frames overlap, and a lone read pays for no copy.
 */
function readMapped(engine: Engine, access: Access<Memory>, into: Uint8Array): void | Promise<void> {
  const { timeline, order, reads } = engine;
  if (!timeline.isBusy(access)) return timeline.readNow(access, into);
  let copied: Promise<void> | undefined;
  let started = false;
  // Waiting submits, so it starts after the rest of this tick has been recorded.
  const written = Promise.resolve().then(() => copied ?? timeline.settle(access));
  const done = written.then(() => {
    started = true;
    return copied ?? timeline.readNow(access, into);
  });
  order.claim([timeline.footprint(access)], done, () => {
    if (!started) copied = reads.tryRead(access, into);
    return started || copied !== undefined;
  });
  return done;
}

async function readInChunks(engine: Engine, access: Access<Memory>, into: Uint8Array): Promise<void> {
  const copies: (void | Promise<void>)[] = [];
  await engine.inTurn([access], async () => {
    for (const [piece, at] of chunks(engine, access)) {
      copies.push((await lendToRead(engine, piece, (bytes) => into.set(bytes, at))).result);
    }
  });
  await Promise.all(copies);
}

export function read(engine: Engine, span: Span, into: Uint8Array): void | Promise<void> {
  if (span.byteLength === 0) return;
  const access = accessOf(span, false);
  const inChunks = (): void | Promise<void> => engine.order.run([], () => readInChunks(engine, access, into));
  if (!engine.isFree(access)) return inChunks();
  if (span.buffer.block.mappable) return readMapped(engine, access, into);
  return engine.reads.tryRead(access, into) ?? inChunks();
}
