import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { zstdCompressSync } from "node:zlib";
import { expect, test } from "vitest";
import { hasBackend, run, temporaryFolder } from "#testing";

const canPack = process.platform === "linux" && process.arch === "x64" && (await hasBackend("vulkan"));

/** xz takes 80 s of CPU, so the size is estimated from zstd's, of which xz's measured 0.70. Packing enforces the limit. */
const XZ_TO_ZSTD = 0.72;

test.runIf(canPack)("the bundle will compress to under 55 MiB, and runs with nothing but a driver", () => {
  const cwd = temporaryFolder();
  const packed = run(process.execPath, [resolve(import.meta.dirname, "../../src/bundle.ts"), "b.tar"], {
    cwd,
  });
  expect(packed.status, packed.stderr).toBe(0);
  expect(XZ_TO_ZSTD * zstdCompressSync(readFileSync(join(cwd, "b.tar"))).length).toBeLessThan(55 * 2 ** 20);
  run("tar", ["xf", "b.tar"], { cwd });

  const bare = [
    "-i",
    "PATH=/usr/bin:/bin",
    "CI=true",
    `VK_ADD_DRIVER_FILES=${process.env.VK_ADD_DRIVER_FILES ?? ""}`,
  ];
  const inBundle = (...args) => run("env", [...bare, "spillway/run", ...args], { cwd });
  for (const backend of ["vulkan", "webgpu"]) {
    expect(inBundle("demo", "--gpu-mem", "1MiB", "--backend", backend).stdout).toContain(
      "every element matches",
    );
  }
  const tests = inBundle("test", "validation", "gpu-buffer/test/kernels", "range-allocator");
  expect(tests.status, tests.stdout + tests.stderr).toBe(0);
  expect(inBundle("exec", "ldd", "spillway/runtime/bin/node").stdout).not.toMatch(/\.toolchain|not found/);
});
