/** Enough to trigger a collection. A larger proxy would only use address space. */
const MAX_PROXY_BYTES = 256 << 20;

const proxies = new WeakMap<object, ArrayBuffer>();

/**
 * Makes this thread's garbage collector count a SharedArrayBuffer's size. V8 does not, so unreachable ones accumulate
 * until unrelated allocations trigger a collection. The proxy is never written, so no physical memory backs it.
 */
export function accountSharedMemory(buffer: ArrayBufferLike, usedBytes: number = buffer.byteLength): void {
  if (buffer instanceof ArrayBuffer || proxies.has(buffer)) return;
  const byteLength = Math.min(usedBytes, MAX_PROXY_BYTES);
  // A resizable buffer is mapped, where malloc might clear reused memory.
  proxies.set(buffer, new ArrayBuffer(byteLength, { maxByteLength: byteLength }));
}
