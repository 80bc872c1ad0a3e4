import { describe, expect, test } from "vitest";
import { available, hasBackend, hasNumpy, run } from "#testing";
import { foundMinio, startMinio } from "../src/minio.ts";
import {
  blocksOf,
  PAGES,
  programsFor,
  SAMPLES,
  sampleProject,
  writeInputs,
  writeSample,
} from "./support/samples.ts";

test("no sample is written so that the tests pass over it", () => {
  const places = (blocks) => blocks.map(({ page, line }) => `${page}:${line}`);
  const untested = PAGES.flatMap(blocksOf).filter(({ language }) =>
    /^([cm]?js|jsx|tsx|javascript|typescript|)$/.test(language),
  );
  expect(places(untested), "Mark these ts, or text").toEqual([]);
  expect(places(SAMPLES.filter(({ needs }) => !["node", "browser", "s3"].includes(needs)))).toEqual([]);
  expect(programsFor("node").map(({ page }) => page)).toContain("README.md");
});

function expectToRun(sample, env) {
  const cwd = sampleProject();
  writeInputs(cwd, sample.page);
  writeSample(cwd, sample);
  const { status, stderr } = run(process.execPath, ["sample.ts"], { cwd, env });
  expect(status, stderr).toBe(0);
}

// The samples have `using`, which Node parses from version 24.
const parsesUsing = Number.parseInt(process.versions.node, 10) >= 24;

describe.runIf(parsesUsing && hasNumpy() && (await hasBackend("vulkan")))("the sample", () => {
  test.each(programsFor("node"))("at $page:$line runs", (sample) => expectToRun(sample));

  test.runIf(available("MinIO", foundMinio())).each(programsFor("s3"))(
    "at $page:$line runs on S3",
    async (sample) => {
      await using minio = await startMinio();
      await minio.createBucket("my-bucket");
      expectToRun(sample, minio.env);
    },
  );
});
