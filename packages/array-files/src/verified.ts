import type { Verify } from "./byte-source.ts";

/**
 * Some faults show only in the whole: a wrong checksum, or a file that has changed. So the read that completes an
 * array's worth of bytes also verifies. After a failure, every read does, so that none can pass it by. Returns the
 * function to call after each read.
 */
export function createScanVerifier(
  arrayBytes: number,
  verify: Verify,
): (byteLength: number, signal?: AbortSignal) => Promise<void> | undefined {
  let servedBytes = 0;
  return (byteLength, signal) => {
    servedBytes += byteLength;
    if (servedBytes < arrayBytes) return undefined;
    return verify(signal).then(() => {
      servedBytes %= arrayBytes;
    });
  };
}
