// psnr on bare Vulkan, which lets its sums go in upload memory. gpu-buffer does not allow that mistake.
import { Commands, type Device } from "@spillway/native-vk";
import { translate } from "naga-wasm";
import { allDone, type Pipeline, type Slot, type VideoPair } from "../../video/compare.ts";
import type { SlotPlan } from "../../video/gpu-pipeline.ts";
import { errorKernel } from "../../video/kernel.ts";

/** Its buffers last until the device is closed, which must not happen while a slot is at work. */
export async function nativePipeline(
  device: Device,
  videos: VideoPair,
  { batchBytes, slotCount }: SlotPlan,
  sumsMemory: "readback" | "upload",
): Promise<Pipeline> {
  const kernel = errorKernel(videos[0].format.sampleBytes);
  const spirv = translate({ from: "wgsl", to: "spirv", source: kernel.wgsl });
  const pipeline = await device.createPipeline(spirv, { unsafeAssumeFromNaga: true });

  const createSlot = (): Slot => {
    const inputs = videos.map(() => device.createBuffer(batchBytes, { memory: "upload" }));
    const sums = device.createBuffer(kernel.partialBytes(batchBytes), { memory: sumsMemory });
    return async (batch, collect) => {
      const { byteLength } = batch;
      await allDone(
        inputs.map((input, side) => videos[side]!.read(batch, new Uint8Array(input.mapped!, 0, byteLength))),
      );
      for (const input of inputs) input.flush(0, byteLength);
      const ranges = [
        ...inputs.map((buffer) => ({ buffer, byteOffset: 0, byteLength })),
        { buffer: sums, byteOffset: 0, byteLength: kernel.partialBytes(byteLength) },
      ];
      const commands = new Commands()
        .dispatch(pipeline, ranges, [kernel.workgroups(byteLength)])
        .barrier(["compute"], ["host"]);
      await device.compute.wait(device.compute.submit(commands));
      sums.invalidate();
      collect(new Uint32Array(sums.mapped!));
    };
  };
  return { kernel, batchBytes, slots: Array.from({ length: slotCount }, createSlot) };
}
