import { GpuError } from "../errors.ts";

/** Is shown every promise that waits for the GPU, so that a platform can make such waits cheaper. */
export type Pacer = (waiting: Promise<unknown>) => void;

/** WebGPU reports errors late and carries on with zeros. So no result is used before the calls behind it are cleared. */
export class Monitor {
  readonly #device: GPUDevice;
  readonly #pace: Pacer;
  #checks: Promise<unknown> = Promise.resolve();
  #failure: GpuError | undefined;

  constructor(device: GPUDevice, pace: Pacer) {
    this.#device = device;
    this.#pace = pace;
    device.lost.then(({ message }) => {
      // A loss explains any failure that it caused on its way here.
      this.#failure = new GpuError("DEVICE_LOST", `The device was lost (${message}). Open a new Gpu.`);
    });
  }

  /** Makes a call inside an error scope. */
  checked<T>(filter: "validation" | "out-of-memory", call: () => T): T {
    this.#device.pushErrorScope(filter);
    const result = call();
    const verdict = this.#device.popErrorScope().catch(this.#fail);
    this.#checks = this.#checks.then(async () => {
      const error = await verdict;
      if (error && filter === "validation") this.#fail(error);
      else if (error)
        this.#failure ??= new GpuError("OUT_OF_MEMORY", "The GPU is out of memory. Ask for less.", {}, error);
    });
    return result;
  }

  /** Never rejects: a failure is kept for `verify`. */
  watch(work: Promise<unknown>): Promise<unknown> {
    const watched = work.catch((error: unknown) => this.#checks.then(() => this.#fail(error)));
    this.#pace(watched);
    return watched;
  }

  /** Waits for watched work and for the checks so far, and rejects if anything has failed. */
  async verify(watched: Promise<unknown> | undefined): Promise<void> {
    await Promise.all([watched, this.#checks]);
    this.throwIfFailed();
  }

  throwIfFailed(): void {
    if (this.#failure) throw this.#failure;
  }

  readonly #fail = (cause: unknown): void => {
    this.#failure ??= new GpuError("DRIVER", `WebGPU failed: ${(cause as Error).message}`, {}, cause);
  };
}
