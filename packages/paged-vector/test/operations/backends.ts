import { cpuVector } from "@spillway/paged-vector/cpu";
import { gpuVector } from "@spillway/paged-vector/gpu";
import { describe } from "vitest";
import { describeGpus } from "#testing";
import { inMemory, output } from "../arrays.ts";

function createBackend(openVector, hasWideNumbers) {
  return {
    openVector,
    /** False where 64-bit work would only repeat the CPU's. */
    hasWideNumbers,
    async map(dtype, values, resultDtype, expression) {
      const target = output(resultDtype, values.length);
      await using input = await openVector(inMemory(dtype, values));
      await using result = await openVector(target);
      await input.map(result, expression);
      await result.close();
      return target.data;
    },
    async reduce(dtype, values, reduction, options) {
      await using vector = await openVector(inMemory(dtype, values), options);
      return await vector.reduce(reduction);
    },
  };
}

/** Runs one suite on the CPU and on each GPU backend. */
export async function describeBackends(body) {
  describe("cpu", () => body(createBackend(cpuVector, true)));
  await describeGpus((suite) => {
    const openVector = (array, options) => gpuVector(suite.gpu, array, options);
    body(createBackend(openVector, suite.options.backend === "vulkan"));
  }, "one");
}
