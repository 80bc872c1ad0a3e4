import { createPlanner } from "@spillway/coherency";
import { describe, expect, test } from "vitest";
import { barrier, codeOf, QUEUES, trackOn, wait } from "./support.ts";

function setUp(description = {}, options = {}) {
  const planner = createPlanner({ atomBytes: 64, queues: QUEUES, ...options });
  const cpu = (access) => [...planner.beginCpu(access), ...planner.endCpu(access)];
  const dispatch = (...accesses) => planner.gpuCommand(0, "compute", accesses);
  const copy = (queue, ...accesses) => planner.gpuCommand(queue, "transfer", accesses);
  return { planner, cpu, dispatch, copy, ...trackOn(planner, description) };
}

describe("barriers", () => {
  test("only commands that conflict get one", () => {
    const { dispatch, read, write } = setUp();
    expect(dispatch(read(0, 100), write(100, 100))).toEqual([]);
    expect(dispatch(read(0, 100), write(200, 100), write(150, 0))).toEqual([]);
    expect(dispatch(read(199, 2))).toEqual([barrier("compute", "compute")]);
    expect(dispatch(read(100, 100), write(0, 100))).toEqual([]);
    expect(dispatch(write(199, 1))).toEqual([barrier("compute", "compute")]);
  });

  test("they name only the stages in conflict", () => {
    const { dispatch, copy, read, write } = setUp();
    copy(0, write(0, 10));
    dispatch(write(10, 10));
    expect(dispatch(read(0, 10))).toEqual([barrier("transfer", "compute")]);
    expect(copy(0, read(10, 10))).toEqual([barrier("compute", "transfer")]);
    // The two barriers form a chain from the first copy.
    expect(copy(0, read(0, 10))).toEqual([]);
    dispatch(read(0, 10));
    expect(dispatch(write(0, 10))).toEqual([barrier("compute transfer", "compute")]);
    expect(copy(0, read(0, 10))).toEqual([barrier("compute", "transfer")]);
  });

  test("one is due across batches, until the earlier batch is seen to finish", () => {
    const { planner, dispatch, read, write } = setUp({ type: "PV" });
    dispatch(write(0, 10));
    planner.submit(0);
    expect(dispatch(write(0, 10))).toEqual([barrier("compute", "compute")]);
    planner.submit(0);
    planner.finished(0, 2);
    expect(dispatch(read(0, 10))).toEqual([]);
  });

  test.each([
    ["RO", true],
    ["SC", true],
    ["UC", true],
    ["GC", false],
    ["PV", false],
  ])("a batch that writes %s memory ends with one to the host: %s", (type, due) => {
    const { planner, dispatch, copy, read, write } = setUp({ type });
    copy(0, write(0, 10));
    dispatch(read(0, 10));
    expect(planner.submit(0)).toEqual(due ? [barrier("transfer", "host")] : []);
    expect(planner.submit(0)).toEqual([]);
  });

  test("GC memory is handed to the host once the CPU touches it", () => {
    const { planner, dispatch, read, write } = setUp({ type: "GC" });
    dispatch(write(0, 10));
    planner.submit(0);
    planner.finished(0, 1);
    expect(planner.pending(write(0, 10))).toEqual([]);
    expect(planner.beginCpu(read(0, 10))).toEqual([wait(0, 2)]);
    expect(planner.beginCpu(read(5, 5))).toEqual([wait(0, 2)]);
    expect(planner.submit(0)).toEqual([barrier("compute", "host")]);
    dispatch(write(20, 10));
    expect(planner.submit(0)).toEqual([barrier("compute", "host")]);
  });
});

describe("waits", () => {
  test("the CPU waits for the batch that used its range, and for no later one", () => {
    const { planner, dispatch, cpu, read, write } = setUp();
    for (const byteOffset of [0, 100, 200]) {
      dispatch(read(byteOffset, 100));
      expect(planner.submit(0)).toEqual([]);
    }
    expect(cpu(read(0, 100))).toEqual([]);
    expect(planner.pending(write(50, 100))).toEqual([wait(0, 2)]);
    expect(cpu(write(0, 100))).toEqual([wait(0, 1)]);
    planner.finished(0, 2);
    planner.finished(0, 1);
    expect(cpu(write(0, 200))).toEqual([]);
    expect(cpu(write(0, 201))).toEqual([wait(0, 3)]);
  });

  test("a queue waits for another's batch once", () => {
    const { planner, dispatch, copy, read, write } = setUp();
    copy(1, write(0, 10));
    copy(1, write(10, 10));
    expect(dispatch(read(0, 10))).toEqual([wait(1, 1)]);
    planner.submit(1);
    expect(copy(0, read(10, 10))).toEqual([]);
    expect(copy(1, write(0, 20))).toEqual([wait(0, 1), barrier("transfer", "transfer")]);
  });

  test("a wait for a write stands for the uses that came before it", () => {
    const { planner, dispatch, copy, read, write } = setUp();
    dispatch(read(0, 10));
    planner.submit(0);
    expect(copy(1, write(0, 10))).toEqual([wait(0, 1)]);
    expect(planner.pending(write(0, 10))).toEqual([wait(1, 1)]);
  });

  test("thousands of ranges are kept apart, past 4 GiB too", () => {
    const { planner, dispatch, read, write } = setUp({ byteLength: 2 ** 40 });
    const at = (index) => ((index * 1237) % 3000) * 2 ** 28;
    for (let index = 0; index < 3000; index++) {
      expect(dispatch(write(at(index), 8))).toEqual([]);
      planner.submit(0);
      if (index === 1500) planner.finished(0, 1000);
    }
    for (let index = 0; index < 3000; index++) {
      expect(planner.pending(read(at(index) + 7, 99))).toEqual(index < 1000 ? [] : [wait(0, index + 1)]);
    }
  });
});

describe("memory that is not coherent", () => {
  test("flushes wait for the submit, and are merged, rounded and cut to what the batch uses", () => {
    const { planner, cpu, dispatch, read, write, flush } = setUp({ coherent: false });
    for (const byteOffset of [70, 130, 400, 990]) expect(cpu(write(byteOffset, 4))).toEqual([]);
    expect(planner.submit(0)).toEqual([]);
    expect(dispatch(read(0, 100), read(900, 100))).toEqual([]);
    dispatch(read(128, 200));
    expect(planner.submit(0)).toEqual([flush(64, 128), flush(960, 40)]);
    dispatch(read(0, 1000));
    expect(planner.submit(0)).toEqual([flush(384, 64)]);
  });

  test("of two queues that want a flush, the first to be submitted gets it", () => {
    const { planner, cpu, dispatch, copy, read, write, flush } = setUp({ coherent: false });
    cpu(write(0, 64));
    dispatch(read(0, 4));
    copy(1, read(0, 4));
    expect([planner.submit(1), planner.submit(0)]).toEqual([[flush(0, 64)], []]);
  });

  test("only what the GPU wrote is invalidated, and only once", () => {
    const { planner, cpu, dispatch, read, write, invalidate } = setUp({ coherent: false });
    dispatch(read(0, 1000), write(70, 4), write(128, 4), write(990, 4));
    planner.submit(0);
    planner.finished(0, 1);
    expect(cpu(read(0, 500))).toEqual([invalidate(64, 128)]);
    expect(cpu(read(0, 1000))).toEqual([invalidate(960, 40)]);
    expect(cpu(read(0, 1000))).toEqual([]);
  });

  test("a write invalidates only the atoms that it covers in part", () => {
    const { planner, dispatch, write, invalidate } = setUp({ coherent: false });
    dispatch(write(0, 1000));
    planner.submit(0);
    planner.finished(0, 1);
    expect(planner.beginCpu(write(60, 200))).toEqual([invalidate(0, 64), invalidate(256, 64)]);
    expect(planner.beginCpu(write(60, 8))).toEqual([invalidate(0, 128)]);
    expect(planner.beginCpu(write(64, 936))).toEqual([]);
  });

  test("a reader that may overtake another gets its own invalidate", () => {
    const { planner, dispatch, read, write, invalidate } = setUp({ coherent: false });
    dispatch(write(4, 4));
    for (const _ of [1, 2]) expect(planner.beginCpu(read(0, 4))).toEqual([wait(0, 1), invalidate(0, 64)]);
  });

  test("a footprint is whole atoms, within the buffer", () => {
    const { planner, buffer, read } = setUp({ coherent: false });
    expect(planner.footprint(read(900, 70))).toEqual({ buffer, byteOffset: 896, byteLength: 104 });
    expect(planner.footprint(read(900, 0)).byteLength).toBe(0);
    expect(planner.footprint(trackOn(planner).read(900, 70))).toMatchObject({
      byteOffset: 900,
      byteLength: 70,
    });
  });

  test("untrack flushes what is still dirty, and forgets the buffer", () => {
    const { planner, buffer, cpu, write, flush } = setUp({ coherent: false });
    cpu(write(100, 4));
    expect(planner.untrack(buffer)).toEqual([flush(64, 64)]);
    expect(codeOf(() => cpu(write(100, 4)))).toBe("UNTRACKED");
  });
});

describe("tagged caches", () => {
  const tagged = (type) => setUp({ type }, { gpuCaches: "tagged" });
  const onCaches = (steps) => steps.filter((step) => step.lines).map(({ kind, lines }) => `${kind} ${lines}`);
  const FULL = ["invalidateL2 all", "invalidateL1 all"];

  test.each([
    ["PV", [], []],
    ["GC", ["invalidateL1 tagged"], []],
    ["SC", ["invalidateL1 tagged"], ["writeBackL2 tagged"]],
    ["UC", [], []],
  ])("two dispatches that write the same %s range", (type, acquire, release) => {
    const { planner, dispatch, write } = tagged(type);
    expect(dispatch(write(0, 10))).toEqual([]);
    expect(onCaches(dispatch(write(0, 10)))).toEqual(acquire);
    expect(onCaches(planner.submit(0))).toEqual(release);
  });

  test.each([
    ["RO", FULL],
    ["PV", FULL],
    ["GC", FULL],
    ["SC", ["invalidateL2 tagged", "invalidateL1 tagged"]],
    ["UC", []],
  ])("a CPU update of %s memory is acquired once, by the first command to use it", (type, acquire) => {
    const { planner, cpu, dispatch, read, write } = tagged(type);
    cpu(write(0, 10));
    expect(dispatch(read(10, 10))).toEqual([]);
    expect(onCaches(dispatch(read(0, 10)))).toEqual(acquire);
    expect(dispatch(read(0, 10))).toEqual([]);
    expect(planner.submit(0)).toEqual([]);
    expect(dispatch(read(0, 10))).toEqual([]);
  });

  test("untrack evicts the lines of a buffer that the GPU has used", () => {
    const { planner, buffer, dispatch, write } = tagged("GC");
    expect(planner.untrack(trackOn(planner).buffer)).toEqual([]);
    dispatch(write(0, 10));
    expect(onCaches(planner.untrack(buffer))).toEqual(["invalidateL2 all", "invalidateL1 tagged"]);
  });
});

test("misuse is an error, and changes nothing", () => {
  const { planner, dispatch, copy, read, write } = setUp({ type: "RO" });
  expect(codeOf(() => dispatch(read(0, 4), write(4, 4)))).toBe("READ_ONLY");
  expect(codeOf(() => dispatch(read(0, 4), { ...read(0, 4), buffer: {} }))).toBe("UNTRACKED");
  const mistakes = [
    [() => planner.gpuCommand(1, "compute", [read(0, 4)]), /no compute stage/],
    [() => planner.submit(2), /no queue 2/],
    [() => planner.beginCpu(read(999, 2)), /outside/],
    [() => planner.endCpu(read(-1, 2)), /outside/],
    [() => planner.pending(read(0.5, 2)), /not whole/],
    [() => planner.finished(0, 1), /not been submitted/],
    [() => planner.finished(0, Number.NaN), /serial/],
    [() => planner.track("name", {}), /must be an object/],
    [() => trackOn(planner, { type: "RW" }), /type must be one of/],
    [() => trackOn(planner, { byteLength: -1 }), /byteLength/],
    [() => trackOn(planner, { coherent: undefined }), /coherent/],
    [() => trackOn(planner, { route: "onion+" }), /go together/],
    [() => createPlanner({ atomBytes: 0 }), /atomBytes/],
    [() => createPlanner({ queues: [] }), /at least one/],
    [() => createPlanner({ queues: ["compute"] }), /list of stages/],
    [() => createPlanner({ queues: [["host"]] }), /stage must be/],
    [() => createPlanner({ gpuCaches: true }), /gpuCaches/],
  ];
  for (const [mistake, message] of mistakes) {
    expect(mistake).toThrow(message);
    expect(codeOf(mistake)).toBe("INVALID_ARGUMENT");
  }
  expect(copy(0, write(0, 8))).toEqual([]);
});
