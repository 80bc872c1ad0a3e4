// The code samples of the manual. docs/development.md has the conventions.
import { globSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { python, temporaryFolder } from "#testing";
import { ROOT } from "../../src/workspace.ts";

export const PAGES = globSync(["README.md", "docs/*.md", "{packages,apps}/*/README.md"], {
  cwd: ROOT,
}).sort();

/** Every fenced block of a page. `needs` is "node", "browser" or "s3"; a block with a `file` is a module for the others. */
export function blocksOf(page) {
  const text = readFileSync(join(ROOT, page), "utf8");
  return [...text.matchAll(/^( *)```(.*)\n([\s\S]*?)^\1```$/gm)].map(({ 2: info, 3: code, index }) => {
    const [language, ...words] = info.split(" ");
    const file = words.find((word) => word.startsWith("file="))?.slice(5);
    const needs = words.filter((word) => !word.startsWith("file=")).join(" ") || "node";
    return { page, line: text.slice(0, index).split("\n").length, language, needs, file, code };
  });
}

export const SAMPLES = PAGES.flatMap(blocksOf).filter(({ language }) => language === "ts");

/** Writes a sample as sample.ts, beside its page's modules. */
export function writeSample(folder, { page, code }, compile = (source) => source) {
  for (const module of SAMPLES.filter((other) => other.page === page && other.file))
    writeFileSync(join(folder, module.file), compile(module.code));
  writeFileSync(join(folder, "sample.ts"), compile(code));
}

/** Makes the files that a page's samples read. */
export function writeInputs(folder, page) {
  const scripts = [...readFileSync(join(ROOT, page), "utf8").matchAll(/<!-- inputs\n(.*?)-->/gs)];
  python(folder, [`np.save("big", np.ones((300, 4), "f4"))`, ...scripts.map((match) => match[1])].join("\n"));
}

/** An empty project that can import the workspace's packages and their dependencies. */
export function sampleProject() {
  const folder = temporaryFolder();
  symlinkSync(join(ROOT, "node_modules"), join(folder, "node_modules"));
  writeFileSync(join(folder, "package.json"), JSON.stringify({ type: "module" }));
  return folder;
}

/** The samples that are whole programs, and need that to run. */
export const programsFor = (needs) => SAMPLES.filter((sample) => sample.needs === needs && !sample.file);
