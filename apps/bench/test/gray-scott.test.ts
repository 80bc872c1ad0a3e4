import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { openStore } from "@spillway/page-store/node";
import { PNG } from "pngjs";
import { describe, expect, onTestFinished, test } from "vitest";
import { available, hasBackend, hasNumpy, python, temporaryFolder } from "#testing";
import { foundMinio, startMinio } from "../../../tools/src/minio.ts";
import { colourOf } from "../src/gray-scott/colours.ts";
import { expectRefusal, json, spillway } from "./spillway.ts";
import { losingDeviceAt, start, words } from "./workloads.ts";

const command = (text) => words(`gray-scott ${text}`);
const same = (folder, a, b) => readFileSync(join(folder, a)).equals(readFileSync(join(folder, b)));

async function stepIn(location, shard, options) {
  await using store = await openStore(location, { ...options, readOnly: true }).catch((error) => {
    if (error.code !== "NOT_FOUND") throw error;
  });
  return store?.meta[`gray-scott/${shard}`]?.step ?? 0;
}

describe.runIf((await hasBackend("vulkan")) && (await hasBackend("webgpu")) && hasNumpy())(
  "gray-scott",
  () => {
    test.each([
      [1, 3, "--backend vulkan"],
      [301, 203, "--backend webgpu --gpu-mem 256KiB"],
    ])("%i by %i matches numpy, with %s", (height, width, flags) => {
      const folder = temporaryFolder();
      python(
        folder,
        `np.save("s.npy", np.asfortranarray(np.random.default_rng(1).random((2, ${height}, ${width}), "f4") / 2))`,
      );
      const result = json(folder, command(`--init s.npy --steps 37 --out o.npy --png o.png ${flags}`));
      expect(result).toMatchObject({ shape: [2, height, width], resumedFromStep: 0 });
      const printed = python(
        folder,
        `u, v = np.load("s.npy").astype("f8")
laplacian = lambda a: sum(np.roll(a, by, axis) for by in (1, -1) for axis in (0, 1)) - 4 * a
for _ in range(37):
    u, v = u + 0.16 * laplacian(u) - u * v * v + 0.035 * (1 - u), v + 0.08 * laplacian(v) + u * v * v - 0.1 * v
print(json.dumps([abs(np.load("o.npy") - [u, v]).max(), v[-1, -2]]))`,
      );
      const [error, v] = JSON.parse(printed);
      expect(error).toBeLessThan(2e-6);
      const picture = PNG.sync.read(readFileSync(join(folder, "o.png")));
      expect([picture.height, picture.width]).toEqual([height, width]);
      for (const [i, level] of colourOf(v).entries())
        expect(Math.abs(picture.data.at(i - 8) - level)).toBeLessThan(3);
    });

    test("kills, a lost device, the budget and the interval change no byte", async () => {
      const folder = temporaryFolder();
      const store = join(folder, "store");
      const run = "--size 150x130 --backend vulkan --store store --out o.npy";
      let step = 0;
      for (const flags of ["--checkpoint-every 7 --gpu-mem 256KiB", "--checkpoint-every 1"]) {
        await start(folder, command(`${run} --steps 1000000 ${flags}`)).killWhen(
          async () => (await stepIn(store, 0)) > step + 10,
        );
        step = await stepIn(store, 0);
      }
      expectRefusal(
        spillway(
          folder,
          command(`${run} --steps 1000000 --checkpoint-every 13 --gpu-mem 512KiB`),
          losingDeviceAt(60),
        ),
        /lost/,
      );
      expect(readdirSync(folder)).toEqual(["store"]);
      const saved = await stepIn(store, 0);
      expect(saved).toBeGreaterThan(step);

      const steps = saved + 1000;
      expect(json(folder, command(`${run} --steps ${steps}`)).resumedFromStep).toBe(saved);
      json(folder, command(`--size 150x130 --backend vulkan --steps ${steps} --out whole.npy`));
      expect(same(folder, "o.npy", "whole.npy")).toBe(true);
      expect(Number(python(folder, 'print((np.load("o.npy")[1] > 0.2).mean())'))).toBeGreaterThan(0.02);
    });

    test("another run's store is refused, and left as it was", () => {
      const folder = temporaryFolder();
      python(
        folder,
        's = np.full((2, 9, 8), 0.25, "f4"); np.save("a.npy", s); s[1, 8, 7] = 0; np.save("b.npy", s)',
      );
      const run = (flags) => spillway(folder, command(`--store store --out o.npy ${flags}`));
      expect(run("--init a.npy --steps 5").status).toBe(0);
      expectRefusal(run("--init b.npy --steps 9"), /another Gray-Scott run, from another start/);
      expectRefusal(run("--size 8 --steps 9"), /another Gray-Scott run, of 9 by 8/);
      expectRefusal(run("--init a.npy --steps 4"), /already at step 5/);
      expect(
        json(folder, command("--store store --init a.npy --steps 5 --out again.npy")).resumedFromStep,
      ).toBe(5);
      expect(same(folder, "o.npy", "again.npy")).toBe(true);
    });

    test("mistakes are named", () => {
      const folder = temporaryFolder();
      python(folder, 'np.save("s.npy", np.zeros((2, 4, 4)))');
      for (const [flags, message] of [
        ["--init s.npy", /f32 of shape \(2, H, W\).*not f64/],
        ["--size 8 --png o.npy", /would replace --out/],
        ["--size 8 --png .", /is a folder/],
        ["--size 8 --checkpoint-every 2", /needs --store/],
        ["--size 8 --store store --shard 0/2", /s3:\/\//],
        ["--size 8 --shard 2/2", /from 0 to N - 1/],
        ["--size 4096 --gpu-mem 256KiB", /--gpu-mem/],
      ])
        expectRefusal(spillway(folder, command(`--steps 1 --out o.npy ${flags}`)), message);
      expect(readdirSync(folder)).toEqual(["s.npy"]);
    });

    test.runIf(available("MinIO", foundMinio()))(
      "shards give one process's bytes, though one is killed",
      async () => {
        const minio = await startMinio();
        onTestFinished(() => minio.stop());
        const [folder, location] = [temporaryFolder(), `${await minio.createBucket()}/run`];
        // Halos of 3 rows, so that 70 steps go round the ring of slots.
        python(folder, 'np.save("s.npy", np.random.default_rng(2).random((2, 11, 37), "f4") / 2)');
        const run = "--init s.npy --backend vulkan --steps 70";
        const shard = (index, flags) =>
          start(
            folder,
            command(`${run} --store ${location} --shard ${index}/3 --out ${index}.npy ${flags}`),
            minio.env,
          );
        const others = [shard(0, "--checkpoint-every 20"), shard(2, "--gpu-mem 256KiB")];
        await shard(1, "--checkpoint-every 10").killWhen(
          async () => (await stepIn(location, 1, { client: minio.config })) > 0,
        );
        const [again] = await Promise.all(
          [shard(1, "--checkpoint-every 25"), ...others].map(({ result }) => result()),
        );
        expect(again.resumedFromStep).toBeGreaterThan(0);
        json(folder, command(`${run} --out whole.npy`));
        expect(same(folder, "0.npy", "whole.npy")).toBe(true);
        expect(readdirSync(folder).sort()).toEqual(["0.npy", "s.npy", "whole.npy"]);
        expectRefusal(
          spillway(folder, command(`${run} --store ${location} --shard 0/2`), minio.env),
          /in 3 shard/,
        );

        // Shard 1 checkpoints step 71, and then waits for halos that never come.
        await shard(1, "--steps 80 --checkpoint-every 71").killWhen(
          async () => (await stepIn(location, 1, { client: minio.config })) >= 71,
        );
        await expect(shard(0, "").result()).rejects.toThrow(/already past this step/);
      },
    );
  },
);
