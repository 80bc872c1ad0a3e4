import { describe, expect, test, vi } from "vitest";
import { describeGpus } from "#testing";
import { TEST_LAYER } from "../../src/layer/environment.ts";
import { jobsFor, sweep } from "./jobs.ts";

// The validation layer stops retiring work once it sees a loss, and then blocks any thread whose wait had just
// succeeded. So it is off here, where waits race with the loss. pose.test.ts loses a device under it.
vi.stubEnv("VK_INSTANCE_LAYERS", TEST_LAYER);

await describeGpus(({ options }) => {
  describe.each(jobsFor(options))(
    "%s rejects with DEVICE_LOST, and a new Gpu redoes it, for every N",
    (_, job) => {
      test.each([
        ["fails", 0],
        ["hangs", 5],
      ])("when the Nth submission %s", async (_, lossDelayMs) => {
        const runs = await sweep(options, job, (loseAtSubmit) => ({ loseAtSubmit, lossDelayMs }));
        expect(runs.length).toBeGreaterThan(1);
        expect(runs).toEqual(runs.map(() => ["DEVICE_LOST"]));
      });
    },
  );
}, "all");
