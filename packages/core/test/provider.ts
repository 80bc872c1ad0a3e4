// A provider of the user's own, whose element `i` is `i`. Its location says how it misbehaves on workers.
import { isMainThread, threadId } from "node:worker_threads";
import { registerProvider } from "@spillway/core";
import { serveCalls } from "@spillway/core/worker";

function fill(byteOffset, into) {
  const words = new Uint32Array(into.buffer, into.byteOffset, into.length / 4);
  for (let index = 0; index < words.length; index++) words[index] = byteOffset / 4 + index;
}

registerProvider("ramp", {
  program: import.meta.url,
  async open({ location }) {
    const fault = isMainThread ? undefined : location;
    if (fault === "cannot open") throw new Error(fault);
    const read = async (byteOffset, into) => {
      if (fault === "exits") process.exit(3);
      if (fault === "cannot read") throw Object.assign(new Error(fault), { code: "EIO" });
      fill(byteOffset, into);
    };
    return { read, close() {} };
  },
});
if (!isMainThread) serveCalls({ getThreadId: () => threadId });

export function createRamp(length, location) {
  return {
    dtype: "u32",
    shape: [length],
    length,
    descriptor: { provider: "ramp", location },
    directBytes: 0,
    read: async (byteOffset, into) => fill(byteOffset, into),
    recordTransfer(_, byteLength) {
      this.directBytes += byteLength;
    },
    close: async () => {},
  };
}
