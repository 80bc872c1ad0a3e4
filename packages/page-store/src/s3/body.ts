import { IncomingMessage } from "node:http";
import { addAbortSignal, type Readable } from "node:stream";
import { finished } from "node:stream/promises";

/**
 * Lends each chunk of a response as it comes. A failure or an abort destroys the body, and so frees its connection.
 *
 * Node allocates every chunk anew, and V8 answers each 30 MB of those with a full collection, which costs as much as
 * the download. So chunks that nobody else can have are freed at once. `for await` would join some, in one more copy.
 */
export async function readBody(
  body: Readable,
  signal: AbortSignal,
  take: (chunk: Uint8Array) => void,
): Promise<void> {
  addAbortSignal(signal, body).on("data", (chunk: Uint8Array<ArrayBuffer>) => {
    if (body.destroyed) return;
    try {
      take(chunk);
      const isOurs = body instanceof IncomingMessage && body.listenerCount("data") === 1;
      if (isOurs && chunk.length === chunk.buffer.byteLength) chunk.buffer.transfer(0);
    } catch (error) {
      body.destroy(error as Error);
    }
  });
  await finished(body);
}
