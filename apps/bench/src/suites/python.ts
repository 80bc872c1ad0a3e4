import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { CommandError, MissingTool } from "../output.ts";

const SERVE = `
import json, sys
print("ready", flush=True)
for line in sys.stdin:
    print(json.dumps(eval(line), default=lambda _: None), flush=True)`;

export interface Python extends Disposable {
  /** Evaluates an expression over the program's names, and gives its value by way of JSON. */
  run<Value = number>(expression: string): Promise<Value>;
}

/** Keeps a Python program running, so that a peer's start-up is not timed. `needs` is said if it cannot start. */
export async function startPython(program: string, needs: string, cwd?: string): Promise<Python> {
  const child = spawn("python3", ["-W", "ignore", "-c", program + SERVE], { cwd });
  let errors = "";
  child.stderr.on("data", (text) => {
    errors += text;
  });
  // Either shows as the end of its output.
  child.on("error", () => {});
  child.stdin.on("error", () => {});
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  if ((await lines.next()).done) throw new MissingTool(needs);
  return {
    async run(expression) {
      child.stdin.write(`${expression}\n`);
      const { done, value } = await lines.next();
      if (done) throw new CommandError(`Python failed on ${expression}:\n${errors}`);
      return JSON.parse(value);
    },
    // At the end of its input it exits by itself, and so ends any processes of its own.
    [Symbol.dispose]: () => void child.stdin.end(),
  };
}
