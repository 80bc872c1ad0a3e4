import { describe, expect, test } from "vitest";
import { describeGpus, hasBackend, hasNumpy, NO_DRIVER, python, run, temporaryFolder } from "#testing";
import { json, SPILLWAY, spillway } from "./spillway.ts";

const SAVE = `
rng = np.random.default_rng(1)
a = (1000 + rng.standard_normal((1201, 1000))).astype("f4")
a[::7, 3] = np.nan
np.save("f32", a); np.save("fortran", np.asfortranarray(a).astype(">f4")); np.save("f64", a.astype("f8"))
np.save("i16", rng.integers(-9000, 9000, (3, 5, 7), "i2"))`;

function expectNumpyStats(folder, name, actual) {
  const expected = JSON.parse(
    python(
      folder,
      `a = np.load("${name}").astype("f8")
print(json.dumps(dict(shape=a.shape, count=a.size, nans=int(np.isnan(a).sum()), min=np.nanmin(a), max=np.nanmax(a), mean=np.nanmean(a), std=np.nanstd(a))))`,
    ),
  );
  const { mean, std, ...exact } = expected;
  expect(actual).toMatchObject({ ...exact, device: expect.any(String), seconds: expect.any(Number) });
  expect(Math.abs(actual.mean - mean)).toBeLessThan(1e-5 * Math.max(Math.abs(mean), std));
  expect(Math.abs(actual.std - std)).toBeLessThan(1e-5 * std);
}

describe.runIf(hasNumpy())("against numpy", async () => {
  await describeGpus((suite) => {
    const flags = ["--backend", suite.options.backend, "--gpu-mem", "1MiB"];

    test.each([
      ["f32.npy", "x * 2.0 + 1.0"],
      ["fortran.npy", "x * 2.0 + 1.0"],
      ["i16.npy", "x * 2 + 1"],
    ])("stats and map on %s", (name, expression) => {
      const folder = temporaryFolder();
      python(folder, SAVE);
      const stats = json(folder, ["stats", name, ...flags]);
      expectNumpyStats(folder, name, stats);
      const mapped = json(folder, ["map", name, "--expr", expression, "--out", "out.npy", ...flags]);
      for (const result of [stats, mapped]) {
        expect(result.backend).toBe(suite.options.backend);
        expect(result.device.includes("software")).toBe(suite.gpu.info.software);
        expect(result.peakGpuBytes).toBeGreaterThan(0);
        expect(result.peakGpuBytes).toBeLessThanOrEqual(1 << 20);
      }
      const check = `a, b = np.load("${name}") * 2 + 1, np.load("out.npy"); print(a.dtype == b.dtype, np.array_equal(a, b, equal_nan=True))`;
      expect(python(folder, check)).toBe("True True\n");
    });
  }, "one");

  test.each([
    ["when asked", "f32.npy", ["--backend", "cpu"], {}],
    ["by default", "f32.npy", [], {}],
    ["for f64", "f64.npy", ["--threads", "1"], {}],
    ["when there is no GPU", "f32.npy", [], NO_DRIVER],
  ])("stats uses the CPU %s", (_, name, flags, env) => {
    const folder = temporaryFolder();
    python(folder, SAVE);
    const stats = json(folder, ["stats", name, ...flags], env);
    expect(stats).toMatchObject({ backend: "cpu", peakGpuBytes: 0 });
    expectNumpyStats(folder, name, stats);
  });

  test.each([[[]], [["--threads", "1"]]])("map computes f64 on the CPU, with flags %j", (flags) => {
    const folder = temporaryFolder();
    python(folder, SAVE);
    const result = json(folder, ["map", "f64.npy", "--expr", "sqrt(x) * 2.0", "--out", "out.npy", ...flags]);
    expect(result).toMatchObject({ backend: "cpu", peakGpuBytes: 0 });
    const check = `a, b = np.sqrt(np.load("f64.npy")) * 2, np.load("out.npy"); print(b.dtype, np.array_equal(a, b, equal_nan=True))`;
    expect(python(folder, check)).toBe("float64 True\n");
  });

  test.runIf(await hasBackend("webgpu"))("a job on Dawn writes nothing to stderr", () => {
    const folder = temporaryFolder();
    python(folder, SAVE);
    const { status, stderr } = spillway(folder, ["stats", "i16.npy", "--backend", "webgpu"]);
    expect([status, stderr]).toEqual([0, ""]);
  });

  test("JSON has strings for what is not finite, and every digit of a large integer", () => {
    const folder = temporaryFolder();
    python(
      folder,
      `np.save("inf", np.array([1, np.inf, np.nan], "f4")); np.save("big", np.array([2**63 - 1]))`,
    );
    expect(json(folder, ["stats", "inf.npy"])).toMatchObject({
      nans: 1,
      min: 1,
      max: "Infinity",
      mean: "Infinity",
      std: "NaN",
    });
    expect(spillway(folder, ["stats", "big.npy", "--json"]).stdout).toContain('"max": 9223372036854775807,');
  });

  test("map can replace its own input", () => {
    const folder = temporaryFolder();
    python(folder, `np.save("a", np.arange(5, dtype="f4"))`);
    json(folder, ["map", "a.npy", "--expr", "-x", "--out", "a.npy"]);
    expect(python(folder, `print(np.load("a.npy").sum())`)).toBe("-10.0\n");
  });

  test("a terminal shows a progress bar and the device", () => {
    const folder = temporaryFolder();
    python(folder, SAVE);
    const command = JSON.stringify([process.execPath, SPILLWAY, "stats", "f32.npy"]);
    const { stdout } = run("python3", ["-c", `import pty; pty.spawn(${command})`], { cwd: folder });
    expect(stdout).toMatch(/stats [░█]+ \d+%[\s\S]*\ndevice +\S/);
  });
});

describe.runIf((await hasBackend("vulkan")) && (await hasBackend("webgpu")))("with a GPU", () => {
  test("devices lists both backends, and each kind of buffer's memory type", () => {
    const { devices } = json(".", ["devices"]);
    const { types, typeOf } = devices[0].memory;
    expect(new Set(devices.map(({ backend }) => backend))).toEqual(new Set(["vulkan", "webgpu"]));
    expect(types[typeOf.readback].flags).toContain("hostCached");
    expect(spillway(".", ["devices"]).stdout).toMatch(/heap 0: [\s\S]*used for .*readback/);
    expect(spillway(".", ["devices"], NO_DRIVER).stdout).toMatch(/vulkan: not available\. No Vulkan driver/);
  });

  test("demo checks its own answers", () => {
    const { status, stdout } = spillway(".", ["demo", "--gpu-mem", "2MiB"]);
    expect(stdout).toMatch(/16 MiB of f32[\s\S]*GB\/s[\s\S]*matches a plain[\s\S]*every element matches/);
    expect(status).toBe(0);
  });
});
