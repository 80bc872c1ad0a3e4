import { chooseMemory, createPlanner } from "@spillway/coherency";
import { expect, test } from "vitest";
import { codeOf, trackOn } from "./support.ts";

const ON_GPU = { gpuReads: "often", gpuWrites: "often" };

test.each([
  [{ cpuWrites: "often", gpuReads: "often" }, "RO garlic"],
  [{ cpuWrites: "rarely", cpuReads: "often", gpuReads: "often" }, "RO onion"],
  [{ gpuWrites: "often", cpuReads: "rarely" }, "SC onion"],
  [{ ...ON_GPU, cpuReads: "often" }, "SC onion"],
  [{ ...ON_GPU, cpuReads: "often", prefer: "gpu" }, "SC garlic"],
  [{ ...ON_GPU, cpuReads: "rarely" }, "SC garlic"],
  [{ ...ON_GPU, cpuReads: "rarely", prefer: "cpu" }, "SC onion"],
  [{ ...ON_GPU, cpuWrites: "often" }, "SC garlic"],
  [{ ...ON_GPU, cpuWrites: "rarely" }, "GC garlic"],
  [{ ...ON_GPU, prefer: "cpu", fewWords: true }, "GC garlic"],
  [{ ...ON_GPU, oneWorkgroup: true }, "PV garlic"],
  [{ ...ON_GPU, cpuReads: "often", fewWords: true }, "UC onion+"],
  [{ cpuReads: "often", cpuWrites: "often" }, "undefined undefined"],
])("%o takes %s", (usage, expected) => {
  const { type, route } = chooseMemory(usage);
  expect(`${type} ${route}`).toBe(expected);
});

test("with tagged caches, what the CPU writes often is SC, so that an update does not empty them", () => {
  const device = { gpuCaches: "tagged" };
  expect(chooseMemory({ cpuWrites: "rarely", gpuReads: "often" }, device).type).toBe("RO");
  const planner = createPlanner(device);
  const { read, write } = trackOn(planner, chooseMemory({ cpuWrites: "often", gpuReads: "often" }, device));
  planner.beginCpu(write(0, 4));
  planner.endCpu(write(0, 4));
  expect(planner.gpuCommand(0, "compute", [read(0, 4)]).map(({ lines }) => lines)).toEqual([
    "tagged",
    "tagged",
  ]);
});

test.each([
  {},
  { gpuReads: true },
  { ...ON_GPU, prefer: "both" },
  { ...ON_GPU, oneWorkgroup: true, cpuReads: "rarely" },
])("%o is refused", (usage) => expect(codeOf(() => chooseMemory(usage))).toBe("INVALID_ARGUMENT"));
