// What no streaming job can beat: each of its stages alone.
import { rm } from "node:fs/promises";
import type { Gpu } from "@spillway/gpu-buffer";
import { Commands, listAdapters, openDevice } from "@spillway/native-vk";
import { checkClose, type Sample, sampleStatistics, sampleValues } from "../../sample.ts";
import { type Contender, rateOf } from "../suite.ts";
import { openRaw } from "./raw-file.ts";
import type { Workload } from "./workloads.ts";

const WINDOW_BYTES = 8 << 20;
const WINDOW_LENGTH = WINDOW_BYTES / 4;
/** Larger than any CPU's cache, as the file is. */
const RESIDENT_BYTES = 256 << 20;
const READERS = 4;

function checkWindow(bytes: Uint8Array, firstIndex: number): void {
  const expected = new Float32Array(bytes.length / 4);
  sampleValues(expected, firstIndex);
  checkClose("difference in the bytes moved", Buffer.compare(bytes, new Uint8Array(expected.buffer)), 0, 0);
}

/** The kernel over windows that are already in the GPU's own memory, with every dispatch queued at once. */
export async function residentKernel(
  gpu: Gpu,
  workload: Workload,
  sample: Sample,
): Promise<Contender & Disposable> {
  const { kernel: plan } = workload;
  const kernel = await gpu.kernel(plan.wgsl);
  const totalWindows = sample.length / WINDOW_LENGTH;
  const windows = Array.from({ length: Math.min(totalWindows, RESIDENT_BYTES / WINDOW_BYTES) }, () => ({
    input: gpu.bidirectional(WINDOW_BYTES, { prefer: "gpu" }),
    output: gpu.bidirectional(plan.outputBytes(WINDOW_LENGTH), { prefer: "gpu" }),
  }));
  const values = new Float32Array(WINDOW_LENGTH);
  for (const [index, { input }] of windows.entries()) {
    sampleValues(values, index * WINDOW_LENGTH);
    await input.write(values);
  }
  const expected = sampleStatistics(windows.length * WINDOW_LENGTH);
  const params = gpu.upload(16);
  await params.write(Uint32Array.of(WINDOW_LENGTH, 0));
  return {
    by: "the kernel on resident data",
    role: "limit",
    run: () =>
      rateOf(4 * sample.length, async () => {
        for (let index = 0; index < totalWindows; index++) {
          gpu.dispatch(
            kernel,
            { params, ...windows[index % windows.length]! },
            plan.workgroups(WINDOW_LENGTH),
          );
        }
        await gpu.idle();
        return async () => {
          const sink = workload.sink();
          for (const [index, { output }] of windows.entries()) {
            await output.view(Uint8Array, (bytes) => sink.add(bytes, index * WINDOW_LENGTH));
            output.clear();
          }
          sink.check(expected);
          await gpu.idle();
        };
      }),
    [Symbol.dispose]() {
      for (const buffer of [params, ...windows.flatMap(({ input, output }) => [input, output])])
        buffer.free();
    },
  };
}

/** Parallel reads of the file into plain memory, each of which is then written out, one write at a time. */
export function copyRate(sample: Sample): Contender {
  const totalBytes = 4 * sample.length;
  const chunks = Array.from({ length: READERS }, () => new Uint8Array(WINDOW_BYTES));
  return {
    by: "reading and writing the files",
    role: "limit",
    run: () =>
      rateOf(totalBytes, async () => {
        await using files = await openRaw(sample, true, "async");
        let writing: Promise<unknown> = Promise.resolve();
        await Promise.all(
          chunks.map(async (chunk, reader) => {
            for (let at = reader * WINDOW_BYTES; at < totalBytes; at += READERS * WINDOW_BYTES) {
              await files.read(at, chunk);
              writing = writing.then(() => files.write(at, chunk));
              await writing;
            }
          }),
        );
        const last = totalBytes / WINDOW_BYTES - 1;
        return async () => {
          checkWindow(chunks[last % READERS]!, last * WINDOW_LENGTH);
          await rm(sample.outPath);
        };
      }),
  };
}

/** Bare copies from host memory to device memory, on the transfer queue. */
export function linkRate(deviceName: string, sample: Sample): Contender {
  return {
    by: "copying host to device",
    role: "limit",
    async run() {
      await using device = openDevice(listAdapters().find(({ name }) => name === deviceName));
      const byteLength = 8 * WINDOW_BYTES;
      const [host, local, back] = (["upload", "device", "readback"] as const).map((memory) => ({
        buffer: device.createBuffer(byteLength, { memory }),
        byteOffset: 0,
        byteLength,
      }));
      sampleValues(new Float32Array(host!.buffer.mapped!), 0);
      host!.buffer.flush();
      const copies = Math.ceil((4 * sample.length) / byteLength);
      const upload = (count: number): Promise<void> => {
        const commands = new Commands();
        for (let i = 0; i < count; i++)
          commands.copy(host!, local!.buffer).barrier(["transfer"], ["transfer"]);
        return device.transfer.wait(device.transfer.submit(commands));
      };
      await upload(1);
      return await rateOf(copies * byteLength, async () => {
        await upload(copies);
        return async () => {
          device.transfer.submit(new Commands().copy(local!, back!.buffer).barrier(["transfer"], ["host"]));
          await device.transfer.wait();
          back!.buffer.invalidate();
          checkWindow(new Uint8Array(back!.buffer.mapped!), 0);
        };
      });
    },
  };
}
