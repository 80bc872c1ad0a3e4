import { attachHeap } from "@spillway/slab-alloc";

// Lets a test step in before each access, plain or atomic, that the built package makes to its bookkeeping.

const watchers = new WeakMap();

for (const name of ["load", "store", "add", "and", "or", "exchange", "compareExchange"]) {
  const real = Atomics[name];
  Atomics[name] = (view, index, a, b) => {
    const watcher = watchers.get(view);
    watcher?.touch(index, name !== "load", true);
    return real(watcher?.real ?? view, index, a, b);
  };
}

function watchView(real, onAccess) {
  const { byteOffset, BYTES_PER_ELEMENT } = real;
  const touch = (index, writes, atomic) =>
    onAccess((byteOffset + index * BYTES_PER_ELEMENT) >> 2, writes, atomic);
  const view = new Proxy(real, {
    get(_, key) {
      if (key !== "length") touch(Number(key), false, false);
      return real[key];
    },
    set(_, key, value) {
      touch(Number(key), true, false);
      real[key] = value;
      return true;
    },
  });
  watchers.set(view, { real, touch });
  return view;
}

/** An attachment that calls `onAccess(word, writes, atomic)` before each access. */
export function attachWatched(handle, onAccess, options = {}) {
  const types = { Int32Array, Uint8Array };
  for (const [name, Type] of Object.entries(types)) {
    const construct = (_, values) => {
      const view = new Type(...values);
      return values[0] === handle.books ? watchView(view, onAccess) : view;
    };
    globalThis[name] = new Proxy(Type, { construct });
  }
  try {
    return attachHeap(handle, { prewarm: 0, ...options });
  } finally {
    Object.assign(globalThis, types);
  }
}
