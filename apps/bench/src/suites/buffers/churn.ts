import type { Gpu, UploadBuffer } from "@spillway/gpu-buffer";
import { Owned } from "../../owned.ts";
import { bindOn, compileOn, recordPass } from "../dawn.ts";
import { type Contender, millisecondsOf } from "../suite.ts";
import { bufferOn, readThrough, STAGING, STORAGE, stamperOn } from "./by-hand.ts";
import { type Findings, type OnBoth, onBoth, type Rig, raceOn } from "./rig.ts";
import { ADD_ONE, checkWords, freshFirst, SMALL_BYTES, STAMP, stamped, workgroupsFor } from "./words.ts";

const WORK = "allocate and free 4 KiB";
const KINDS = ["upload", "readback", "deviceOnly"] as const;
/** Pairs between waits for the GPU. Were no memory reused until then, they would take 4 MiB. */
const BURST = 1000;
const WORKGROUPS = workgroupsFor(SMALL_BYTES);

/** How one side does each step. */
interface Churner {
  /** Makes a buffer, writes it and frees it, so that there is dirty memory to be handed out again. */
  soil(): unknown;
  burst(): void;
  finish(): Promise<unknown>;
  /** One more than each word of a new buffer, as a kernel sees it. */
  probe(): Promise<Uint32Array>;
}

async function ourChurner(gpu: Gpu, kind: (typeof KINDS)[number], owned: Owned): Promise<Churner> {
  const [stamp, addOne] = [await gpu.kernel(STAMP), await gpu.kernel(ADD_ONE)];
  const output = owned.use(gpu.readback(SMALL_BYTES));
  return {
    async soil() {
      using buffer = gpu[kind](SMALL_BYTES);
      if (kind === "upload") await (buffer as UploadBuffer).write(stamped(SMALL_BYTES, freshFirst()));
      else gpu.dispatch(stamp, { first: freshFirst(), output: buffer }, WORKGROUPS);
    },
    burst() {
      for (let i = 0; i < BURST; i++) gpu[kind](SMALL_BYTES).free();
    },
    finish: () => gpu.idle(),
    async probe() {
      using input = gpu[kind](SMALL_BYTES);
      output.clear();
      gpu.dispatch(addOne, { input, output }, WORKGROUPS);
      return await output.read(Uint32Array);
    },
  };
}

function dawnChurner(dawn: GPUDevice, owned: Owned): Churner {
  const [stamp, addOne] = [stamperOn(dawn, owned), compileOn(dawn, ADD_ONE)];
  const output = bufferOn(dawn, owned, SMALL_BYTES, STORAGE);
  const staging = bufferOn(dawn, owned, SMALL_BYTES, STAGING);
  const descriptor = { size: SMALL_BYTES, usage: STORAGE };
  return {
    soil() {
      const buffer = dawn.createBuffer(descriptor);
      stamp(buffer, freshFirst());
      buffer.destroy();
    },
    burst() {
      for (let i = 0; i < BURST; i++) dawn.createBuffer(descriptor).destroy();
    },
    finish: () => dawn.queue.onSubmittedWorkDone(),
    async probe() {
      const [input, words] = [dawn.createBuffer(descriptor), new Uint32Array(SMALL_BYTES / 4)];
      const encoder = dawn.createCommandEncoder();
      encoder.clearBuffer(output);
      recordPass(encoder, addOne, [bindOn(dawn, addOne, [input, output])], WORKGROUPS);
      await readThrough(dawn, encoder, output, staging, words);
      input.destroy();
      return words;
    },
  };
}

/** With default options, so buffers start zeroed. The time includes any work that this leaves for the GPU. */
export async function churn(rig: Rig): Promise<Findings> {
  using owned = new Owned();
  const bursts = rig.quick ? 1 : 10;
  const timed =
    ({ soil, burst, finish, probe }: Churner): Contender["run"] =>
    async () => {
      await soil();
      await finish();
      const ms = await millisecondsOf(async () => {
        for (let i = 0; i < bursts; i++) {
          burst();
          await finish();
        }
        return async () => checkWords(await probe(), SMALL_BYTES, 1, 0);
      });
      return (1000 * ms) / (bursts * BURST);
    };

  const ours: OnBoth[] = [];
  for (const kind of KINDS)
    ours.push(await onBoth(rig, async (gpu) => timed(await ourChurner(gpu, kind, owned)), `, ${kind}`));
  const peer: Contender = {
    by: "Dawn, createBuffer and destroy",
    role: "peer",
    run: timed(dawnChurner(rig.dawn, owned)),
  };

  const { measurements, ratio } = await raceOn(rig, WORK, "µs", [...ours.flatMap(Object.values), peer]);
  const targets = (["Vulkan", "WebGPU"] as const).map((backend) => ({
    what: `${WORK}: ${backend}'s speed, in its slowest class, ÷ Dawn's`,
    goal: 10,
    measured: Math.min(...ours.map((both) => ratio(peer, both[backend]))),
  }));
  return { measurements, targets };
}
