import { readFileSync } from "node:fs";
import { join } from "node:path";

/** In the order of VkPhysicalDeviceType. */
export const DEVICE_TYPES = ["OTHER", "INTEGRATED_GPU", "DISCRETE_GPU", "VIRTUAL_GPU", "CPU"] as const;

/** A device's memory, in Vulkan's own names and flag bits. */
export interface DeviceTable {
  readonly id: string;
  readonly deviceType: (typeof DEVICE_TYPES)[number];
  readonly nonCoherentAtomSize: number;
  readonly minStorageBufferOffsetAlignment: number;
  readonly heaps: readonly { readonly size: number; readonly flags: number }[];
  readonly types: readonly { readonly heapIndex: number; readonly propertyFlags: number }[];
  /** Whether there is a transfer-only queue family. By default a discrete GPU has one. */
  readonly transferQueue?: boolean;
}

const filled = (list: unknown): boolean => Array.isArray(list) && list.length > 0;

/** Reads `{ "devices": [table, …] }`. The layer checks the numbers themselves. */
export function readTables(path: string): readonly DeviceTable[] {
  const devices: readonly DeviceTable[] = JSON.parse(readFileSync(path, "utf8"))?.devices;
  if (!filled(devices)) throw new Error(`${path} has no "devices" list with a table in it.`);
  for (const [index, table] of devices.entries()) {
    const valid = {
      id: typeof table?.id === "string" && table.id !== "",
      deviceType: DEVICE_TYPES.includes(table?.deviceType),
      nonCoherentAtomSize: Number.isInteger(table?.nonCoherentAtomSize),
      minStorageBufferOffsetAlignment: Number.isInteger(table?.minStorageBufferOffsetAlignment),
      heaps: filled(table?.heaps),
      types: filled(table?.types),
    };
    const faults = Object.entries(valid).flatMap(([field, ok]) => (ok ? [] : [field]));
    if (faults.length > 0) throw new Error(`Table ${index} of ${path} needs a valid ${faults.join(", ")}.`);
  }
  return devices;
}

/** The devices that every test run poses as. */
export const PROFILES: readonly DeviceTable[] = readTables(join(import.meta.dirname, "profiles.json"));
