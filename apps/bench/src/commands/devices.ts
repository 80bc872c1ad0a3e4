import { type DeviceDescription, listDevices } from "@spillway/gpu-buffer";
import { type Flags, formatSize } from "../flags.ts";
import { deviceLabel, printJson } from "../output.ts";
import { cpuName, factsOf } from "../runner.ts";

function printDevice(device: DeviceDescription, number: number): void {
  console.log(`${device.backend} ${number}: ${deviceLabel(device)}`);
  console.log(`  driver: ${device.driver}`);
  console.log(`  uploads: ${device.uploadRoute}`);
  if (!device.memory) return;
  const { heaps, types, typeOf, transferQueue } = device.memory;
  console.log(`  transfer queue: ${transferQueue ? "yes" : "no"}`);
  for (const [index, heap] of heaps.entries()) {
    console.log(`  heap ${index}: ${formatSize(heap.bytes)}${heap.deviceLocal ? ", device-local" : ""}`);
  }
  for (const [index, type] of types.entries()) {
    const users = Object.keys(typeOf).filter((kind) => typeOf[kind] === index);
    const usedFor = users.length > 0 ? `; used for ${users.join(", ")}` : "";
    console.log(`  memory type ${index}: heap ${type.heap}, ${type.flags.join(" ") || "no flags"}${usedFor}`);
  }
}

export async function devices(flags: Flags): Promise<void> {
  const start = performance.now();
  const list = await listDevices();
  const wanted = (backend: string): boolean => flags.backend === "auto" || flags.backend === backend;
  const found = list.devices.filter(({ backend }) => wanted(backend));
  const unavailable = Object.entries(list.unavailable).filter(([backend]) => wanted(backend));
  if (flags.json) {
    const first = found[0] && {
      backend: found[0].backend,
      device: deviceLabel(found[0]),
      software: found[0].software,
    };
    return printJson({
      devices: found,
      unavailable: Object.fromEntries(unavailable),
      ...factsOf(undefined, start),
      ...first,
    });
  }
  for (const group of Map.groupBy(found, ({ backend }) => backend).values()) group.forEach(printDevice);
  for (const [backend, reason] of unavailable) console.log(`${backend}: not available. ${reason}`);
  console.log(`cpu: ${cpuName()}`);
}
