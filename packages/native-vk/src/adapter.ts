import { type FloatControls, type Limits, loadAddon, type NativeAdapter } from "./addon.ts";

/** In the order of VkPhysicalDeviceType. */
const KINDS = ["other", "integrated", "discrete", "virtual", "software"] as const;
export type AdapterKind = (typeof KINDS)[number];
const BEST_FIRST: readonly AdapterKind[] = ["discrete", "integrated", "virtual", "other", "software"];

const QUEUE_GRAPHICS = 1;
const QUEUE_COMPUTE = 2;
const QUEUE_TRANSFER = 4;

export interface MemoryHeap {
  readonly bytes: number;
  readonly deviceLocal: boolean;
}

export interface MemoryType {
  readonly heap: number;
  readonly deviceLocal: boolean;
  readonly hostVisible: boolean;
  readonly hostCoherent: boolean;
  readonly hostCached: boolean;
}

export interface Adapter {
  /** The loader's number for the device, which is not its place in `listAdapters()`. */
  readonly id: number;
  readonly name: string;
  readonly driver: string;
  readonly kind: AdapterKind;
  readonly apiVersion: string;
  readonly float16: boolean;
  /** Shaders can use 64-bit floats and integers. */
  readonly wideNumbers: boolean;
  readonly floatControls: FloatControls;
  /** Whether `device.importBuffer` can work. */
  readonly importsHostMemory: boolean;
  readonly limits: Limits;
  readonly heaps: readonly MemoryHeap[];
  readonly memoryTypes: readonly MemoryType[];
  readonly computeFamily: number;
  /** The family of the copy engine, where the device has one. */
  readonly transferFamily: number | undefined;
  /** How many bits of a timestamp count; 0 if there are no timestamps. */
  readonly timestampBits: number;
}

function describe(native: NativeAdapter, id: number): Adapter {
  const { name, driver, float16, importsHostMemory, limits, families, apiVersion } = native;
  const computeFamily = families.findIndex(({ flags }) => flags & QUEUE_COMPUTE);
  const work = QUEUE_GRAPHICS | QUEUE_COMPUTE | QUEUE_TRANSFER;
  const transferFamily = families.findIndex(({ flags }) => (flags & work) === QUEUE_TRANSFER);
  return {
    id,
    name,
    driver,
    kind: KINDS[native.type] ?? "other",
    apiVersion: `${apiVersion >>> 22}.${(apiVersion >>> 12) & 0x3ff}.${apiVersion & 0xfff}`,
    float16,
    wideNumbers: native.wideNumbers,
    floatControls: native.floatControls,
    importsHostMemory,
    limits,
    heaps: native.heaps.map(({ bytes, flags }) => ({ bytes, deviceLocal: (flags & 1) !== 0 })),
    memoryTypes: native.memoryTypes.map(({ heap, flags }) => ({
      heap,
      deviceLocal: (flags & 1) !== 0,
      hostVisible: (flags & 2) !== 0,
      hostCoherent: (flags & 4) !== 0,
      hostCached: (flags & 8) !== 0,
    })),
    computeFamily,
    transferFamily: transferFamily < 0 ? undefined : transferFamily,
    timestampBits: families[computeFamily]?.timestampBits ?? 0,
  };
}

/**
 * The devices with Vulkan 1.2 and a compute queue: discrete GPUs first, software drivers last, and newer
 * drivers before older ones. Throws NO_DRIVER when there is no loader or driver.
 */
export function listAdapters(): Adapter[] {
  return loadAddon()
    .adapters()
    .map((native, id) => ({ adapter: describe(native, id), version: native.apiVersion }))
    .filter(({ adapter }) => adapter.computeFamily >= 0)
    .sort(
      (a, b) =>
        BEST_FIRST.indexOf(a.adapter.kind) - BEST_FIRST.indexOf(b.adapter.kind) || b.version - a.version,
    )
    .map(({ adapter }) => adapter);
}
