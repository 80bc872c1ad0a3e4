import { type Adapter, listAdapters, openDevice } from "@spillway/native-vk";
import type { DeviceDescription, Driver } from "../platform/types.ts";
import { describe, VulkanBackend } from "./backend.ts";
import { placeMemory } from "./placement.ts";

const FLAGS = ["deviceLocal", "hostVisible", "hostCoherent", "hostCached"] as const;

function choose(wanted: string | number = 0): Adapter {
  const adapters = listAdapters();
  const adapter =
    typeof wanted === "number"
      ? adapters[wanted]
      : adapters.find(({ name }) => name.toLowerCase().includes(wanted.toLowerCase()));
  if (adapter) return adapter;
  if (adapters.length === 0)
    throw new Error("No device supports Vulkan 1.2. Install or update the GPU's driver.");
  throw new Error(
    `No device matches "${wanted}". There is: ${adapters.map(({ name }, i) => `${i} ${name}`).join("; ")}.`,
  );
}

async function describeMemory(adapter: Adapter): Promise<DeviceDescription> {
  await using device = openDevice(adapter);
  const placement = placeMemory(adapter);
  const { upload, readback, bidirectional, deviceOnly, scratch, control, stageIn } = placement.memory;
  const classes = Object.entries({
    upload,
    readback,
    bidirectional,
    deviceOnly,
    scratch,
    control,
    staging: stageIn,
  });
  return {
    ...describe(adapter, placement),
    memory: {
      heaps: adapter.heaps,
      types: adapter.memoryTypes.map((type) => ({
        heap: type.heap,
        flags: FLAGS.filter((flag) => type[flag]),
      })),
      typeOf: Object.fromEntries(classes.map(([name, options]) => [name, device.memoryTypeFor(options)])),
      transferQueue: adapter.transferFamily !== undefined,
    },
  };
}

export const vulkanDriver: Driver = {
  async open({ adapter: wanted, uploadRoute, externalBuffers }) {
    const adapter = choose(wanted);
    return new VulkanBackend(openDevice(adapter, { externalBuffers }), placeMemory(adapter, uploadRoute));
  },
  list: () => Promise.all(listAdapters().map(describeMemory)),
};
