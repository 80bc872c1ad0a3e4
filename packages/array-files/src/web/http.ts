import { ArrayError } from "@spillway/core";

const ATTEMPTS = 4;
const FIRST_RETRY_MS = 50;
const STALL_MS = 30_000;
const PASSING_STATUSES = [408, 429, 500, 502, 503, 504];

export interface Remote {
  readonly url: URL;
  readonly headers: Readonly<Record<string, string>> | undefined;
}

/** Leaves out the query and the password, which can be secrets. */
export function nameOf({ origin, pathname }: URL): string {
  return origin + pathname;
}

export function refused({ url }: Remote, { status }: Response): ArrayError {
  const message = `Could not read ${nameOf(url)}: the server answered HTTP ${status}.`;
  return new ArrayError(status === 404 ? "NOT_FOUND" : "IO", message, { status });
}

/**
 * Makes a GET request and hands the response to `use`. It tries again if the connection fails, stalls or is cut,
 * so `use` may run several times. An ArrayError from `use` is final. No body is left unread.
 */
export async function request<T>(
  remote: Remote,
  range: string | undefined,
  signal: AbortSignal | undefined,
  use: (response: Response, body: AsyncIterable<Uint8Array>) => Promise<T>,
): Promise<T> {
  const { url } = remote;
  if (url.username || url.password) {
    throw new ArrayError("INVALID_ARGUMENT", `${nameOf(url)} has a login in it. Send that as a header.`);
  }
  const headers = { ...remote.headers, ...(range && { range: `bytes=${range}` }) };
  for (let attempt = 1; ; attempt++) {
    signal?.throwIfAborted();
    const connection = new AbortController();
    const stop = (): void => connection.abort(new Error(`nothing came for ${STALL_MS / 1000} s`));
    let timer = setTimeout(stop, STALL_MS);
    let finished = false;
    async function* chunksOf({ body }: Response): AsyncGenerator<Uint8Array> {
      for (const reader = body?.getReader(); reader; ) {
        const { value } = await reader.read();
        if (!value) break;
        clearTimeout(timer);
        timer = setTimeout(stop, STALL_MS);
        yield value;
      }
      finished = true;
    }
    try {
      // A browser's cache would take the ranges of one URL one at a time.
      const response = await fetch(url, {
        headers,
        cache: "no-store",
        signal: signal ? AbortSignal.any([signal, connection.signal]) : connection.signal,
      });
      if (attempt === ATTEMPTS || !PASSING_STATUSES.includes(response.status)) {
        return await use(response, chunksOf(response));
      }
    } catch (error) {
      signal?.throwIfAborted();
      if (error instanceof ArrayError) throw error;
      if (attempt === ATTEMPTS || connection.signal.aborted) {
        const { message, cause } = error as Error & { cause?: Error };
        const why = cause?.message || message;
        throw new ArrayError(
          "IO",
          `Could not read ${nameOf(url)}: the connection failed (${why}).`,
          {},
          error,
        );
      }
    } finally {
      clearTimeout(timer);
      if (!finished) connection.abort();
    }
    await new Promise((resolve) => setTimeout(resolve, FIRST_RETRY_MS * 3 ** (attempt - 1)));
  }
}

/** Copies a body into `into` and returns its length, or Infinity if it does not fit. */
export async function receive(body: AsyncIterable<Uint8Array>, into: Uint8Array): Promise<number> {
  let filled = 0;
  for await (const chunk of body) {
    if (filled + chunk.byteLength > into.byteLength) return Number.POSITIVE_INFINITY;
    into.set(chunk, filled);
    filled += chunk.byteLength;
  }
  return filled;
}
