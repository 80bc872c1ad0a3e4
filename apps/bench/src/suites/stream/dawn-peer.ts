// The peer: the loop that a careful user writes on Dawn. It uses none of Spillway but the kernel.
import type { Sample } from "../../sample.ts";
import { bindOn, compileOn, MapMode, openDawn, recordPass, Usage } from "../dawn.ts";
import { openRaw } from "./raw-file.ts";
import type { Workload } from "./workloads.ts";

export interface PeerSettings {
  readonly chunkBytes: number;
  /** Read into an array and `writeBuffer` it, or read into a mapped staging buffer and copy that. */
  readonly route: "writeBuffer" | "mapped";
  readonly io: "sync" | "async";
}

export const PEER_SETTINGS: readonly PeerSettings[] = [1, 4, 16].flatMap((mebibytes) =>
  (["writeBuffer", "mapped"] as const).flatMap((route) =>
    (["sync", "async"] as const).map((io) => ({ chunkBytes: mebibytes << 20, route, io })),
  ),
);

export interface DawnPeer extends Disposable {
  /** Does the whole job, and returns its check. */
  run(workload: Workload, sample: Sample, settings: PeerSettings): Promise<() => unknown>;
}

async function runLoop(
  device: GPUDevice,
  pipeline: GPUComputePipeline,
  { kernel, writesFile, sink: createSink }: Workload,
  sample: Sample,
  { chunkBytes, route, io }: PeerSettings,
): Promise<() => unknown> {
  await using files = await openRaw(sample, writesFile, io);
  const sink = createSink();
  const totalBytes = 4 * sample.length;

  // Two of these run at once, on alternate chunks: while one waits for the GPU, the other reads.
  const half = async (firstByte: number): Promise<void> => {
    const buffer = (size: number, usage: number): GPUBuffer => device.createBuffer({ size, usage });
    const params = buffer(16, Usage.UNIFORM | Usage.COPY_DST);
    const input = buffer(chunkBytes, Usage.STORAGE | Usage.COPY_DST);
    const output = buffer(kernel.outputBytes(chunkBytes / 4), Usage.STORAGE | Usage.COPY_SRC);
    const readback = buffer(output.size, Usage.MAP_READ | Usage.COPY_DST);
    const staging = route === "mapped" ? buffer(chunkBytes, Usage.MAP_WRITE | Usage.COPY_SRC) : undefined;
    const scratch = new Uint8Array(staging ? 0 : chunkBytes);
    const bindGroups = [bindOn(device, pipeline, [params, input, output])];
    let lastCount = 0;

    await staging?.mapAsync(MapMode.WRITE);
    for (let at = firstByte; at < totalBytes; at += 2 * chunkBytes) {
      const byteLength = Math.min(chunkBytes, totalBytes - at);
      const count = byteLength / 4;
      if (count !== lastCount) device.queue.writeBuffer(params, 0, Uint32Array.of(count, 0));
      lastCount = count;
      await files.read(
        at,
        staging ? new Uint8Array(staging.getMappedRange(0, byteLength)) : scratch.subarray(0, byteLength),
      );

      const encoder = device.createCommandEncoder();
      staging?.unmap();
      if (staging) encoder.copyBufferToBuffer(staging, 0, input, 0, byteLength);
      else device.queue.writeBuffer(input, 0, scratch, 0, byteLength);
      recordPass(encoder, pipeline, bindGroups, kernel.workgroups(count));
      encoder.copyBufferToBuffer(output, 0, readback, 0, kernel.outputBytes(count));
      device.queue.submit([encoder.finish()]);

      await Promise.all([readback.mapAsync(MapMode.READ), staging?.mapAsync(MapMode.WRITE)]);
      const result = new Uint8Array(readback.getMappedRange(0, kernel.outputBytes(count)));
      if (writesFile) await files.write(at, result);
      else sink.add(result, at / 4);
      readback.unmap();
    }
    for (const owned of [params, input, output, readback, staging]) owned?.destroy();
  };
  await Promise.all([half(0), half(chunkBytes)]);
  return writesFile ? sample.checkMapped : () => sink.check(sample.statistics);
}

export async function openDawnPeer(adapterName: string | undefined): Promise<DawnPeer> {
  const device = await openDawn(adapterName);
  const pipelines = new Map<Workload, GPUComputePipeline>();
  return {
    run(workload, sample, settings) {
      const pipeline = pipelines.get(workload) ?? compileOn(device, workload.kernel.wgsl);
      pipelines.set(workload, pipeline);
      return runLoop(device, pipeline, workload, sample, settings);
    },
    [Symbol.dispose]: () => device.destroy(),
  };
}
