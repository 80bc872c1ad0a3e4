import { ArrayError } from "@spillway/core";
import type { ByteSource } from "../byte-source.ts";
import { changed } from "../errors.ts";
import { nameOf, type Remote, receive, refused, request } from "./http.ts";

/** The first request takes this much, which holds most headers and all of a small file. */
const HEAD_BYTES = 64 << 10;

function ignoresRanges({ url }: Remote): ArrayError {
  const message = `The server of ${nameOf(url)} ignores range requests. Download the file, or use a server that honours them.`;
  return new ArrayError("UNSUPPORTED", message, { status: 200 });
}

interface Received {
  readonly start: number;
  readonly byteLength: number;
  readonly fileBytes: number;
}

/** Copies the answer to a range request into `into`. A server may send less than was asked for. */
export async function receiveRange(
  remote: Remote,
  response: Response,
  body: AsyncIterable<Uint8Array>,
  start: number,
  into: Uint8Array,
): Promise<Received> {
  if (response.status === 200) {
    const byteLength = start !== 0 ? Number.POSITIVE_INFINITY : await receive(body, into);
    if (byteLength > into.byteLength) throw ignoresRanges(remote);
    return { start: 0, byteLength, fileBytes: byteLength };
  }
  if (response.status !== 206) throw refused(remote, response);
  const [, first, last, size] =
    /^bytes (\d+)-(\d+)\/(\d+)$/.exec(response.headers.get("content-range") ?? "") ?? [];
  const name = nameOf(remote.url);
  if (size === undefined) {
    const message = `The server of ${name} gave no Content-Range with the file's size. A page on another origin needs it in Access-Control-Expose-Headers.`;
    throw new ArrayError("UNSUPPORTED", message);
  }
  const byteLength = Number(last) - Number(first) + 1;
  const expectedStart = start < 0 ? Math.max(0, Number(size) + start) : start;
  if (Number(first) !== expectedStart || byteLength < 1 || byteLength > into.byteLength) {
    throw new ArrayError(
      "IO",
      `The server of ${name} sent bytes ${first} to ${last}, which were not asked for.`,
    );
  }
  if ((await receive(body, into)) !== byteLength) throw new Error("the body is not as long as its range");
  return { start: expectedStart, byteLength, fileBytes: Number(size) };
}

export function versionOf({ headers }: Response): string | null {
  return headers.get("etag")?.replace(/^W\//, "") ?? headers.get("last-modified");
}

/** A file on a web server, which must stay the same for as long as it is open. */
export async function urlSource(remote: Remote, signal: AbortSignal | undefined): Promise<ByteSource> {
  const name = nameOf(remote.url);
  const buffer = new Uint8Array(HEAD_BYTES);
  const first = await request(remote, `0-${HEAD_BYTES - 1}`, signal, async (response, body) => ({
    version: versionOf(response),
    // No range fits an empty file.
    ...(response.status === 416
      ? { byteLength: 0, fileBytes: 0 }
      : await receiveRange(remote, response, body, 0, buffer)),
  }));
  const head = buffer.subarray(0, first.byteLength);

  const readSome = (position: number, into: Uint8Array, signal: AbortSignal | undefined): Promise<number> =>
    request(remote, `${position}-${position + into.byteLength - 1}`, signal, async (response, body) => {
      if (response.status === 416 || (response.ok && versionOf(response) !== first.version))
        throw changed(name);
      const { byteLength, fileBytes } = await receiveRange(remote, response, body, position, into);
      if (fileBytes !== first.fileBytes) throw changed(name);
      return byteLength;
    });

  const closing = new AbortController();
  return {
    name,
    byteLength: first.fileBytes,
    minReadBytes: 1 << 20,
    async read(position, into, options) {
      const known = head.subarray(position, position + into.byteLength);
      into.set(known);
      const signal = options?.signal ? AbortSignal.any([options.signal, closing.signal]) : closing.signal;
      for (let at = known.byteLength; at < into.byteLength; ) {
        at += await readSome(position + at, into.subarray(at), signal);
      }
    },
    close: async () => closing.abort(new ArrayError("CLOSED", `${name} is closed.`)),
  };
}
