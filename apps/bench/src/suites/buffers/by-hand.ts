// The pieces of the Dawn peers. All that can be made once is made once.
import type { Owned } from "../../owned.ts";
import { bindOn, compileOn, MapMode, recordPass, Usage } from "../dawn.ts";
import { STAMP, workgroupsFor } from "./words.ts";

export const STORAGE: number = Usage.STORAGE | Usage.COPY_SRC | Usage.COPY_DST;
export const STAGING: number = Usage.MAP_READ | Usage.COPY_DST;

export function bufferOn(device: GPUDevice, owned: Owned, size: number, usage: number): GPUBuffer {
  const buffer = device.createBuffer({ size, usage });
  owned.use({ [Symbol.dispose]: () => buffer.destroy() });
  return buffer;
}

/** Ends the encoder with a copy to staging, submits it, and reads the staging buffer into the caller's array. */
export async function readThrough(
  device: GPUDevice,
  encoder: GPUCommandEncoder,
  source: GPUBuffer,
  staging: GPUBuffer,
  into: Uint32Array,
): Promise<void> {
  encoder.copyBufferToBuffer(source, 0, staging, 0, into.byteLength);
  device.queue.submit([encoder.finish()]);
  await staging.mapAsync(MapMode.READ);
  into.set(new Uint32Array(staging.getMappedRange()));
  staging.unmap();
}

/** Returns a function that queues the stamp kernel on a buffer. */
export function stamperOn(device: GPUDevice, owned: Owned): (output: GPUBuffer, first: number) => void {
  const pipeline = compileOn(device, STAMP);
  const uniform = bufferOn(device, owned, 4, Usage.UNIFORM | Usage.COPY_DST);
  return (output, first) => {
    device.queue.writeBuffer(uniform, 0, Uint32Array.of(first));
    const encoder = device.createCommandEncoder();
    recordPass(encoder, pipeline, [bindOn(device, pipeline, [uniform, output])], workgroupsFor(output.size));
    device.queue.submit([encoder.finish()]);
  };
}
