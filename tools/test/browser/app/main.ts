// A user's page that does a little with every package. Each input holds the numbers 0 to 9999, as u32.
import { openArray } from "@spillway/array-files";
import { chooseMemory } from "@spillway/coherency";
import { openGpu } from "@spillway/gpu-buffer";
import { openStore } from "@spillway/page-store/browser";
import { cpuVector } from "@spillway/paged-vector/cpu";
import { gpuVector } from "@spillway/paged-vector/gpu";
import { createHeap, createRangeAllocator } from "@spillway/slab-alloc";

const SUM = { init: "0", combine: "a + b" };
const fileOf = async (name) => new File([await (await fetch(name)).blob()], name);

async function sumOf(input) {
  await using gpu = await openGpu();
  await using vector = await gpuVector(gpu, await openArray(input), { cacheBytes: 8192 });
  return await vector.reduce(SUM);
}

const USES = {
  ranges: () => createRangeAllocator({ capacity: 100 }).alloc(100),
  heap: () => createHeap({ maxBytes: 1 << 20 }).buffer.byteLength,
  coherency: () => chooseMemory({ gpuWrites: "often", cpuReads: "often" }).type,
  url: () => sumOf("ramp.npy"),
  npz: async () => sumOf(await fileOf("ramp.npz")),
  zarr: async () => sumOf(await fileOf("ramp.zarr.zip")),
  async worker() {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    worker.postMessage(await fileOf("ramp.npy"));
    return new Promise((resolve, reject) => {
      Object.assign(worker, { onmessage: ({ data }) => resolve(data), onerror: reject });
    });
  },
  async store() {
    await using gpu = await openGpu();
    await using input = await gpuVector(gpu, await openArray("ramp.npy"));
    const store = await openStore("test");
    await using output = await gpuVector(gpu, await store.create("twice", input));
    await input.map(output, "2 * x");
    await output.close();
    await store.close();
    await using reopened = await openStore("test");
    await using stored = await gpuVector(gpu, await reopened.open("twice"));
    return await stored.reduce(SUM);
  },
  async cpu() {
    await using vector = await cpuVector(await openArray("ramp.npy"));
    return (await vector.statistics()).mean;
  },
  async parallel() {
    await using vector = await cpuVector(await openArray("ramp.npy"), { pageBytes: 4096 });
    const [a, b] = await vector.parallel(new URL("./work.js", import.meta.url), { workers: 2 });
    return a + b;
  },
};

globalThis.useEverything = async () => {
  const results = {};
  for (const [name, use] of Object.entries(USES)) {
    try {
      results[name] = await use();
    } catch (error) {
      results[name] = `${error.code}: ${error.message}`;
    }
  }
  return results;
};
