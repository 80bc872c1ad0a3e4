import { openDevice } from "@spillway/native-vk";
import { translate } from "naga-wasm";
import { onTestFinished } from "vitest";

export const spirv = (source) => translate({ from: "wgsl", to: "spirv", source });
export const whole = (buffer) => ({ buffer, byteOffset: 0, byteLength: buffer.byteLength });
export const failsWith = (code) => ({ name: "VulkanError", code });

export const DOUBLE = `
  @group(0) @binding(0) var<storage, read> a: array<u32>;
  @group(1) @binding(3) var<storage, read_write> b: array<u32>;
  @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) { b[id.x] = 2u * a[id.x]; }`;

/** Takes some milliseconds for each thousand workgroups, on any device. */
export const SLOW = `
  @group(0) @binding(0) var<storage, read_write> a: array<u32>;
  @compute @workgroup_size(64) fn main(@builtin(local_invocation_index) lane: u32) {
    var x = lane;
    for (var i = 0u; i < 20000u; i++) { x = (x ^ (x >> 7u)) * 2654435761u + 1u; }
    a[lane] = x | 1u;
  }`;

export const slowGroups = (device) => [
  device.adapter.kind === "software" || device.adapter.driver.startsWith("llvmpipe") ? 256 : 65535,
];

export function open() {
  const device = openDevice();
  onTestFinished(() => device.close());
  return device;
}

export function errorOf(call) {
  try {
    call();
  } catch (error) {
    return error;
  }
}
