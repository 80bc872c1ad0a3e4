import { Owned } from "../../owned.ts";
import { type Contender, rateOf } from "../suite.ts";
import { bufferOn, readThrough, STAGING, STORAGE, stamperOn } from "./by-hand.ts";
import { type Findings, medianOf, onBoth, type Rig, raceOn } from "./rig.ts";
import { checkWords, freshFirst, STAMP, stampInto, workgroupsFor } from "./words.ts";

const BYTES = 16 << 20;
const WORK = "read back 16 MiB";

/** The clock starts once the kernel that wrote the buffer has finished. */
export async function largeRead(rig: Rig): Promise<Findings> {
  const { dawn, quick } = rig;
  using owned = new Owned();
  const into = new Uint32Array(BYTES / 4);
  const timed =
    (produce: (first: number) => unknown, read: () => unknown): Contender["run"] =>
    () =>
      medianOf(quick ? 1 : 5, async () => {
        const first = freshFirst();
        await produce(first);
        return rateOf(BYTES, async () => {
          await read();
          return () => checkWords(into, BYTES, first);
        });
      });

  const ours = await onBoth(rig, async (gpu) => {
    const kernel = await gpu.kernel(STAMP);
    const output = owned.use(gpu.readback(BYTES));
    const produce = (first: number): Promise<void> => {
      gpu.dispatch(kernel, { first, output }, workgroupsFor(BYTES));
      return gpu.idle();
    };
    return timed(produce, () => output.read(into));
  });

  const stamp = stamperOn(dawn, owned);
  const [output, staging] = [bufferOn(dawn, owned, BYTES, STORAGE), bufferOn(dawn, owned, BYTES, STAGING)];
  const peer: Contender = {
    by: "Dawn by hand, reused staging",
    role: "peer",
    run: timed(
      (first) => {
        stamp(output, first);
        return dawn.queue.onSubmittedWorkDone();
      },
      () => readThrough(dawn, dawn.createCommandEncoder(), output, staging, into),
    ),
  };

  const plain = new Uint32Array(BYTES / 4);
  const copy: Contender = {
    by: "one copy between arrays",
    role: "limit",
    run: timed(
      (first) => stampInto(plain, first),
      () => into.set(plain),
    ),
  };

  const { measurements, ratio } = await raceOn(rig, WORK, "GB/s", [...Object.values(ours), peer, copy]);
  return {
    measurements,
    targets: [{ what: `${WORK}: Vulkan ÷ Dawn`, goal: 3, measured: ratio(ours.Vulkan, peer) }],
  };
}
