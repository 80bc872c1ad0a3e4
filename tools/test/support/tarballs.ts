import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect } from "vitest";
import { run } from "#testing";
import { ROOT, tarballName } from "../../src/workspace.ts";

/** Packs everything before a file's tests. The function returned gives the path of a package's tarball. */
export function useTarballs() {
  let folder: string;
  beforeAll(() => {
    folder = mkdtempSync(join(tmpdir(), "spillway-test-"));
    const { status, stderr } = run(join(ROOT, "run"), ["pack", "the tarballs"], { cwd: folder });
    expect(status, stderr).toBe(0);
  });
  afterAll(() => rmSync(folder, { recursive: true }));
  return (manifest) => join(folder, "the tarballs", tarballName(manifest));
}
