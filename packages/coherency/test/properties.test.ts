import { describe, expect, test } from "vitest";
import { failureOf, nameOf, runProgram } from "./programs.ts";

const SEEDS = Array.from({ length: Number(import.meta.env.COHERENCY_SEEDS ?? 200) }, (_, seed) => seed);
const COMMON = ["flush", "invalidate", "barrier", "host barrier", "CPU wait", "queue wait"];
const ON_CACHES = ["invalidateL1", "invalidateL2", "writeBackL2"];
const STEPS = {
  driver: COMMON,
  tagged: [...COMMON, ...ON_CACHES.flatMap((kind) => [`${kind} tagged`, `${kind} all`])],
};
const CODES = { model: "STALE_READ", checker: "MISSING_STEP" };

function firstFailure(program) {
  for (const seed of SEEDS) {
    const error = failureOf({ ...program, seed });
    if (error) return Object.assign(error, { seed });
  }
}

describe.each(["driver", "tagged"])("with %s caches", (gpuCaches) => {
  describe.each(["model", "checker"])("the %s", (oracle) => {
    test("finds nothing wrong with the planner's steps", () => {
      const error = firstFailure({ gpuCaches, oracle });
      expect(error, `seed ${error?.seed}`).toBeUndefined();
    });

    test("finds nothing wrong in long programs over hundreds of ranges", () => {
      for (const seed of SEEDS.slice(0, SEEDS.length / 32)) {
        expect(
          failureOf({ seed, gpuCaches, oracle, steps: 2500, byteLength: 3000 }),
          `seed ${seed}`,
        ).toBeUndefined();
      }
    });

    test.each(STEPS[gpuCaches])("catches a missing %s", (omitted) => {
      const edit = (step, queue) => (nameOf(step, queue) === omitted ? undefined : step);
      const error = firstFailure({ gpuCaches, oracle, edit });
      expect(error?.code).toBe(CODES[oracle]);
      if (oracle === "checker")
        expect(error.missing.operation.kind).toBe(
          omitted.match(/wait|barrier/)?.[0] ?? omitted.split(" ")[0],
        );
    });

    test.each([
      [
        "a barrier from too few stages",
        (step) => (step.from ? { ...step, from: step.from.slice(0, 1) } : step),
      ],
      ["a wait for too early a batch", (step) => (step.serial ? { ...step, serial: step.serial - 1 } : step)],
    ])("catches %s", (_, edit) => {
      expect(firstFailure({ gpuCaches, oracle, edit })?.code).toBe(CODES[oracle]);
    });
  });

  test("the planner gives these kinds of step and no others", () => {
    const names = new Set();
    const edit = (step, queue) => names.add(nameOf(step, queue)) && step;
    for (const seed of SEEDS.slice(0, 40)) runProgram({ seed, gpuCaches, oracle: "checker", edit });
    expect([...names].sort()).toEqual(STEPS[gpuCaches].toSorted());
  });

  test("a program that the checker passes with a step left out has no stale read", () => {
    let passed = 0;
    for (const seed of SEEDS) {
      const without = () => {
        let count = 0;
        return (step) => (count++ === seed % 20 ? undefined : step);
      };
      const program = { seed, gpuCaches, steps: 40 };
      if (failureOf({ ...program, oracle: "checker", edit: without() })) continue;
      passed++;
      expect(failureOf({ ...program, oracle: "model", edit: without() }), `seed ${seed}`).toBeUndefined();
    }
    expect(passed).toBeGreaterThan(10);
  });

  test("each of the planner's flushes has bytes to write", () => {
    const kinds = SEEDS.slice(0, 60).flatMap((seed) =>
      runProgram({ seed, gpuCaches, oracle: "checker" })
        .waste()
        .map(({ kind }) => kind),
    );
    expect(kinds).toContain("uncached-read");
    expect(kinds).not.toContain("needless-flush");
  });
});

test.each(ON_CACHES)("the model catches a selective %s in place of a full one", (kind) => {
  const edit = (step) => (step.kind === kind ? { kind, lines: "tagged" } : step);
  expect(firstFailure({ gpuCaches: "tagged", oracle: "model", edit })?.code).toBe("STALE_READ");
});
