import { join } from "node:path";
import { chromium } from "playwright";
import { describe, expect, onTestFinished, test } from "vitest";
import { hasNumpy, python, temporaryFolder } from "#testing";
import { fields, histogram, launchOptions, pixels, settled, usePlayground } from "./page.ts";

/** Runs Python in a new folder, and gives a function that chooses one of its files in the page. */
function prepare(page, code) {
  const folder = temporaryFolder();
  const printed = python(folder, `rng = np.random.default_rng(1)\n${code}`);
  const choose = async (name) => {
    await page.setInputFiles("#file", join(folder, name));
    return settled(page);
  };
  return { folder, printed, choose };
}

describe.runIf(launchOptions && hasNumpy())("the playground", () => {
  const playground = usePlayground();

  test("serves on loopback, and makes a sample three times its budget", async () => {
    expect(new URL(playground.url).hostname).toBe("127.0.0.1");
    const page = await playground.open();
    await page.selectOption("#sample-width", "12 MiB");
    await page.selectOption("#budget", "4 MiB");
    await page.click("#sample");
    expect(await settled(page)).toBe("Done");
    expect(await page.textContent("#layout")).toBe("f32 [1536 × 2048] · 12 MiB");
    expect((await histogram(page)).reduce((a, b) => a + b)).toBe(1536 * 2048);
    expect(new Set((await pixels(page, "picture")).levels).size).toBeGreaterThan(100);
    const resident = await page.locator("#page-maps [data-state=resident]").count();
    expect(resident).toBeGreaterThan(0);
    expect(resident).toBeLessThanOrEqual((await page.locator("#page-maps i").count()) / 3);
    expect(await page.textContent("#memory-detail")).toMatch(/^peak ([1-3](\.\d+)?|4) MiB of 4 MiB$/);
  });

  test("gives numpy's statistics and histogram, on the GPU and for what the GPU cannot do", async () => {
    const page = await playground.open();
    const { printed, choose } = prepare(
      page,
      `floats = np.append(rng.integers(0, 64, 9999) + 0.5, [0, 64, np.nan])
arrays = {"f4": floats.astype("f4"), "f2": floats.astype("f2"), "f8": floats * 1e100,
  "infinite": np.append(floats, [np.inf]).astype("f4"), "constant": np.full(7, 2.5, "f4"),
  "i1": rng.integers(-128, 128, 10001).astype("i1"), "bool": rng.random(999) < 0.2,
  "u4": (2**32 - 1 - rng.integers(0, 640, 10001)).astype("u4"), "i8": 2**60 + rng.integers(0, 5, 99)}
expected = {}
for name, a in arrays.items():
  np.save(name, a)
  if a.dtype.kind == "f": counts = np.histogram(a[np.isfinite(a)].astype("f8"), 1 if name == "constant" else 64)[0]
  else: offsets = a.astype("i8") - int(a.min()); counts = np.bincount(offsets // (int(offsets.max()) // 64 + 1))
  expected[name] = [counts.tolist(), str(np.nanmean(a.astype("f8"))).replace("inf", "Infinity"), a.size]
print(json.dumps(expected))`,
    );
    for (const [name, [counts, mean, count]] of Object.entries(JSON.parse(printed))) {
      expect(await choose(`${name}.npy`), await page.textContent("#error")).toBe("Done");
      expect(await histogram(page), name).toEqual(counts);
      const { Count, Mean } = await fields(page, "statistics");
      expect([Count, Mean === Number(mean) ? 1 : Mean / mean], name).toEqual([count, expect.closeTo(1, 4)]);
    }
  });

  test("draws a matrix the same in either order, and saves an expression that numpy reads back", async () => {
    const page = await playground.open("", () => {
      // A headless browser cannot show the dialog, so this gives what it would: a handle to a file.
      globalThis.showSaveFilePicker = async () =>
        (await navigator.storage.getDirectory()).getFileHandle("picked.npy", { create: true });
    });
    const { folder, choose } = prepare(
      page,
      `a = np.arange(15, dtype="f4").reshape(3, 5); a[1, 0] = np.nan; np.save("c", a); np.save("f", np.asfortranarray(a))`,
    );
    await choose("c.npy");
    const drawn = await pixels(page, "picture");
    expect([drawn.width, drawn.height, drawn.levels.indexOf(null)]).toEqual([5, 3, 5]);
    const levels = drawn.levels.filter(Boolean);
    expect(levels).toEqual([...new Set(levels)].sort((a, b) => a - b));
    await choose("f.npy");
    expect(await pixels(page, "picture")).toEqual(drawn);

    await page.fill("#expression", "x * nonsense");
    await page.click("#apply");
    expect(await settled(page)).toBe("Failed");
    expect(await page.textContent("#error")).toContain("nonsense");

    for (const [button, factor] of Object.entries({ "#apply": 2, "#apply-to-file": 3 })) {
      await page.fill("#expression", `x * ${factor}.0`);
      await page.click(button);
      await page.locator("#statistics dd", { hasText: new RegExp(`^${14 * factor}$`) }).waitFor();
      expect([await settled(page), await page.isVisible("#error")]).toEqual(["Done", false]);
      const [download] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
      await download.saveAs(join(folder, download.suggestedFilename()));
      const same = `print(np.array_equal(np.load("f-result.npy"), np.load("c.npy") * ${factor}, equal_nan=True))`;
      expect(python(folder, same)).toBe("True\n");
    }
    await page.click("#back");
    await settled(page);
    expect((await fields(page, "statistics")).Maximum).toBe(14);
  });

  test("offers a file's arrays, keeps their names as text, and explains a file that it cannot read", async () => {
    const page = await playground.open();
    const name = "<img src=x onerror=alert(1)>";
    const { choose } = prepare(
      page,
      `np.savez("${name}", **{"<b>0": np.array(["text"]), "<b>1": np.ones(3, "f4"), "<b>2  b": np.full(4, 2, "u1")})
np.arange(100, dtype="i2").tofile("${name}.bin")`,
    );
    expect(await choose(`${name}.npz`)).toBe("Done");
    expect(await page.textContent("#name")).toBe(`${name}.npz › <b>1`);
    await page.selectOption("#arrays", { index: 2 });
    await settled(page);
    expect(await fields(page, "statistics")).toMatchObject({ Count: 4, Mean: 2 });
    expect(await page.locator("main img, main b").count()).toBe(0);

    expect(await choose(`${name}.bin`)).toBe("Failed");
    expect(await page.textContent("#error")).toContain(name);
    expect([await page.locator("main img").count(), await page.isVisible("#arrays")]).toEqual([0, false]);
    await page.selectOption("#raw", "i16");
    await settled(page);
    expect(await fields(page, "statistics")).toMatchObject({ Count: 100, Maximum: 99 });
  });

  test("takes arrays with nothing to count, and says when a file has changed since it was chosen", async () => {
    const page = await playground.open();
    const { folder, choose } = prepare(
      page,
      `np.save("0", np.zeros((0, 3), "i2")); np.save("1", np.float32("inf")); np.save("4", np.full((2, 2), np.nan, "f4"))`,
    );
    for (const Count of [0, 1, 4]) {
      expect(await choose(`${Count}.npy`), await page.textContent("#error")).toBe("Done");
      expect([await fields(page, "statistics"), await histogram(page)]).toMatchObject([{ Count }, []]);
    }
    python(folder, `import os; np.save("4", np.ones((2, 2), "f4")); os.utime("4.npy", (1e9, 1e9))`);
    await page.selectOption("#budget", "4 MiB");
    expect(await settled(page)).toBe("Failed");
    expect(await page.textContent("#error")).toMatch(/4\.npy.*changed/);
  });

  test("with no GPU, shows a file from the CPU and explains what it cannot do", async () => {
    const args = ["--disable-gpu", "--disable-software-rasterizer", "--disable-background-networking"];
    const browser = await chromium.launch({ ...launchOptions, args });
    onTestFinished(() => browser.close());
    const page = await playground.open("", undefined, browser);
    const { choose } = prepare(page, `np.save("a", np.array([0, 2, 2], "u1"))`);
    expect(await choose("a.npy")).toBe("Done");
    expect(await histogram(page)).toEqual([1, 0, 2]);
    await page.click("#apply");
    expect(await settled(page)).toBe("Failed");
    expect(await page.textContent("#error")).toMatch(/^No GPU is available/);
  });

  test("shows progress through a 12 GiB file, stops on cancel, and then takes a dropped one", async () => {
    const page = await playground.open();
    const { folder } = prepare(page, `np.lib.format.open_memmap("huge.npy", "w+", "f4", (3 * 2**30,))`);
    await page.selectOption("#budget", "16 MiB");
    await page.setInputFiles("#file", join(folder, "huge.npy"));
    await page.waitForFunction(() => document.querySelector("#progress").value > 64 / 12288);
    await page.click("#cancel");
    expect(await settled(page)).toBe("Stopped");
    expect(await page.textContent("#done")).toMatch(/ of 12 GiB$/);
    expect(await page.textContent("#rate")).toMatch(/^[1-9].* [kMG]B\/s$/);
    expect([await page.isVisible("#error"), (await fields(page, "statistics")).Count]).toEqual([
      false,
      Number.NaN,
    ]);

    const bytes = python(
      folder,
      `np.save("small", np.arange(5, dtype="u1")); print(list(open("small.npy", "rb").read()))`,
    );
    const dataTransfer = await page.evaluateHandle((bytes) => {
      const dropped = new DataTransfer();
      dropped.items.add(new File([Uint8Array.from(bytes)], "small.npy"));
      return dropped;
    }, JSON.parse(bytes));
    await page.dispatchEvent("main", "drop", { dataTransfer });
    expect(await settled(page)).toBe("Done");
    expect(await fields(page, "statistics")).toMatchObject({ Count: 5, Mean: 2 });
  });

  test("runs Gray-Scott on a grid larger than its budget, and carries on after a reload", async () => {
    const page = await playground.open("#gray-scott");
    const state = () => fields(page, "simulation");
    const reaches = (name, least) =>
      expect.poll(async () => (await state())[name], { timeout: 90_000 }).toBeGreaterThanOrEqual(least);
    expect(await settled(page)).toBe("Done");
    const seeded = await pixels(page, "field");
    await page.click("#run");
    await reaches("Checkpoint", 1);
    const { Checkpoint } = await state();
    expect(await page.textContent("#memory-detail")).toMatch(/^peak ([\d,.]+ KiB|1 MiB) of 1 MiB$/);
    expect(await page.locator("#page-maps [data-state=resident]").count()).toBeGreaterThan(0);

    await page.reload();
    await reaches("Resumed from", Checkpoint);
    await reaches("Step", (await state())["Resumed from"] + 1);
    await page.getByRole("button", { name: "Pause" }).click();
    expect(await settled(page)).toBe("Stopped");
    const { Step, Grid } = await state();
    const paused = await pixels(page, "field");
    expect(Grid).toBe(2);
    expect(paused).not.toEqual(seeded);

    await page.reload();
    await settled(page);
    expect(await state()).toMatchObject({ Step, "Resumed from": Step });
    expect(await pixels(page, "field")).toEqual(paused);
    await page.click("#reset");
    await settled(page);
    expect([(await state()).Step, await pixels(page, "field")]).toEqual([0, seeded]);
  });
});
