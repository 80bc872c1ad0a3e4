import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import * as api from "@spillway/slab-alloc";
import { expect, onTestFinished, test, vi } from "vitest";

const folder = new URL("..", import.meta.url);
const built = readFileSync(new URL("dist/index.js", folder), "utf8");
const runModule = (source, flags = []) =>
  execFileSync(process.execPath, [...flags, "--input-type=module", "--eval", source], {
    cwd: folder,
    encoding: "utf8",
  });

test("the exports", () => {
  expect(Object.keys(api).sort()).toEqual([
    "AllocError",
    "attachHeap",
    "createHeap",
    "createRangeAllocator",
    "roundUp",
  ]);
});

test("the build needs nothing from Node, and its fast paths hold only literal constants", () => {
  expect(built).not.toMatch(/^import |\bprocess\b|\brequire\(/m);
  const [fastPaths] = built.match(/^function createFastPaths[\s\S]*?^}/m);
  expect(fastPaths).not.toMatch(/\b[A-Z_]{4,}\b(?!")/);
});

test("the buffers are page-aligned, and cannot grow", () => {
  const source = `
    import { createHeap } from "@spillway/slab-alloc";
    for (const maxBytes of [1 << 20, 3e6, 1 << 30]) {
      const heap = createHeap({ maxBytes });
      %DebugPrint(heap.buffer);
      %DebugPrint(heap.handle.books);
    }`;
  const addresses = runModule(source, ["--allow-natives-syntax"]).match(/(?<=backing_store: )0x\w+/g);
  expect(addresses.map((address) => BigInt(address) % 4096n)).toEqual(Array(6).fill(0n));
  expect(() => api.createHeap({ maxBytes: 3e6 }).buffer.grow(3e6)).toThrow(RangeError);
});

test("a web page gets a fixed buffer, since browser APIs refuse growable ones", () => {
  vi.stubGlobal("crossOriginIsolated", true);
  onTestFinished(() => vi.unstubAllGlobals());
  expect(api.createHeap({ maxBytes: 1 << 20 }).buffer.growable).toBe(false);
});

test("the fast paths create no garbage", () => {
  const source = `
    import { createHeap } from "@spillway/slab-alloc";
    const { alloc, free } = createHeap({ maxBytes: 1 << 24 });
    const churn = () => { for (let i = 0; i < 1e6; i++) free(alloc(i & 1023)); };
    for (let i = 0; i < 5; i++) churn();
    console.log("start");
    for (let i = 0; i < 10; i++) churn();`;
  const [, during] = runModule(source, ["--trace-gc", "--max-semi-space-size=4"]).split("start");
  expect(during.trim().split("\n").length).toBeLessThanOrEqual(1);
});
