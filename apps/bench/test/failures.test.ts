import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createArray } from "@spillway/array-files/node";
import { describe, expect, test, vi } from "vitest";
import { describeGpus, hasBackend, hasNumpy, NO_DRIVER, python, run, temporaryFolder } from "#testing";
import { expectRefusal, SPILLWAY, spillway } from "./spillway.ts";

/** A folder with `a.npy`, a sparse file of zeros. */
async function folderWith(byteLength, dtype = "f32") {
  const folder = temporaryFolder();
  await (await createArray(join(folder, "a.npy"), { dtype, shape: [byteLength / 4] })).close();
  return folder;
}

const mapArgs = (expression = "x + 1.0", out = "out.npy") => [
  "map",
  "a.npy",
  "--expr",
  expression,
  "--out",
  out,
];

test.each([["stats", "a.npy"], mapArgs()])("%s names what is wrong with a file", async (...args) => {
  const folder = await folderWith(4000);
  truncateSync(join(folder, "a.npy"), 1000);
  expectRefusal(spillway(folder, args), /a\.npy is truncated: it has 1000 bytes, and .* needs 4128/);
  writeFileSync(join(folder, "a.npy"), "x,y\n1,2\n");
  expectRefusal(spillway(folder, args), /a\.npy is not npy, npz, safetensors or Zarr: it is text/);
  expect(readdirSync(folder)).toEqual(["a.npy"]);
  expectRefusal(spillway(temporaryFolder(), args), /Could not open a\.npy: no such file/);
});

test.runIf(hasNumpy())("a pickled array is called that", () => {
  const folder = temporaryFolder();
  python(folder, `np.save("a", np.array([{}], object))`);
  expectRefusal(spillway(folder, ["stats", "a.npy"]), /pickled/);
});

test.runIf(process.platform === "linux")(
  "an address space limit is explained, with a remedy that works",
  async () => {
    const cwd = await folderWith(4000);
    const runLimited = (env) =>
      run(
        "bash",
        ["-c", 'ulimit -v 8000000; exec "$@"', "bash", process.execPath, SPILLWAY, "stats", "a.npy"],
        { cwd, env },
      );
    expectRefusal(runLimited({}), /NODE_OPTIONS=--disable-wasm-trap-handler/);
    expect(runLimited({ NODE_OPTIONS: "--disable-wasm-trap-handler" }).stdout).toMatch(/count +\d/);
  },
);

test("mistakes in the flags are explained", async () => {
  const folder = await folderWith(4000);
  expectRefusal(spillway(folder, ["stats", "a.npy", "--gpu-mem", "lots"]), /such as 64MiB/);
  expectRefusal(
    spillway(folder, ["stats", "a.npy", "--gpu-mem", "255KiB"]),
    /too small\. Give at least 256KiB/,
  );
  expectRefusal(spillway(folder, ["stats", "a.npy", "--device", "no such card"]), /No GPU is available/);
  expectRefusal(spillway(folder, ["stats", "a.npy", "--backend", "vulkan"], NO_DRIVER), /No Vulkan driver/);
  expectRefusal(spillway(folder, ["stats", "a.npy", "--threads", "0"]), /--threads/);
  const wide = await folderWith(4000, "f64");
  expectRefusal(
    spillway(wide, ["stats", "a.npy", "--backend", "webgpu"]),
    /no 64-bit numbers.*Use --backend cpu/,
  );
});

await describeGpus(({ options }) => {
  const backend = ["--backend", options.backend];

  test("a bad expression is quoted, and an earlier output is left as it was", async () => {
    const folder = await folderWith(4000);
    writeFileSync(join(folder, "out.npy"), "earlier");
    expectRefusal(
      spillway(folder, [...mapArgs("x * oops"), ...backend]),
      /line 1, column 5: .*oops.*\n {2}x \* oops\n {6}\^/,
    );
    expect([readdirSync(folder), readFileSync(join(folder, "out.npy"), "utf8")]).toEqual([
      ["a.npy", "out.npy"],
      "earlier",
    ]);
  });

  test("memory stays within the least budget, and does not grow with the file", async () => {
    const measure = async (args, byteLength) => {
      const report =
        "data:text/javascript,process.on('exit',()=>console.error('rss',process.resourceUsage().maxRSS))";
      const options = { cwd: await folderWith(byteLength), env: { VK_INSTANCE_LAYERS: undefined } };
      const { stdout, stderr } = run(
        process.execPath,
        ["--import", report, SPILLWAY, ...args, ...backend, "--json"],
        options,
      );
      return { rssMiB: /rss (\d+)/.exec(stderr)[1] / 1024, gpuBytes: JSON.parse(stdout).peakGpuBytes };
    };
    for (const args of [["stats", "a.npy"], mapArgs()]) {
      expect((await measure([...args, "--gpu-mem", "256KiB"], 4 << 20)).gpuBytes).toBeLessThanOrEqual(
        256 << 10,
      );
      const [small, large] = [await measure(args, 64 << 20), await measure(args, 640 << 20)];
      expect(large.gpuBytes).toBeLessThanOrEqual(64 << 20);
      expect(large.rssMiB).toBeLessThan(small.rssMiB + 32);
    }
  });
}, "one");

describe.runIf(await hasBackend("vulkan"))("map leaves no partial output", () => {
  // A private mount needs root or user namespaces. Without them the file size limit below stands in.
  const inNamespace = (script, args, cwd) =>
    run("unshare", ["-rm", "sh", "-c", `mount -t tmpfs -o size=1m none "$0" && ${script}`, ...args], { cwd });

  test.runIf(inNamespace("true", [import.meta.dirname]).status === 0)("on a full disk", async () => {
    const [folder, disk] = [await folderWith(16 << 20), temporaryFolder()];
    const args = [disk, process.execPath, SPILLWAY, ...mapArgs("x", join(disk, "out.npy"))];
    expectRefusal(
      inNamespace('{ "$@"; status=$?; ls -A "$0"; exit $status; }', args, folder),
      /out\.npy: the disk is full/,
    );
  });

  test("past the file size limit", async () => {
    const folder = await folderWith(64 << 20);
    const outcome = run(
      "sh",
      ["-c", 'ulimit -f 32768; exec "$@"', "sh", process.execPath, SPILLWAY, ...mapArgs()],
      { cwd: folder },
    );
    expectRefusal(outcome, /out\.npy: the file is too large/);
    expect(readdirSync(folder)).toEqual(["a.npy"]);
  });

  test.each([
    ["SIGINT", 130],
    ["SIGTERM", 143],
  ])("after %s", async (signal, status) => {
    const folder = await folderWith(2 ** 32);
    const child = spawn(process.execPath, [SPILLWAY, ...mapArgs(), "--gpu-mem", "256KiB"], { cwd: folder });
    const exit = once(child, "exit");
    try {
      await vi.waitFor(() => expect(readdirSync(folder)).toHaveLength(2), { timeout: 30_000 });
    } finally {
      child.kill(signal);
    }
    expect([(await exit)[0], readdirSync(folder)]).toEqual([status, ["a.npy"]]);
  });
});
