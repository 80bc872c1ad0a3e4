import { Commands, type Device, openDevice, type VulkanBuffer, VulkanError } from "@spillway/native-vk";
import { type Contender, rateOf } from "../suite.ts";
import { type Findings, type Rig, raceOn } from "./rig.ts";
import { checkWords, freshFirst } from "./words.ts";

const WORK = "CPU reads of mapped memory";
const USES = ["upload", "readback"] as const;

/** A table can list types that no buffer may use, and heaps that are full. */
function tryBuffer(device: Device, type: number, byteLength: number): VulkanBuffer | undefined {
  try {
    return device.createBuffer(byteLength, { memory: "readback", memoryTypes: [type] });
  } catch (error) {
    if (!(error instanceof VulkanError) || error.code === "DEVICE_LOST") throw error;
    console.error(`Leaving out memory type ${type}: ${error.message}`);
    return undefined;
  }
}

/** For each type that the CPU can map: the GPU fills a buffer, then the CPU invalidates it and copies it out. */
export async function memoryTypes(rig: Rig): Promise<Findings> {
  const { adapter, quick } = rig;
  await using device = openDevice(adapter);
  const byteLength = (quick ? 1 : 16) << 20;
  const into = new Uint32Array(byteLength / 4);
  const typeFor = (memory: (typeof USES)[number]): number => device.memoryTypeFor({ memory });

  const contenders = new Map<number, Contender>();
  for (const [index, type] of adapter.memoryTypes.entries()) {
    const buffer = type.hostVisible ? tryBuffer(device, index, byteLength) : undefined;
    if (!buffer) continue;
    const flags = (["deviceLocal", "hostCoherent", "hostCached"] as const).filter((flag) => type[flag]);
    const uses = USES.filter((use) => typeFor(use) === index);
    contenders.set(index, {
      by: `type ${index}: ${flags.join(" ")}${uses.length > 0 ? ` (${uses.join(", ")})` : ""}`,
      role: "limit",
      async run() {
        const word = freshFirst();
        const fill = new Commands().fill({ buffer, byteOffset: 0, byteLength }, word);
        await device.compute.wait(device.compute.submit(fill.barrier(["transfer"], ["host"])));
        return rateOf(byteLength, async () => {
          buffer.invalidate();
          into.set(new Uint32Array(buffer.mapped!));
          return () => checkWords(into, byteLength, word, 0);
        });
      },
    });
  }

  const { measurements, ratio } = await raceOn(rig, WORK, "GB/s", [...contenders.values()]);
  const [upload, readback] = USES.map((use) => contenders.get(typeFor(use)));
  if (adapter.kind !== "discrete" || !upload || !readback) return { measurements, targets: [] };
  return {
    measurements,
    targets: [{ what: `${WORK}: readback ÷ upload`, goal: 4, measured: ratio(readback, upload) }],
  };
}
