import { describe, expect, test } from "vitest";
import { available, hasBackend, runModule } from "#testing";

const twoDispatches = (between, env) =>
  runModule(
    import.meta.url,
    `import { Commands, openDevice } from "@spillway/native-vk";
     import { translate } from "naga-wasm";
     const source = \`@group(0) @binding(0) var<storage> a: u32;
       @group(0) @binding(1) var<storage, read_write> b: u32;
       @compute @workgroup_size(1) fn main() { b = a; }\`;
     const device = openDevice();
     const pipeline = await device.createPipeline(translate({ from: "wgsl", to: "spirv", source }));
     const range = () => ({ buffer: device.createBuffer(16, { memory: "device" }), byteOffset: 0, byteLength: 16 });
     const [a, b, c] = [range(), range(), range()];
     device.compute.submit(new Commands().dispatch(pipeline, [a, b], [1])${between}.dispatch(pipeline, [b, c], [1]));
     await device.close();`,
    env,
  );

const BARRIER = '.barrier(["compute"], ["compute"])';
const layerLoads = () =>
  /Insert instance layer "?VK_LAYER_KHRONOS_validation/.test(
    twoDispatches(BARRIER, { VK_LOADER_DEBUG: "layer" }).stderr,
  );

describe.runIf((await hasBackend("vulkan")) && available("the Khronos validation layer", layerLoads()))(
  "the validation layer, as every test runs under it",
  () => {
    test("is silent on correct code", () => {
      expect(twoDispatches(BARRIER)).toMatchObject({ status: 0, stdout: "" });
    });

    test("stops a process that omits a barrier", () => {
      const { signal, stdout } = twoDispatches("");
      expect(stdout).toContain("SYNC-HAZARD");
      expect(signal).toBe("SIGTRAP");
    });
  },
);
