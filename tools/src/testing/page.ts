// "#testing" in a page: the helpers of testing.ts that need no Node.
import { commands } from "vitest/browser";
import { describeGpu, type GpuSuite } from "./portable.ts";

export { sameBytes, seededRandom } from "./portable.ts";
export { startThread } from "./threads.ts";

export const inBrowser: boolean = true;
export const profile = undefined;
export const hasNumpy = (): boolean => false;

function needsNode(): never {
  throw new Error("This helper needs Node. Skip the test with test.skipIf(inBrowser).");
}

export { needsNode as python, needsNode as runModule, needsNode as temporaryFolder };

/** Chromium brings its own driver, so a missing adapter is a failure and never a skip. */
export async function hasBackend(backend: "vulkan" | "webgpu"): Promise<boolean> {
  return backend === "webgpu";
}

export async function describeGpus(
  body: (suite: GpuSuite) => void,
  routes: "both" | "one" = "both",
): Promise<void> {
  describeGpu({ backend: "webgpu", uploadRoute: "direct" }, true, body);
  if (routes === "both") describeGpu({ backend: "webgpu", uploadRoute: "staged" }, true, body);
}

export async function requestDevice(): Promise<GPUDevice> {
  return (await navigator.gpu.requestAdapter())!.requestDevice();
}

declare module "vitest/browser" {
  interface BrowserCommands {
    evaluatePython(code: string): Promise<string>;
  }
}

/** The toolchain that has Chromium has numpy. */
export const canEvaluatePython = (): boolean => true;
export const evaluatePython = (code: string): Promise<string> => commands.evaluatePython(code);
