import { CoherencyError } from "@spillway/coherency";
import { createChecker, MissingStepError } from "@spillway/coherency/checker";
import { describe, expect, test } from "vitest";
import { barrier, codeOf, errorOf, QUEUES, trackOn, wait } from "./support.ts";

function setUp(description = {}, options = {}) {
  const checker = createChecker({ atomBytes: 64, queues: QUEUES, ...options });
  const wasted = () => checker.waste().map(({ kind, count }) => `${count} ${kind}`);
  const finish = (serial, steps = [barrier("compute", "host")]) => {
    for (const step of steps) checker.apply(step, 0);
    checker.submit(0);
    checker.apply(wait(0, serial));
  };
  return { checker, wasted, finish, ...trackOn(checker, description) };
}

describe("missing steps", () => {
  test("the error names the buffer, the range, the last writer and the step, which mends it", () => {
    const { checker, finish, buffer, read, write, invalidate } = setUp({ coherent: false });
    checker.gpuCommand(0, "compute", [write(70, 30)], "reduce");
    finish(1);
    const error = errorOf(() => checker.cpuAccess(read(0, 80), "printTotals"));
    expect(error).toBeInstanceOf(MissingStepError);
    expect(error).toBeInstanceOf(CoherencyError);
    expect(error).toMatchObject({
      code: "MISSING_STEP",
      message:
        "Missing an invalidate of 64 bytes at offset 64: printTotals reads bytes 70 to 79 of sums, last written by reduce.",
      range: { buffer, byteOffset: 70, byteLength: 10 },
      lastWriter: "reduce",
      missing: { operation: invalidate(64, 64), queue: undefined },
    });
    checker.apply(error.missing.operation);
    checker.cpuAccess(read(0, 80));
    expect(checker.waste()).toEqual([]);
  });

  test("a write that would overtake a read names the reader", () => {
    const { checker, read, write } = setUp();
    checker.cpuAccess(write(0, 8), "load");
    checker.gpuCommand(0, "compute", [read(0, 8)], "blur");
    expect(() => checker.gpuCommand(0, "transfer", [write(0, 8)])).toThrow(
      /barrier from compute to transfer on queue 0: transfer command 1 .* last written by load and read by blur/,
    );
    expect(() => checker.gpuCommand(1, "transfer", [write(0, 8)])).toThrow(
      /wait on queue 1 for batch 1 of queue 0/,
    );
    expect(() => checker.cpuAccess(write(0, 8))).toThrow(/wait on the CPU for batch 1 of queue 0/);
  });

  test("a barrier to the wrong stage does not count", () => {
    const { checker, read, write } = setUp();
    checker.gpuCommand(0, "compute", [write(0, 8)]);
    checker.apply(barrier("compute", "transfer"), 0);
    expect(() => checker.gpuCommand(0, "compute", [read(0, 8)])).toThrow(/barrier from compute to compute/);
  });

  test("a flush may come at any time before the submit", () => {
    const { checker, read, write, flush, invalidate } = setUp({ coherent: false });
    checker.cpuAccess(write(0, 8));
    checker.gpuCommand(0, "compute", [read(0, 8)]);
    expect(() => checker.submit(0)).toThrow(/Missing a flush of 64 bytes at offset 0/);
    expect(() => checker.apply(invalidate(0, 64))).toThrow(
      /Missing a flush .* an invalidate drops bytes 0 to 7/,
    );
    checker.apply(flush(0, 64));
    checker.submit(0);
  });

  test("an invalidate before the wait does not count", () => {
    const { checker, finish, read, write, invalidate } = setUp({ coherent: false });
    checker.gpuCommand(0, "compute", [write(0, 8)]);
    checker.apply(invalidate(0, 64));
    finish(1);
    expect(() => checker.cpuAccess(read(0, 8))).toThrow(/Missing an invalidate/);
  });

  test("two neighbours in one atom, one written by each side, are caught in either order", () => {
    const { checker, finish, write, flush } = setUp({ coherent: false });
    checker.cpuAccess(write(0, 4));
    checker.gpuCommand(0, "compute", [write(4, 4)]);
    expect(() => checker.submit(0)).toThrow(/Missing a flush/);
    checker.apply(flush(0, 64));
    finish(1);
    expect(() => checker.cpuAccess(write(0, 4))).toThrow(/Missing an invalidate .* bytes 4 to 7/);
  });

  test("with tagged caches, L2 must be invalidated before L1, and written back after the barrier", () => {
    const { checker, finish, read, write } = setUp({}, { gpuCaches: "tagged" });
    const selective = (kind) => ({ kind, lines: "tagged" });
    const dispatch = () => checker.gpuCommand(0, "compute", [write(0, 8)]);
    checker.cpuAccess(write(0, 8));
    checker.apply(selective("invalidateL1"), 0);
    expect(dispatch).toThrow(/Missing an invalidate of tagged L2 lines on queue 0/);
    checker.apply(selective("invalidateL2"), 0);
    expect(dispatch).toThrow(/Missing an invalidate of tagged L1 lines/);
    checker.apply(selective("invalidateL1"), 0);
    dispatch();
    finish(1, [selective("writeBackL2"), barrier("compute", "host")]);
    expect(() => checker.cpuAccess(read(0, 8))).toThrow(/Missing a write-back of tagged L2 lines/);
    finish(2, [selective("writeBackL2")]);
    checker.cpuAccess(read(0, 8));
  });

  test("a step that no device could take is refused", () => {
    const { checker, flush } = setUp({ coherent: false });
    const mistakes = [
      [flush(4, 4), /splits an atom. Use 64 bytes at offset 0/],
      [wait(0, 1), /not been submitted/],
      [barrier("compute", "compute"), /no queue undefined/],
      [{ kind: "fence" }, /kind must be/],
      [{ kind: "flush" }, /buffer must be/],
      [{ kind: "invalidateL1" }, /lines must be/],
    ];
    for (const [step, message] of mistakes) {
      expect(() => checker.apply(step)).toThrow(message);
      expect(codeOf(() => checker.apply(step))).toBe("INVALID_ARGUMENT");
    }
  });
});

describe("waste", () => {
  test("flushes of a readback buffer make one report", () => {
    const { checker, finish, buffer, write, flush } = setUp({ coherent: false });
    checker.gpuCommand(0, "compute", [write(0, 128)]);
    finish(1);
    for (const byteOffset of [64, 0]) checker.apply(flush(byteOffset, 64));
    expect(checker.waste()).toEqual([
      {
        kind: "needless-flush",
        range: { buffer, byteOffset: 64, byteLength: 64 },
        count: 2,
        message: expect.stringContaining("bytes 64 to 127 of sums"),
      },
    ]);
  });

  test("an invalidate of an upload buffer, and a barrier twice", () => {
    const { checker, wasted, read, invalidate } = setUp({ type: "RO", coherent: false });
    checker.gpuCommand(0, "compute", [read(0, 64)]);
    checker.apply(barrier("compute", "transfer"), 0);
    expect(wasted()).toEqual([]);
    checker.apply(invalidate(0, 64));
    checker.apply(barrier("compute", "transfer"), 0);
    expect(wasted()).toEqual(["1 needless-invalidate", "1 needless-barrier"]);
  });

  test.each([
    ["garlic", ["1 uncached-read"]],
    ["onion", []],
  ])("CPU reads on the %s route", (route, expected) => {
    const { checker, wasted, read, write } = setUp({ route });
    checker.cpuAccess(write(0, 8));
    checker.cpuAccess(read(0, 8));
    expect(wasted()).toEqual(expected);
  });

  test("a UC line that is read twice or written in pieces", () => {
    const { checker, wasted, finish, read, write } = setUp({ type: "UC" });
    for (const access of [write(0, 8), write(64, 8), read(0, 8), write(0, 64), read(0, 8)])
      checker.cpuAccess(access);
    checker.gpuCommand(0, "compute", [read(0, 8)]);
    finish(1);
    expect(wasted()).toEqual([]);
    checker.cpuAccess(read(8, 8));
    checker.gpuCommand(0, "compute", [read(0, 8)]);
    checker.cpuAccess(write(72, 8));
    expect(wasted()).toEqual(["2 repeated-uc-read", "1 piecemeal-uc-write"]);
  });
});
