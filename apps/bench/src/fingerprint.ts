async function sha256(data: ArrayBufferView): Promise<Uint8Array> {
  return new Uint8Array(await crypto.subtle.digest("SHA-256", data as Uint8Array<ArrayBuffer>));
}

/** Names some data by its contents. Stores keep the result, so the same data must always be cut in the same way. */
export async function fingerprintOf(
  pieces: AsyncIterable<ArrayBufferView>,
  signal?: AbortSignal,
): Promise<string> {
  let digest: Uint8Array = new Uint8Array();
  for await (const piece of pieces) {
    signal?.throwIfAborted();
    digest = await sha256(Uint8Array.of(...digest, ...(await sha256(piece))));
  }
  return btoa(String.fromCharCode(...digest));
}
