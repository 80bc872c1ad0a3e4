export const QUEUES = [["compute", "transfer"], ["transfer"]];

export const wait = (queue, serial) => ({ kind: "wait", queue, serial });
export const barrier = (from, to) => ({ kind: "barrier", from: from.split(" "), to: to.split(" ") });

/** Tracks a new buffer, and returns makers of its accesses and steps. */
export function trackOn(tracker, description = {}) {
  const buffer = { label: "sums" };
  tracker.track(buffer, { type: "SC", byteLength: 1000, coherent: true, ...buffer, ...description });
  const over = (fields) => (byteOffset, byteLength) => ({ buffer, byteOffset, byteLength, ...fields });
  return {
    buffer,
    read: over({ write: false }),
    write: over({ write: true }),
    flush: over({ kind: "flush" }),
    invalidate: over({ kind: "invalidate" }),
  };
}

export function errorOf(action) {
  try {
    action();
  } catch (error) {
    return error;
  }
}

export const codeOf = (action) => errorOf(action)?.code;
