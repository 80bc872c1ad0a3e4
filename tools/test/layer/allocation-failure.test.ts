import { describe, expect, test } from "vitest";
import { describeGpus } from "#testing";
import { jobsFor, sweep } from "./jobs.ts";

await describeGpus(({ options }) => {
  // When Dawn cannot allocate for its own needs, it gives the device up.
  const allowed = options.backend === "webgpu" ? ["OUT_OF_MEMORY", "DEVICE_LOST"] : ["OUT_OF_MEMORY"];

  describe.each(jobsFor(options))("%s is right or rejects with OUT_OF_MEMORY, for every N", (_, job) => {
    test.each([
      ["the Nth allocation fails", 1],
      ["all from the Nth on fail", Number.POSITIVE_INFINITY],
    ])("when %s", async (_, failureCount) => {
      const runs = await sweep(options, job, (failAllocation) => ({ failAllocation, failureCount }));
      expect(runs.length).toBeGreaterThan(0);
      expect(runs.flat().filter((code) => !allowed.includes(code))).toEqual([]);
      if (failureCount > 1) expect(runs.flat()).toContain("OUT_OF_MEMORY");
    });
  });
}, "all");
