import { listAdapters } from "@spillway/native-vk";
import { beforeAll, describe, expect, test } from "vitest";
import { hasBackend, hasNumpy, NO_DRIVER } from "#testing";
import { checkWords, stamped } from "../src/suites/buffers/words.ts";
import { expectRefusal, json, spillway } from "./spillway.ts";

const NO_COMPILER = { PATH: "/nonexistent" };

test("the buffers suite's check catches stale, shifted, short and partly written results", () => {
  const words = stamped(64, 5);
  checkWords(words, 64, 5);
  for (const wrong of [stamped(64, 4), stamped(68, 5).subarray(1), words.subarray(0, 15), words.with(15, 0)])
    expect(() => checkWords(wrong, 64, 5)).toThrow(/Wrong answer/);
});

test("a suite that is named fails without its tools, and so does a --device that is not there", () => {
  expectRefusal(spillway(".", ["bench", "alloc", "--quick"], NO_COMPILER), /needs Linux, a C compiler/);
  expectRefusal(spillway(".", ["bench", "buffers", "--quick"], NO_DRIVER), /No Vulkan driver/);
  const outcome = spillway(".", ["bench", "--quick", "--device", "no such card"]);
  expectRefusal(outcome, /^spillway: No GPU is available/m);
});

describe.runIf((await hasBackend("vulkan")) && (await hasBackend("webgpu")))("a bare bench", () => {
  let [suites, skipped, stderr] = [];
  beforeAll(() => {
    const outcome = spillway(".", ["bench", "--quick", "--json"], NO_COMPILER);
    expect(outcome.status, outcome.stderr).toBe(0);
    ({ suites, skipped } = JSON.parse(outcome.stdout));
    stderr = outcome.stderr;
  });

  test("reports a suite that lacks its tools", () => {
    expect(skipped).toMatchObject({ alloc: expect.stringContaining("a C compiler") });
  });

  test.runIf(hasNumpy())(
    "stream races ours, the peers and the limits, and reports a peer that cannot run",
    () => {
      const { measurements, targets, unavailablePeers } = json(".", ["bench", "stream", "--quick"]).suites
        .stream;
      const contenders = measurements.map(({ by }) => by).join("\n");
      for (const name of ["Spillway on Vulkan", "Spillway on WebGPU", "Dawn", "numpy"])
        expect(contenders).toContain(name);
      for (const name of ["dask", "PyTorch"])
        expect(contenders.includes(name), name).toBe(!(name in unavailablePeers));
      expect(new Set(measurements.map(({ role }) => role))).toEqual(new Set(["ours", "peer", "limit"]));
      expect(targets).not.toEqual([]);
      for (const { measured } of targets) expect(measured).toBeGreaterThan(0);
    },
  );

  test("measures each target of paging", () => {
    expect(suites.paging.targets).not.toEqual([]);
    for (const { measured } of suites.paging.targets) expect(measured).toBeGreaterThan(0);
  });

  test("measures every row of buffers, frees them, and lists the targets that suit the device", () => {
    expect(stderr).not.toMatch(/never freed/);
    const { measurements, targets } = suites.buffers;
    const rolesOf = (rows) => [...new Set(rows.map(({ role }) => role))].join(" ");
    const rows = [...Map.groupBy(measurements, ({ work }) => work)].map(([work, all]) => [
      work,
      rolesOf(all),
    ]);
    expect(Object.fromEntries(rows)).toEqual({
      "read back 16 MiB": "ours peer limit",
      "200 reads of 64 B": "ours peer",
      "allocate and free 4 KiB": "ours peer",
      "4 KiB upload, dispatch and readback": "ours peer",
      "a chain of 1,000 dispatches": "ours peer limit",
      "CPU reads of mapped memory": "limit",
      "psnr at 1080p": "ours peer",
    });
    expect(targets).toHaveLength(listAdapters()[0].kind === "discrete" ? 10 : 8);
    for (const { measured } of targets) expect(measured).toBeGreaterThan(0);
  });
});

test.runIf(hasNumpy()).each(["cpu-vector", "files", "sweep"])("bench %s measures each target", (name) => {
  const { targets } = json(".", ["bench", name, "--quick"]).suites[name];
  expect(targets).not.toEqual([]);
  for (const { what, measured } of targets) expect(measured, what).toBeGreaterThan(0);
});
