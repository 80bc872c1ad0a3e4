import { cpSync, mkdirSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { run, temporaryFolder } from "#testing";

const root = resolve(import.meta.dirname, "../../..");

test("exec keeps the folder, the arguments, the status and the user's own drivers, and builds nothing", () => {
  const cwd = temporaryFolder();
  const script = 'echo "$PWD|$0|$VK_DRIVER_FILES|$VK_ADD_DRIVER_FILES"; exit 7';
  const env = { VK_ADD_DRIVER_FILES: "/my/card.json", VK_DRIVER_FILES: undefined };
  const { status, stdout, stderr } = run(join(root, "run"), ["exec", "sh", "-c", script, "a b"], {
    cwd,
    env,
  });
  expect(stdout).toContain(`${cwd}|a b||/my/card.json:`);
  expect(stderr).not.toContain("turbo");
  expect(status).toBe(7);
});

test("the help lists the script's own commands and then the program's", () => {
  expect(run(join(root, "run"), ["--help"]).stdout).toMatch(/^\.\/run test .*\.\/run pack .*\n {2}stats /s);
});

test("a script in the checkout can import the packages", () => {
  const code = 'console.log(typeof (await import("@spillway/paged-vector/gpu")).gpuVector)';
  expect(run("./run", ["exec", "node", "--input-type=module", "--eval", code], { cwd: root }).stdout).toBe(
    "function\n",
  );
});

test("with no conda and no Node, it prints the command that installs what is missing", () => {
  const checkout = join(temporaryFolder(), "a checkout");
  for (const file of ["run", "tools/toolchain.sh", "tools/toolchain.txt"])
    cpSync(join(root, file), join(checkout, file));
  mkdirSync(join(checkout, "bin"));
  for (const tool of ["bash", "cat", "dirname", "find", "grep", "mkdir", "mv", "rm", "touch"]) {
    symlinkSync(run("sh", ["-c", `command -v ${tool}`]).stdout.trim(), join(checkout, "bin", tool));
  }
  const { status, stderr } = run(join(checkout, "run"), ["demo"], { env: { PATH: join(checkout, "bin") } });
  expect(stderr).toMatch(
    /micromamba create .*--prefix \S*a\\ checkout\/\.toolchain\/env .*conda-forge nodejs=24 cxx-compiler/,
  );
  expect(stderr).toContain("Nothing can run without Node 22.18");
  expect(status).toBe(1);
});
