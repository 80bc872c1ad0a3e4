import { delimiter, resolve } from "node:path";
import { DEVICE_TYPES, type DeviceTable } from "./tables.ts";

const VALIDATION_LAYER = "VK_LAYER_KHRONOS_validation";
export const TEST_LAYER = "VK_LAYER_SPILLWAY_test";

/**
 * Every Vulkan instance, Dawn's and those of child processes too, runs under the Khronos layer. Any message
 * is printed and then stops the process with SIGTRAP, so none can go unnoticed.
 */
export const VALIDATION: Readonly<Record<string, string>> = {
  VK_INSTANCE_LAYERS: VALIDATION_LAYER,
  VK_KHRONOS_VALIDATION_VALIDATE_SYNC: "true",
  VK_KHRONOS_VALIDATION_SYNCVAL_SHADER_ACCESSES_HEURISTIC: "true",
  VK_KHRONOS_VALIDATION_REPORT_FLAGS: "error,warn,perf",
  VK_KHRONOS_VALIDATION_DEBUG_ACTION: "VK_DBG_LAYER_ACTION_LOG_MSG,VK_DBG_LAYER_ACTION_BREAK",
};

/** The variables under which the software driver is the only device, and poses as the table's. */
export function poseAs(table: DeviceTable): Record<string, string> {
  const { transferQueue = table.deviceType === "DISCRETE_GPU" } = table;
  const layerPaths = [resolve(import.meta.dirname, "../../prebuilds"), process.env.VK_ADD_LAYER_PATH];
  return {
    ...VALIDATION,
    // The first is nearest the application, so validation judges it by the table that it sees.
    VK_INSTANCE_LAYERS: [VALIDATION_LAYER, TEST_LAYER].join(delimiter),
    VK_ADD_LAYER_PATH: layerPaths.filter(Boolean).join(delimiter),
    VK_LOADER_DRIVERS_SELECT: "*lvp*",
    SPILLWAY_LAYER_NAME: table.id,
    SPILLWAY_LAYER_DEVICE_TYPE: `${DEVICE_TYPES.indexOf(table.deviceType)}`,
    SPILLWAY_LAYER_HEAPS: table.heaps.map(({ size, flags }) => `${size}:${flags}`).join(),
    SPILLWAY_LAYER_TYPES: table.types.map((type) => `${type.heapIndex}:${type.propertyFlags}`).join(),
    SPILLWAY_LAYER_ATOM: `${table.nonCoherentAtomSize}`,
    SPILLWAY_LAYER_ALIGNMENT: `${table.minStorageBufferOffsetAlignment}`,
    SPILLWAY_LAYER_TRANSFER_QUEUE: transferQueue ? "1" : "0",
  };
}
