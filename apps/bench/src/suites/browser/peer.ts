// The peer: the loop that a careful user writes in a page. It uses none of Spillway but the kernel.
import type { Statistics } from "@spillway/paged-vector/cpu";
import { statisticsKernel } from "@spillway/paged-vector/kernels";

export interface PeerSettings {
  readonly chunkBytes: number;
  /**
   * How a chunk is read: by `arrayBuffer()`, or into a reused array from a stream of its own or from one stream
   * over the whole file. Each ends in `writeBuffer`, but `mapped` copies from that one stream into a staging buffer.
   */
  readonly route: "arrayBuffer" | "stream a chunk" | "one stream" | "mapped";
}

const readerOf = (blob: Blob): ReadableStreamBYOBReader => blob.stream().getReader({ mode: "byob" });

export async function openPeer(): Promise<(data: Blob, settings: PeerSettings) => Promise<Statistics>> {
  const adapter = await navigator.gpu.requestAdapter({ powerPreference: "high-performance" });
  const device = await adapter!.requestDevice();
  const { queue } = device;
  const module = device.createShaderModule({ code: statisticsKernel("f32").wgsl });
  const pipeline = await device.createComputePipelineAsync({ layout: "auto", compute: { module } });
  const { UNIFORM, STORAGE, COPY_SRC, COPY_DST, MAP_READ, MAP_WRITE } = GPUBufferUsage;

  return async (data, { chunkBytes, route }) => {
    const kernel = statisticsKernel("f32");
    const whole = route === "one stream" || route === "mapped" ? readerOf(data) : undefined;
    let position = 0;
    /** Takes the next chunk. `spent` is detached, and a stream gives its memory back. */
    const read = async (spent: ArrayBuffer): Promise<Uint8Array<ArrayBuffer> | undefined> => {
      const slice = data.slice(position, position + chunkBytes);
      position += chunkBytes;
      if (slice.size === 0) return undefined;
      if (route !== "arrayBuffer")
        return (
          await (whole ?? readerOf(slice)).read(new Uint8Array(spent, 0, slice.size), { min: slice.size })
        ).value;
      spent.transfer(0);
      return new Uint8Array(await slice.arrayBuffer());
    };

    // Two of these run at once, and each reads its next chunk while it waits for the GPU.
    const half = async (): Promise<void> => {
      const buffer = (size: number, usage: number): GPUBuffer => device.createBuffer({ size, usage });
      const params = buffer(16, UNIFORM | COPY_DST);
      const input = buffer(chunkBytes, STORAGE | COPY_DST);
      const output = buffer(kernel.outputBytes(chunkBytes / 4), STORAGE | COPY_SRC);
      const readback = buffer(output.size, MAP_READ | COPY_DST);
      const staging = route === "mapped" ? buffer(chunkBytes, MAP_WRITE | COPY_SRC) : undefined;
      const entries = [params, input, output].map((buffer, binding) => ({ binding, resource: { buffer } }));
      const bindGroup = device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });

      let next = read(new ArrayBuffer(chunkBytes));
      await staging?.mapAsync(GPUMapMode.WRITE);
      for (let chunk = await next; chunk; chunk = await next) {
        const { byteLength } = chunk;
        const count = byteLength / 4;
        queue.writeBuffer(params, 0, Uint32Array.of(count, 0));
        const encoder = device.createCommandEncoder();
        if (staging) {
          new Uint8Array(staging.getMappedRange(0, byteLength)).set(chunk);
          staging.unmap();
          encoder.copyBufferToBuffer(staging, 0, input, 0, byteLength);
        } else queue.writeBuffer(input, 0, chunk);
        const pass = encoder.beginComputePass();
        pass.setPipeline(pipeline);
        pass.setBindGroup(0, bindGroup);
        pass.dispatchWorkgroups(kernel.workgroups(count));
        pass.end();
        encoder.copyBufferToBuffer(output, 0, readback, 0, kernel.outputBytes(count));
        queue.submit([encoder.finish()]);
        next = read(chunk.buffer);

        await Promise.all([readback.mapAsync(GPUMapMode.READ), staging?.mapAsync(GPUMapMode.WRITE)]);
        kernel.add(new Int32Array(readback.getMappedRange(0, kernel.outputBytes(count))));
        readback.unmap();
      }
      for (const owned of [params, input, output, readback, staging]) owned?.destroy();
    };
    await Promise.all([half(), half()]);
    return kernel.result(data.size / 4);
  };
}
