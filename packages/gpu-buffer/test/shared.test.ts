import { createHeap } from "@spillway/slab-alloc";
import { expect, test } from "vitest";
import { describeGpus, startThread } from "#testing";
import { COPY } from "./fixtures.ts";

await describeGpus((suite) => {
  test("an offset that a worker wrote is a pointer in a kernel", async () => {
    const { gpu } = suite;
    const heap = createHeap({ maxBytes: 4 << 20 });
    using memory = gpu.share(heap.buffer);
    expect(memory.zeroCopy).toBe(gpu.info.sharesMemory);
    const nodes = await startThread(new URL("./build-list.ts", import.meta.url), heap.handle).message();
    const kernel = await gpu.kernel(`
      @group(0) @binding(0) var<storage, read_write> memory: array<u32>;
      @group(0) @binding(1) var<uniform> head: u32;
      @compute @workgroup_size(1) fn main() {
        var sum = 0u;
        for (var at = head; at != 0xffffffffu; at = memory[at / 4 + 1]) { sum += memory[at / 4]; }
        memory[head / 4] = sum;
      }`);
    for (const at of nodes) memory.publish(at, 8);
    gpu.dispatch(kernel, { memory, head: nodes[0] }, 1);
    const unpublished = heap.view(Uint32Array, heap.alloc(4), 1).fill(77);
    await memory.acquire(nodes[0], 4);
    expect([heap.view(Uint32Array, nodes[0], 1)[0], unpublished[0]]).toEqual([5050, 77]);
  });

  test("sharedViews lends shared memory in both directions, where the device can import it", async () => {
    const { gpu } = suite;
    const wordCount = 1 << 18;
    using a = gpu.upload(4 * wordCount, { sharedViews: true });
    using b = gpu.readback(4 * wordCount, { sharedViews: true });
    const isShared = [];
    await a.fill((bytes) => {
      const words = new Uint32Array(bytes.buffer, bytes.byteOffset, wordCount);
      isShared.push(words.buffer instanceof SharedArrayBuffer);
      for (let i = 0; i < words.length; i++) words[i] = i;
    });
    gpu.dispatch(await gpu.kernel(COPY), { a, b, add: 5 }, wordCount / 64);
    const mismatchIndex = await b.view(Uint32Array, (words) => {
      isShared.push(words.buffer instanceof SharedArrayBuffer);
      return words.findIndex((word, i) => word !== i + 5);
    });
    expect(mismatchIndex).toBe(-1);
    // On a discrete GPU, the forced direct route writes through the BAR, which threads cannot share.
    const { sharesMemory, software } = gpu.info;
    const mayUseBar = !software && suite.options.uploadRoute === "direct";
    expect(isShared).toEqual([mayUseBar ? expect.any(Boolean) : sharesMemory, sharesMemory]);
  });

  test("acquire waits for a kernel that only reads, and memory is shared once at a time", async () => {
    const { gpu } = suite;
    const words = new Uint32Array(new SharedArrayBuffer(4096, { maxByteLength: 4096 }), 0, 1);
    using a = gpu.share(words.buffer);
    using b = gpu.readback(4);
    expect(() => gpu.share(words.buffer)).toThrow(/already has a buffer/);
    const kernel = await gpu.kernel(COPY);
    words[0] = 1;
    await a.publish(0, 4);
    gpu.dispatch(kernel, { a, b, add: 0 }, 1);
    await a.acquire(0, 4);
    words[0] = 2;
    expect(await b.read(Uint32Array)).toEqual(Uint32Array.of(1));
  });

  test("memory that cannot be imported is copied by ranges", async () => {
    const { gpu } = suite;
    const bytes = new Uint8Array(new SharedArrayBuffer(1027));
    using shared = gpu.share(bytes.buffer);
    using a = gpu.upload(4);
    expect(shared.zeroCopy).toBe(false);
    bytes.fill(9);
    shared.publish(1021, 6);
    gpu.dispatch(await gpu.kernel(COPY), { a, b: shared.range(256, 4), add: 1 }, 1);
    await Promise.all([shared.range(256).acquire(0, 2), shared.acquire(1020, 7)]);
    expect([...bytes.subarray(255, 259), ...bytes.subarray(1020)]).toEqual([9, 1, 0, 9, 0, 9, 9, 9, 9, 9, 9]);
    await expect(shared.publish(1024, 4)).rejects.toThrow(/outside/);
    expect(() => gpu.share(new ArrayBuffer(4096))).toThrow(/SharedArrayBuffer/);
  });
});
