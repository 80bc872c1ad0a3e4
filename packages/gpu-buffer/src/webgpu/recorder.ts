import { MAX_MERGED_GAP_BYTES, type Span } from "../backend.ts";
import { bindingOf, type WebGpuBlock } from "./blocks.ts";
import type { WebGpuPipeline } from "./compile.ts";

const MAX_CACHED_BIND_GROUPS = 256;

type Copy = [from: GPUBuffer, fromOffset: number, to: GPUBuffer, toOffset: number, size: number];

/** Records one command buffer with few calls, since each costs microseconds: it joins dispatches and copies. */
export class Recorder {
  readonly #device: GPUDevice;
  #encoder: GPUCommandEncoder | undefined;
  #pass: GPUComputePassEncoder | undefined;
  #pipeline: WebGpuPipeline | undefined;
  /** Held back, in case the next one continues it. */
  #copy: Copy | undefined;

  constructor(device: GPUDevice) {
    this.#device = device;
  }

  dispatch(pipeline: WebGpuPipeline, spans: readonly Span[], [x, y, z]: readonly number[]): void {
    this.#pass ??= this.#open().beginComputePass();
    if (this.#pipeline !== pipeline) this.#pass.setPipeline(pipeline.handle);
    this.#pipeline = pipeline;
    for (const [index, group] of this.#bindGroups(pipeline, spans).entries())
      this.#pass.setBindGroup(index, group);
    this.#pass.dispatchWorkgroups(x!, y, z);
  }

  copy(source: Span, target: Span): void {
    const [from, to] = [bindingOf(source), bindingOf(target)];
    const last = this.#copy;
    // The gaps in a readback stage belong to no one, so one copy can run over them.
    if (last?.[0] === from.buffer && last[2] === to.buffer && target.buffer.block.purpose === "stageOut") {
      const step = to.offset - last[3];
      if (from.offset - last[1] === step && step >= last[4] && step - last[4] <= MAX_MERGED_GAP_BYTES) {
        last[4] = step + from.size;
        return;
      }
    }
    this.#open();
    this.#copy = [from.buffer, from.offset, to.buffer, to.offset, from.size];
  }

  clear(target: Span): void {
    const { buffer, offset, size } = bindingOf(target);
    this.#open().clearBuffer(buffer, offset, size);
  }

  /** The commands since the last call, if there were any. */
  finish(): GPUCommandBuffer | undefined {
    const commands = this.#encoder && this.#open().finish();
    this.#encoder = undefined;
    return commands;
  }

  /** The encoder, with no pass open and no copy held back. */
  #open(): GPUCommandEncoder {
    this.#encoder ??= this.#device.createCommandEncoder();
    this.#pass?.end();
    if (this.#copy) this.#encoder.copyBufferToBuffer(...this.#copy);
    this.#pass = this.#pipeline = this.#copy = undefined;
    return this.#encoder;
  }

  #bindGroups(
    { bindings, groupLayouts, bindGroups }: WebGpuPipeline,
    spans: readonly Span[],
  ): GPUBindGroup[] {
    let key = "";
    for (const { buffer, byteOffset, byteLength } of spans) {
      key += `${(buffer.block as WebGpuBlock).id} ${buffer.blockOffset + byteOffset} ${byteLength} `;
    }
    let groups = bindGroups.get(key);
    if (groups) return groups;
    groups = groupLayouts.map((layout, index) => {
      const entries = bindings.flatMap(({ group, binding }, i) =>
        group === index ? [{ binding, resource: bindingOf(spans[i]!) }] : [],
      );
      return this.#device.createBindGroup({ layout, entries });
    });
    if (bindGroups.size === MAX_CACHED_BIND_GROUPS) bindGroups.clear();
    bindGroups.set(key, groups);
    return groups;
  }
}
