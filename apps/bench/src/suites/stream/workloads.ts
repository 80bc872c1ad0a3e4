import { createArray, openArray } from "@spillway/array-files/node";
import type { Gpu } from "@spillway/gpu-buffer";
import { gpuVector, type Statistics } from "@spillway/paged-vector/gpu";
import { mapKernel, reduceKernel, statisticsKernel, type WindowKernel } from "@spillway/paged-vector/kernels";
import {
  checkClose,
  checkMappedValues,
  checkStatistics,
  SAMPLE_EXPRESSION,
  type Sample,
} from "../../sample.ts";

/** Takes a kernel's output, window by window, for those who run the kernel by hand. */
export interface Sink {
  add(output: Uint8Array, firstIndex: number): void;
  check(expected: Statistics): void;
}

export interface Workload {
  readonly name: string;
  readonly kernel: WindowKernel;
  /** The output goes to `sample.outPath`. */
  readonly writesFile: boolean;
  /** Does the whole job through Spillway, and returns its check. */
  ours(gpu: Gpu, sample: Sample): Promise<() => unknown>;
  sink(): Sink;
}

const SUM = { init: "0.0", combine: "a + b" };

const floatsOf = (bytes: Uint8Array): Float32Array =>
  new Float32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
const checkSum = (sum: number, { mean, count }: Statistics): void => checkClose("sum", sum, mean * count);

export const WORKLOADS: readonly Workload[] = [
  {
    name: "sum",
    kernel: reduceKernel(SUM, "f32"),
    writesFile: false,
    async ours(gpu, sample) {
      await using vector = await gpuVector(gpu, await openArray(sample.path));
      const sum = await vector.reduce(SUM);
      return () => checkSum(sum, sample.statistics);
    },
    sink() {
      let sum = 0;
      return {
        add(output) {
          const partials = floatsOf(output);
          let total = 0;
          for (let i = 0; i < partials.length; i++) total += partials[i]!;
          sum += total;
        },
        check: (expected) => checkSum(sum, expected),
      };
    },
  },
  {
    name: "stats",
    kernel: statisticsKernel("f32"),
    writesFile: false,
    async ours(gpu, sample) {
      await using vector = await gpuVector(gpu, await openArray(sample.path));
      const statistics = await vector.statistics();
      return () => checkStatistics(statistics, sample.statistics);
    },
    sink() {
      const kernel = statisticsKernel("f32");
      return {
        add: (output) => kernel.add(new Int32Array(output.buffer, output.byteOffset, output.length / 4)),
        check: (expected) => checkStatistics(kernel.result(expected.count), expected),
      };
    },
  },
  {
    name: "map",
    kernel: mapKernel(SAMPLE_EXPRESSION, "f32", "f32"),
    writesFile: true,
    async ours(gpu, sample) {
      await using input = await gpuVector(gpu, await openArray(sample.path));
      const created = await createArray(sample.outPath, { dtype: "f32", shape: input.shape, durable: false });
      await using output = await gpuVector(gpu, created);
      await input.map(output, SAMPLE_EXPRESSION);
      await output.close();
      return sample.checkMapped;
    },
    sink() {
      let count = 0;
      return {
        add(output, firstIndex) {
          checkMappedValues(floatsOf(output), firstIndex);
          count += output.length / 4;
        },
        check: (expected) => checkClose("mapped length", count, expected.count, 0),
      };
    },
  },
];
