// What any thread needs from a browser. `../node/thread.ts` has the same exports.
import type { PostToParent } from "../types.ts";

export type { PostToParent };

export function openFileRange(): never {
  throw new Error("A browser cannot open a file by its path.");
}

export function connectToParent(onMessage: (message: unknown) => void): PostToParent {
  addEventListener("message", ({ data }) => onMessage(data));
  return (message, transfer = []) => postMessage(message, { transfer: [...transfer] });
}
