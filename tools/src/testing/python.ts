import { execFile } from "node:child_process";
import { promisify } from "node:util";

/** Runs Python, with numpy as `np`, and returns what it printed. */
export async function evaluatePython(code: string): Promise<string> {
  const args = ["-W", "ignore", "-c", `import json, numpy as np\n${code}`];
  return (await promisify(execFile)("python3", args, { maxBuffer: Infinity })).stdout;
}
