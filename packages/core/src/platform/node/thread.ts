// What any thread needs from Node. `../browser/thread.ts` has the same exports.
import type { PostToParent } from "../types.ts";

export { openFileRange } from "../../node/file-range.ts";
export type { PostToParent };

export function connectToParent(onMessage: (message: unknown) => void): PostToParent {
  const port = process.getBuiltinModule("node:worker_threads").parentPort!;
  port.on("message", onMessage);
  return (message, transfer) => port.postMessage(message, transfer);
}
