import { globSync } from "node:fs";
import { expect, test } from "vitest";
import { available, run } from "#testing";
import { ROOT } from "../../src/workspace.ts";

test.runIf(available("actionlint", run("actionlint", ["-version"]).status === 0))(
  "the workflows pass actionlint",
  () => {
    const workflows = globSync(".github/workflows/*.yml", { cwd: ROOT });
    expect(workflows).not.toEqual([]);
    expect(run("actionlint", workflows, { cwd: ROOT })).toMatchObject({ status: 0, stdout: "" });
  },
);
