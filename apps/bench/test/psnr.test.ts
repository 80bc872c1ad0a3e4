import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, mkdirSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { available, describeGpus, hasBackend, NO_DRIVER, run, sparseFolder, temporaryFolder } from "#testing";
import { expectRefusal, json, SPILLWAY, spillway } from "./spillway.ts";
import { encode, framesOf, noisyPair, savePair } from "./video.ts";

const PSNR = ["psnr", "a.y4m", "b.y4m"];
const SMALL = { width: 35, height: 19, tag: "420" };
const hasFfmpeg = available("ffmpeg", run("ffmpeg", ["-version"]).status === 0);

function ffmpeg(cwd, args) {
  const outcome = run("ffmpeg", ["-nostdin", "-y", ...args.split(" ")], { cwd });
  expect(outcome.status, outcome.stderr).toBe(0);
  return outcome;
}

/** ffmpeg prints six decimals, and rounds each frame's figure to a float first. */
function expectFfmpegsAnswer(folder, { frames, average }) {
  const { stdout, stderr } = ffmpeg(folder, "-i a.y4m -i b.y4m -lavfi psnr,metadata=print:file=- -f null -");
  const figuresIn = (text, pattern) =>
    Object.fromEntries(
      [...text.matchAll(pattern)].map(([, name, value]) => [
        name.replace("average", "all"),
        value === "inf" ? "Infinity" : expect.closeTo(Number(value), 4),
      ]),
    );
  const printed = stdout.split("frame:").slice(1);
  expect(frames).toEqual(printed.map((text) => figuresIn(text, /psnr\.psnr\.([yuv])=(\S+)/g)));
  expect(average).toEqual(figuresIn(/PSNR .*/.exec(stderr)[0], / ([yuv]|average):(\S+)/g));
}

/** A sparse file of black frames. */
function saveBlack(path, header, frameBytes, count) {
  writeFileSync(path, header);
  for (let frame = 1; frame <= count; frame++) {
    appendFileSync(path, "FRAME\n");
    truncateSync(path, header.length + frame * (6 + frameBytes));
  }
}

await describeGpus((suite) => {
  const backend = ["--backend", suite.options.backend];

  describe.runIf(hasFfmpeg)("psnr agrees with ffmpeg", () => {
    test.each(["yuv420p", "yuv422p10le"])(
      "on its own %s files, with frames larger than the budget",
      (pixels) => {
        const folder = temporaryFolder();
        ffmpeg(folder, `-f lavfi -i testsrc2=s=1280x720:d=0.2 -pix_fmt ${pixels} -strict -1 a.y4m`);
        ffmpeg(folder, "-i a.y4m -vf gblur -strict -1 b.y4m");
        const result = json(folder, [...PSNR, ...backend, "--gpu-mem", "256KiB"]);
        expect(result.frames).toHaveLength(5);
        expect(result.peakGpuBytes).toBeLessThanOrEqual(256 << 10);
        expectFfmpegsAnswer(folder, result);
      },
    );
  });

  test("black against white at 8K and 10 bits is exactly 0 dB", () => {
    const folder = temporaryFolder();
    const [header, samples] = ["YUV4MPEG2 W7680 H4320 C420p10\n", 7680 * 4320 * 1.5];
    saveBlack(join(folder, "a.y4m"), header, 2 * samples, 1);
    writeFileSync(join(folder, "b.y4m"), `${header}FRAME\n`);
    appendFileSync(join(folder, "b.y4m"), new Uint16Array(samples).fill(1023));
    const result = json(folder, [...PSNR, ...backend]);
    expect(result).toMatchObject({
      frames: [{ y: 0, u: 0, v: 0 }],
      backend: suite.options.backend,
      device: expect.stringContaining(suite.gpu.info.name),
      seconds: expect.any(Number),
    });
    expect(result.peakGpuBytes).toBeGreaterThan(0);
    expect(result.peakGpuBytes).toBeLessThanOrEqual(64 << 20);
  });

  test("Ctrl-C on a terminal stops it, after a progress bar", async () => {
    const folder = temporaryFolder();
    saveBlack(join(folder, "a.y4m"), "YUV4MPEG2 W16384 H16384 Cmono\n", 2 ** 28, 256);
    const terminal = "data:text/javascript,process.stderr.isTTY=true";
    const args = ["--import", terminal, SPILLWAY, "psnr", "a.y4m", "a.y4m", ...backend];
    const child = spawn(process.execPath, args, { cwd: folder });
    let stderr = "";
    child.stderr.on("data", (text) => {
      stderr += text;
      if (/psnr [░█]+ \d+%/.test(stderr) && !child.killed) child.kill("SIGINT");
    });
    expect((await once(child, "close"))[0], stderr).toBe(130);
    expect(stderr).toMatch(/spillway: Stopped by SIGINT\.\n$/);
  });
}, "one");

describe.runIf(await hasBackend("vulkan"))("psnr", () => {
  test
    .runIf(hasFfmpeg)
    .each([
      ...[undefined, "420", "420jpeg", "420mpeg2", "420paldv", "422", "444", "411", "mono"],
      ...["420p10", "422p10", "444p10", "mono10", "420p12", "mono16"],
    ])("agrees with ffmpeg on C%s, at an odd size, with FRAME parameters and an identical frame", (tag) => {
    const folder = temporaryFolder();
    const format = { width: 131, height: 77, tag };
    const [a, b] = noisyPair(format, 4);
    b[2] = a[2];
    savePair(folder, format, [a, b], { ...format, frameLine: (i) => `FRAME XINDEX=${10 ** i}` });
    const result = json(folder, PSNR);
    expect(result.frames.map(({ y }) => y === "Infinity")).toEqual([false, false, true, false]);
    expectFfmpegsAnswer(folder, result);
  });

  test("prints a row for each frame, then the average", () => {
    const folder = temporaryFolder();
    const pair = [0, 1].map((side) =>
      framesOf(SMALL, 2, (frame, plane) => side * frame * [255, 51, 0][plane]),
    );
    savePair(folder, SMALL, pair);
    expect(spillway(folder, PSNR).stdout).toMatch(
      /^frame +y +u +v\n1( +Infinity){3}\n2 +0\.0000 +13\.9794 +Infinity\naverage +3\.0103 +16\.9897 +Infinity .*\nvideo +35x19, 8-bit 4:2:0\n/,
    );
  });

  test("gives one result however the same samples were saved", () => {
    const folder = temporaryFolder();
    const format = { ...SMALL, tag: "422p10" };
    const pair = noisyPair(format, 3);
    savePair(folder, format, pair);
    const { frames } = json(folder, PSNR);
    savePair(folder, format, pair, {
      ...SMALL,
      tag: undefined,
      extra: "  XYSCSS=422P10 XCOLORRANGE=LIMITED ",
    });
    appendFileSync(join(folder, "b.y4m"), "\n");
    expect(json(folder, PSNR).frames).toEqual(frames);
  });

  test("reads frames that lie past 4 GiB", () => {
    const folder = sparseFolder();
    for (const name of ["a.y4m", "b.y4m"])
      saveBlack(join(folder, name), "YUV4MPEG2 W65536 H32769 Cmono\n", 2 ** 31 + 2 ** 16, 2);
    const path = join(folder, "b.y4m");
    truncateSync(path, 30 + 2 * (6 + 2 ** 31 + 2 ** 16) - 1);
    appendFileSync(path, Uint8Array.of(255));
    expect(json(folder, PSNR).frames).toEqual([
      { y: "Infinity" },
      { y: expect.closeTo(10 * Math.log10(2 ** 31 + 2 ** 16), 9) },
    ]);
  });
});

// With no driver to open, each refusal shows that it comes before any work on the GPU.
describe("psnr names what is wrong with", () => {
  const video = (format, count = 3) =>
    encode(
      format,
      framesOf(format, count, () => 7),
    );
  const good = video({ ...SMALL, extra: " XCOLORRANGE=LIMITED" });
  const headerBytes = good.indexOf("\n") + 1;

  test.each([
    ["an empty file", "", /b\.y4m is empty/],
    ["another kind of file", "\0\0\0 ftypisom", /b\.y4m is not a y4m file.*ffmpeg -i/],
    ["half a header", good.subarray(0, 15), /b\.y4m is truncated: it ends inside its header/],
    ["an endless header", `YUV4MPEG2 ${"X".repeat(1 << 20)}`, /its header is longer than 4096 bytes/],
    ["a header alone", good.subarray(0, headerBytes), /b\.y4m has no frames/],
    ["half a FRAME line", good.subarray(0, headerBytes + 3), /ends inside the FRAME line of frame 1/],
    ["a missing last byte", good.subarray(0, -1), /truncated: frame 3 has 1024 of the 1025 bytes/],
    ["bytes after the end", Buffer.concat([good, Buffer.from("junk")]), /frame 4 should start with FRAME/],
    ["two videos in a file", Buffer.concat([good, good]), /frame 4 should start with FRAME/],
    ["a header that lies", good.toString().replace("W35", "W34"), /not 34x19 8-bit 4:2:0 .* frame 2/],
    ["no height", "YUV4MPEG2 W4\nFRAME\n", /b\.y4m has no height/],
    ...["0", "-4", "4.5", "1e3", "65537", "9".repeat(400)].map((width) => [
      `a width of ${width.slice(0, 9)}`,
      `YUV4MPEG2 W${width} H4\nFRAME\n`,
      /gives its width as ".{1,24}"\. It must be from 1 to 65536/,
    ]),
    ["a vast frame", "YUV4MPEG2 W65536 H65536 C444p16\nFRAME\nabc", /frame 1 has 3 of the 25769803776 bytes/],
    ["an alpha plane", "YUV4MPEG2 W4 H4 C444alpha\nFRAME\n", /colour format "444alpha"/],
    [
      "another size",
      video({ ...SMALL, width: 19, height: 35 }),
      /size: a\.y4m is 35x19, and b\.y4m is 19x35/,
    ],
    ["other chroma", video({ ...SMALL, tag: "444" }), /format: .* 8-bit 4:2:0, .* 8-bit 4:4:4/],
    ["another depth", video({ ...SMALL, tag: "420p10" }), /format: .* 8-bit 4:2:0, .* 10-bit 4:2:0/],
    ["another range", video({ ...SMALL, extra: " XCOLORRANGE=FULL" }), /limited range, .* full range/],
    ["fewer frames", video(SMALL, 1), /frame count: a\.y4m is 3 frames long, and b\.y4m is 1 frame/],
  ])("%s", (_, contents, message) => {
    const folder = temporaryFolder();
    writeFileSync(join(folder, "a.y4m"), good);
    writeFileSync(join(folder, "b.y4m"), contents);
    expectRefusal(spillway(folder, PSNR, NO_DRIVER), message);
  });

  test("a missing file, a folder, a pipe and the CPU backend", () => {
    const folder = temporaryFolder();
    writeFileSync(join(folder, "a.y4m"), good);
    mkdirSync(join(folder, "folder"));
    run("mkfifo", ["pipe"], { cwd: folder });
    const against = (...args) => spillway(folder, ["psnr", "a.y4m", ...args], NO_DRIVER);
    expectRefusal(against("b.y4m"), /no such file.*b\.y4m/);
    expectRefusal(against("folder"), /folder is a folder/);
    expectRefusal(against("pipe"), /pipe is a pipe or a device\. Save/);
    expectRefusal(against("a.y4m", "--backend", "cpu"), /psnr runs WGSL/);
  });
});
