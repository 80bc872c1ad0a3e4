import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as delay } from "node:timers/promises";
import { onTestFinished } from "vitest";
import { poseAs, TEST_LAYER } from "../../../tools/src/layer/environment.ts";
import { PROFILES } from "../../../tools/src/layer/tables.ts";
import { SPILLWAY } from "./spillway.ts";

export const words = (text) => text.trim().split(" ");

/** Without validation, which can block a thread whose wait ends just as the device is lost. */
export const losingDeviceAt = (submit) => ({
  ...poseAs(PROFILES[0]),
  VK_INSTANCE_LAYERS: TEST_LAYER,
  SPILLWAY_LAYER_LOSE_AT_SUBMIT: `${submit}`,
});

/** Starts the command with --json. It is killed when the test ends, if not before. */
export function start(cwd, args, env = {}) {
  const child = spawn(process.execPath, [SPILLWAY, ...args, "--json"], {
    cwd,
    env: { ...process.env, ...env },
  });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name].on("data", (text) => {
      output[name] += text;
    });
  }
  const closed = once(child, "close");
  const kill = () => {
    child.kill("SIGKILL");
    return closed;
  };
  onTestFinished(kill);
  return {
    async result() {
      const [status] = await closed;
      if (status !== 0) throw new Error(output.stderr);
      return JSON.parse(output.stdout);
    },
    /** Kills it, in the middle of whatever it is doing, once the condition holds. */
    async killWhen(condition) {
      while (!(await condition())) {
        if (child.exitCode !== null) throw new Error(`It ended too soon. ${output.stderr}`);
        await delay(20);
      }
      await kill();
    },
  };
}
