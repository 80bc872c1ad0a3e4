import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { hasBackend, hasNumpy, python, temporaryFolder } from "#testing";
import { expectRefusal, json, spillway } from "./spillway.ts";
import { losingDeviceAt, words } from "./workloads.ts";

const command = (flags) => words(`kmeans x.npy ${flags}`);

/** The code sets `x`, and may set `c`, the start. `blobs` are far enough apart for f32 and f64 to agree on labels. */
function folderWith(code) {
  const folder = temporaryFolder();
  python(
    folder,
    `random = np.random.default_rng(1)
def blobs(rows, k, width): return (20 * random.normal(size=(k, width)))[np.arange(rows) % k] + random.normal(size=(rows, width))
${code}
np.save("x.npy", x); np.save("c.npy", c)`,
  );
  return folder;
}

/** Runs kmeans and Lloyd's steps in f64. The error is in units of the data's spread. */
function compared(folder, iters, flags) {
  const result = json(
    folder,
    command(`--init c.npy --iters ${iters} --out labels.npy --centroids out.npy ${flags}`),
  );
  const printed = python(
    folder,
    `x, c = (a.reshape(len(a), -1).astype("f8") for a in (np.load("x.npy"), np.load("c.npy")))
finite = np.isfinite(x).all(1)
distances = lambda c: np.stack([((x - row) ** 2).sum(1) for row in c], 1)
label = lambda c: np.where(finite, distances(c).argmin(1), -1)
for _ in range(${iters}):
    labels = label(c)
    c = np.array([x[labels == i].mean(0) if (labels == i).any() else row for i, row in enumerate(c)])
ours = np.load("out.npy").reshape(c.shape)
print(json.dumps(dict(error=abs(ours - c).max() / x[finite].std(0).max(), wrong=int((np.load("labels.npy") != label(ours)).sum()),
    counts=np.bincount(label(c)[finite], minlength=len(c)).tolist(), inertia=distances(ours)[finite].min(1).sum(), last=ours[-1, -9:].tolist())))`,
  );
  const { error, wrong, counts, inertia, last } = JSON.parse(printed);
  expect(error).toBeLessThan(1e-6);
  expect([wrong, result.counts, result.centroids.at(-1).slice(-9)]).toEqual([0, counts, last]);
  expect(result.inertia / inertia).toBeCloseTo(1, 4);
  return result;
}

describe.runIf((await hasBackend("vulkan")) && (await hasBackend("webgpu")) && hasNumpy())("kmeans", () => {
  test.each(["vulkan", "webgpu"])("data 8 times the budget matches numpy, on %s", (backend) => {
    const folder = folderWith('x = blobs(56_789, 18, 37).astype("f4"); c = x[:18]');
    const result = compared(folder, 2, `--backend ${backend} --gpu-mem 1MiB`);
    expect(result.peakGpuBytes).toBeLessThanOrEqual(1 << 20);
  });

  test.each([
    ["f16", 'x = blobs(999, 3, 5).astype("f2"); x[7, 4] = np.inf; c = x[:3]', "vulkan"],
    ["i8 images", 'x = blobs(999, 3, 9).astype("i1").reshape(-1, 3, 3); c = x[:3]', "vulkan"],
    ["f64", "x = blobs(999, 5, 3) + 1e9; x[7, 1] = np.nan; c = x[:5]", "cpu"],
    ["rows that workers share", "x = blobs(30_011, 61, 37) + 1e9; x[-1, 1] = np.nan; c = x[:61]", "cpu"],
    ["integers that f32 would round", 'x = (blobs(999, 3, 2) + 2e9).astype("i4"); c = x[:3]', "cpu"],
    ["values whose squares overflow", 'x = (blobs(999, 3, 2) * 1e30).astype("f4"); c = x[:3]', "vulkan"],
    ["a fill value beside ordinary rows", 'x = blobs(999, 3, 2).astype("f4"); x[3] = 1e37; c = x[:4]', "cpu"],
    ["a start far from the data", 'x = blobs(999, 1, 2).astype("f4"); c = [[1e9, 1e9]]', "vulkan"],
    ["values whose squares vanish", 'x = (blobs(999, 3, 2) * 1e-30).astype("f4"); c = x[:3]', "vulkan"],
    [
      "centroids that take several dispatches",
      'x = blobs(40, 18, 16_501).astype("f4"); c = x[:18]',
      "vulkan",
    ],
    [
      "millions of rows that f32 cannot add up",
      "x = np.tile(np.float32([0.1, 0.1, 0.7, 9.3]), 1 << 20); c = [0.0, 10]",
      "vulkan",
    ],
  ])("%s", (_, code, backend) => {
    // With a device named, only the data can send the job to the CPU.
    expect(compared(folderWith(code), 1, "--device 0").backend).toBe(backend);
  });

  test.each(["vulkan", "cpu"])(
    "ties go to the first, empty clusters stay, and NaNs are left out, on %s",
    (backend) => {
      const folder = folderWith(
        "x = np.float32([[0, 0], [1, 0], [2, 0], [np.nan, 0], [0, -np.inf]]); c = [[0, 0], [2, 0], [2, 0], [9, 9]]",
      );
      expect(compared(folder, 9, `--backend ${backend}`)).toMatchObject({
        centroids: [
          [0.5, 0],
          [2, 0],
          [2, 0],
          [9, 9],
        ],
        counts: [2, 1, 0, 0],
        skipped: 2,
        steps: 2,
        converged: true,
      });
    },
  );

  test.each(["vulkan", "cpu"])("it stops once the labels stay the same, on %s", (backend) => {
    const folder = folderWith('x = blobs(3000, 4, 200).astype("f4"); c = x[:4]');
    expect(json(folder, command(`--init c.npy --backend ${backend}`))).toMatchObject({
      steps: 2,
      converged: true,
    });
  });

  test("-k finds the blobs, in sorted data too", () => {
    const folder = folderWith(
      "x = blobs(30_000, 12, 8).reshape(-1, 12, 8).swapaxes(0, 1).reshape(-1, 8); c = 0",
    );
    expect(json(folder, command("-k 12")).counts).toEqual(Array(12).fill(2500));
  });

  test("after the device is lost, a new one resumes to the same centroids", () => {
    const folder = folderWith('x = random.random((20_000, 2), "f4"); c = x[:3]');
    const flags = "--init c.npy --backend vulkan --gpu-mem 256KiB --out labels.npy --iters";
    expectRefusal(spillway(folder, command(`${flags} 12 --store store`), losingDeviceAt(150)), /lost/);
    expect(existsSync(join(folder, "labels.npy"))).toBe(false);
    const resumed = json(folder, command(`${flags} 12 --store store`));
    expect(resumed.resumedFromStep).toBeGreaterThan(0);
    expect(resumed.resumedFromStep).toBeLessThan(12);
    expect(resumed.centroids).toEqual(json(folder, command(`${flags} 12`)).centroids);
    python(folder, 'x = np.load("x.npy"); x[-1] = 0; np.save("x.npy", x)');
    expectRefusal(spillway(folder, command(`${flags} 20 --store store`)), /another k-means run/);
  });

  test("mistakes are named", () => {
    const folder = folderWith(
      'x = np.float32([[1, 2], [3, 1e30]]); c = [[1, 2]]; np.save("wide.npy", np.ones((2, 3))); np.savez("both.npz", x, c)',
    );
    for (const [flags, message] of [
      ["--iters 1", /--init FILE or -k N/],
      ["-k 1 --out ./x.npy", /would replace the data/],
      ["-k 1 --centroids labels.npy", /would replace --centroids/],
      ["-k 3", /there are 2/],
      ["-k 70000", /1 to 65536 clusters/],
      ["--init both.npz", /a file of its own/],
      ["--init wide.npy", /have 2 numbers each/],
      ["--init c.npy --backend vulkan", /too large to cluster in f32/],
    ])
      expectRefusal(spillway(folder, command(`--out labels.npy ${flags}`)), message);
    expect(existsSync(join(folder, "labels.npy"))).toBe(false);
  });

  test("bench workloads checks and times every side", () => {
    const { measurements, targets } = json(".", words("bench workloads --quick")).suites.workloads;
    expect(
      measurements
        .filter(({ role }) => role !== "limit")
        .map(({ role }) => role)
        .join(" "),
    ).toBe("ours ours peer ours ours peer");
    expect(targets.map(({ measured }) => measured > 0)).toEqual([true, true, true, true]);
  });
});
