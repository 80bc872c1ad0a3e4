import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../src/workspace.ts";

const read = (file) => readFileSync(join(ROOT, file), "utf8");
const codesIn = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);

test("docs/errors.md lists each class's codes, and no others", () => {
  const declared = globSync("{packages,apps}/*/src/**/*.ts", { cwd: ROOT })
    .flatMap((file) => [
      ...read(file)
        .replace(/\/\*.*?\*\//gs, "")
        .matchAll(/\btype (\w+Error)Code =(.*?);/gs),
    ])
    .flatMap(([, name, union]) => codesIn(union, /"(\w+)"/g).map((code) => `${name} ${code}`));
  const listed = read("docs/errors.md")
    .split("\n## ")
    .flatMap((section) =>
      codesIn(section, /^\| `(\w+)`/gm).map((code) => `${section.split("\n")[0]} ${code}`),
    );
  expect(declared).toContain("ArrayError NOT_FOUND");
  expect(listed.sort()).toEqual(declared.sort());
});
