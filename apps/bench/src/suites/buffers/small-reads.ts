import tgpu from "typegpu";
import { arrayOf, u32 } from "typegpu/data";
import { globals } from "webgpu";
import { Owned } from "../../owned.ts";
import { MapMode } from "../dawn.ts";
import { type Contender, millisecondsOf } from "../suite.ts";
import { bufferOn, STAGING, stamperOn } from "./by-hand.ts";
import { type Findings, medianOf, onBoth, type Rig, raceOn } from "./rig.ts";
import { checkWords, freshFirst, STAMP } from "./words.ts";

const COUNT = 200;
const BYTES = 64;
const WORK = `${COUNT} reads of ${BYTES} B`;

const many = <T>(make: () => T): T[] => Array.from({ length: COUNT }, make);

/** Each read has a buffer of its own. The clock starts once the kernels that wrote them have finished. */
export async function smallReads(rig: Rig): Promise<Findings> {
  const { dawn, quick } = rig;
  using owned = new Owned();
  const timed =
    (
      produce: (index: number, first: number) => void,
      finish: () => Promise<unknown>,
      readAll: () => Promise<ArrayLike<number>[]>,
    ): Contender["run"] =>
    () =>
      medianOf(quick ? 1 : 40, async () => {
        const firsts = many(freshFirst);
        for (const [index, first] of firsts.entries()) produce(index, first);
        await finish();
        return millisecondsOf(async () => {
          const results = await readAll();
          return () => {
            for (const [index, first] of firsts.entries()) checkWords(results[index]!, BYTES, first);
          };
        });
      });

  const ours = await onBoth(rig, async (gpu) => {
    const kernel = await gpu.kernel(STAMP);
    const buffers = many(() => owned.use(gpu.readback(BYTES)));
    return timed(
      (index, first) => gpu.dispatch(kernel, { first, output: buffers[index]! }, 1),
      () => gpu.idle(),
      () => Promise.all(buffers.map((buffer) => buffer.read(Uint32Array))),
    );
  });

  // TypeGPU expects a browser's globals.
  Object.assign(globalThis, globals);
  const root = tgpu.initFromDevice({ device: dawn });
  const typed = many(() => root.createBuffer(arrayOf(u32, BYTES / 4)).$usage("storage"));
  const raw = typed.map((buffer) => root.unwrap(buffer));
  for (const buffer of typed) owned.use({ [Symbol.dispose]: () => buffer.destroy() });
  const stamp = stamperOn(dawn, owned);
  const onDawn = (readAll: () => Promise<ArrayLike<number>[]>): Contender["run"] =>
    timed(
      (index, first) => stamp(raw[index]!, first),
      () => dawn.queue.onSubmittedWorkDone(),
      readAll,
    );
  const peer: Contender = {
    by: "TypeGPU, all started at once",
    role: "peer",
    run: onDawn(() => Promise.all(typed.map((buffer) => buffer.read()))),
  };

  const staging = bufferOn(dawn, owned, COUNT * BYTES, STAGING);
  const batched: Contender = {
    by: "Dawn by hand, one submit and one map",
    role: "peer",
    run: onDawn(async () => {
      const encoder = dawn.createCommandEncoder();
      for (const [index, buffer] of raw.entries())
        encoder.copyBufferToBuffer(buffer, 0, staging, index * BYTES, BYTES);
      dawn.queue.submit([encoder.finish()]);
      await staging.mapAsync(MapMode.READ);
      const all = staging.getMappedRange().slice(0);
      staging.unmap();
      return raw.map((_, index) => new Uint32Array(all, index * BYTES, BYTES / 4));
    }),
  };

  const { measurements, ratio } = await raceOn(rig, WORK, "ms", [...Object.values(ours), peer, batched]);
  const targets = Object.entries(ours).map(([backend, contender]) => ({
    what: `${WORK}: ${backend}'s speed ÷ TypeGPU's`,
    goal: 10,
    measured: ratio(peer, contender),
  }));
  return { measurements, targets };
}
