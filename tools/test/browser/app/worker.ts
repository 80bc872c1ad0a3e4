import { openArray } from "@spillway/array-files";
import { openGpu } from "@spillway/gpu-buffer";
import { gpuVector } from "@spillway/paged-vector/gpu";

self.onmessage = async ({ data: file }) => {
  await using gpu = await openGpu();
  await using vector = await gpuVector(gpu, await openArray(file));
  postMessage(await vector.reduce({ init: "0", combine: "a + b" }));
};
