import type { Backend, Pipeline } from "./backend.ts";
import { GpuError } from "./errors.ts";
import { type Reflection, reflect } from "./wgsl/reflect.ts";

/** Compiled WGSL. `bindings` lists every buffer that the source declares, and a dispatch supplies them all. */
export type Kernel = Reflection;

export interface KernelOptions {
  /** Needed when the source has several `@compute` functions. */
  readonly entryPoint?: string;
  /** On Vulkan, asks the driver to keep NaN, infinity, signed zero and subnormals, as far as it can. */
  readonly floatControls?: boolean;
}

const CACHED_KERNELS = 64;

/** Compiles kernels for one Gpu. A kernel lasts as long as it is reachable, and the recent ones are reused. */
export class Kernels {
  readonly #backend: Backend;
  readonly #recent = new Map<string, Promise<Kernel>>();
  readonly #pipelines = new WeakMap<Kernel, Pipeline>();
  readonly #collector = new FinalizationRegistry<() => void>((free) => free());

  constructor(backend: Backend) {
    this.#backend = backend;
  }

  async compile(source: string, { entryPoint, floatControls = false }: KernelOptions): Promise<Kernel> {
    if (typeof source !== "string")
      throw new GpuError("INVALID_ARGUMENT", "A kernel is made from a string of WGSL.");
    const key = `${entryPoint ?? ""}:${floatControls}:${source}`;
    const kernel = this.#recent.get(key) ?? this.#build(source, entryPoint, floatControls);
    this.#recent.delete(key);
    this.#recent.set(key, kernel);
    if (this.#recent.size > CACHED_KERNELS) this.#recent.delete(this.#recent.keys().next().value!);
    return kernel.catch((error: unknown) => {
      this.#recent.delete(key);
      throw error;
    });
  }

  pipelineOf(kernel: Kernel): Pipeline {
    const pipeline = this.#pipelines.get(kernel);
    if (pipeline) return pipeline;
    throw new GpuError("INVALID_ARGUMENT", "Expected a kernel from `await gpu.kernel(wgsl)` on this Gpu.");
  }

  async #build(source: string, entryPoint: string | undefined, floatControls: boolean): Promise<Kernel> {
    const shader = await this.#backend.compile(source);
    const kernel = await reflect(source, entryPoint);
    const pipeline = await shader.link(kernel.entryPoint, kernel.bindings, floatControls);
    this.#pipelines.set(kernel, pipeline);
    // A dispatch that is put off holds the pipeline, and may outlive the kernel.
    this.#collector.register(pipeline, pipeline.free);
    return kernel;
  }
}
