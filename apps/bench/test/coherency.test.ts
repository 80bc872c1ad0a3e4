import { expect, test } from "vitest";
import { NO_DRIVER } from "#testing";
import { CHAINS, timeChain } from "../src/suites/coherency/planning.ts";
import { json } from "./spillway.ts";

test("bench coherency needs no GPU, says that it is a simulation, and shows what stays cached", () => {
  const { backend, device, suites } = json(".", ["bench", "coherency", "--quick"], NO_DRIVER);
  expect(backend).toBe("simulation");
  expect(device).toMatch(/simulated/);
  const { measurements, targets } = suites.coherency;
  for (const { work, unit } of measurements)
    expect(work).toMatch(unit.startsWith("ns") ? /^Timed/ : /^Simulated/);
  expect(targets.map(({ measured }) => measured > 0)).toEqual([true, true, true]);

  const figure = (what, role) =>
    measurements.find((row) => row.work === `Simulated, ${what}` && row.role === role).samples[0];
  for (const type of ["RO", "PV", "GC"]) {
    expect(figure(`fits L2: ${type} lines kept`, "ours")).toBe(100);
    expect(figure(`fits L2: ${type} lines kept`, "peer")).toBe(0);
  }
  for (const scene of ["fits L2", "overflows L2"]) {
    const [limit, ours, peer] = ["limit", "ours", "peer"].map((role) =>
      figure(`${scene}: graphics traffic`, role),
    );
    expect(ours).toBeGreaterThanOrEqual(limit);
    expect(ours).toBeLessThan(peer);
  }
});

test("a chain with the wrong number of barriers gives no time", () => {
  expect(() => timeChain({ ...CHAINS[0], barriers: 0 }, 1)).toThrow(/Wrong answer: 999 steps/);
});
