// The part of "#testing" that is the same in Node and in a page.
import { type Gpu, type OpenGpuOptions, openGpu } from "@spillway/gpu-buffer";
import { afterAll, beforeAll, describe } from "vitest";

export { seededRandom } from "../../../apps/bench/src/random.ts";

export interface GpuSuite {
  /** Shared by the suite's tests. */
  readonly gpu: Gpu;
  readonly options: OpenGpuOptions;
}

/** Runs one suite on a Gpu opened with those options, or reports it as skipped. */
export function describeGpu(options: OpenGpuOptions, canRun: boolean, body: (suite: GpuSuite) => void): void {
  const route = options.externalBuffers === false ? "copying" : options.uploadRoute;
  describe.runIf(canRun)(`${options.backend}, ${route}`, () => {
    const suite = { options } as { options: OpenGpuOptions; gpu: Gpu };
    beforeAll(async () => {
      suite.gpu = await openGpu(options);
    });
    afterAll(() => suite.gpu.close());
    body(suite);
  });
}

/** Whether two views hold the same bytes. Much quicker than `toEqual` on large ones. */
export function sameBytes(a: ArrayBufferView, b: ArrayBufferView): boolean {
  const left = new Uint8Array(a.buffer, a.byteOffset, a.byteLength);
  const right = new Uint8Array(b.buffer, b.byteOffset, b.byteLength);
  if (left.length !== right.length) return false;
  for (let at = 0; at < left.length; at++) if (left[at] !== right[at]) return false;
  return true;
}
