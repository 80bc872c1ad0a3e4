import type { Adapter } from "../adapter.ts";
import { VulkanError } from "../errors.ts";
import { decodeString, type Module, Op, StorageClass } from "./module.ts";

const GL_COMPUTE = 5;
const LOCAL_SIZE = 17;
const Decoration = { bufferBlock: 3, binding: 33, descriptorSet: 34 } as const;

/** Matrix, Shader and GroupNonUniform, which every device here has. */
const CORE_CAPABILITIES = [0, 1, 61];
/** Float16, StorageBuffer16BitAccess and UniformAndStorageBuffer16BitAccess. */
const FLOAT16_CAPABILITIES = [9, 4433, 4434];

/** Float64 and Int64. */
const WIDE_CAPABILITIES = [10, 11];

/** Vulkan states no limit, but a software driver keeps these variables on a thread's stack. */
const MAX_LANE_BYTES = 64 << 10;

export interface ShaderBinding {
  readonly set: number;
  readonly binding: number;
  readonly uniform: boolean;
}

function unsupported(message: string): VulkanError {
  return new VulkanError("UNSUPPORTED", message);
}

/** Finds the compute entry point, by name or as the only one, and checks its workgroup size. */
export function findEntryPoint(module: Module, name: string | undefined, { limits }: Adapter): string {
  const entries = module
    .all(Op.entryPoint)
    .filter(([model]) => model === GL_COMPUTE)
    .map(([, id, ...rest]) => ({ id, name: decodeString(rest) }))
    .filter((entry) => /^\P{C}+$/u.test(entry.name));
  const [entry, ...others] = entries.filter((candidate) => name === undefined || candidate.name === name);
  if (!entry || others.length > 0) {
    const names = entries.map((candidate) => candidate.name).join(", ") || "none";
    throw new VulkanError("INVALID_SHADER", `Name one of the shader's compute entry points (${names}).`);
  }
  const size = module
    .all(Op.executionMode)
    .find(([id, mode]) => id === entry.id && mode === LOCAL_SIZE)
    ?.slice(2);
  if (
    !size?.every((lanes, axis) => lanes > 0 && lanes <= limits.maxWorkgroupSize[axis]!) ||
    size.reduce((product, lanes) => product * lanes, 1) > limits.maxWorkgroupLanes
  ) {
    throw unsupported(
      `The workgroup size (${size}) passes this device's limit of (${limits.maxWorkgroupSize}) and ` +
        `${limits.maxWorkgroupLanes} lanes in all.`,
    );
  }
  return entry.name;
}

/** Checks the shader's capabilities and the sizes of its variables against the device. */
export function checkNeeds(module: Module, adapter: Adapter): void {
  const allowed = [
    ...CORE_CAPABILITIES,
    ...(adapter.float16 ? FLOAT16_CAPABILITIES : []),
    ...(adapter.wideNumbers ? WIDE_CAPABILITIES : []),
  ];
  const lacking = module.all(Op.capability).find(([capability]) => !allowed.includes(capability!));
  if (WIDE_CAPABILITIES.includes(lacking?.[0] ?? -1))
    throw unsupported("This device does not support 64-bit numbers in shaders.");
  if (lacking) throw unsupported(`The shader needs SPIR-V capability ${lacking}, which is not enabled.`);

  // Types come before their uses, so one pass sizes them all. Padding is not counted.
  const sizes = new Map<number, number>();
  for (const [id, { op, operands }] of module.definitions) {
    const elements = module.elements(id);
    if (elements) sizes.set(id, elements.count * sizes.get(elements.type)!);
    else if (op === Op.typeStruct)
      sizes.set(
        id,
        operands.slice(1).reduce((sum, type) => sum + sizes.get(type)!, 0),
      );
    else sizes.set(id, op === Op.typeInt || op === Op.typeFloat ? operands[1]! / 8 : 4);
  }
  const requireAtMost = (limit: number, what: string, classes: readonly number[]): void => {
    const bytes = module
      .all(Op.variable)
      .filter(([, , storage]) => classes.includes(storage!))
      .reduce((sum, [type]) => sum + sizes.get(module.pointee(type!)!)!, 0);
    if (bytes > limit)
      throw unsupported(`The shader's ${what} variables take ${bytes} bytes; the limit is ${limit}.`);
  };
  requireAtMost(adapter.limits.maxWorkgroupBytes, "workgroup", [StorageClass.workgroup]);
  requireAtMost(MAX_LANE_BYTES, "private and function", [StorageClass.private, StorageClass.function]);
}

/** The shader's buffers. The layout comes from the code itself, so the two cannot disagree. */
export function findBindings(module: Module): ShaderBinding[] {
  const decorations = new Map(module.all(Op.decorate).map(([id, kind, value]) => [`${id} ${kind}`, value]));
  const unbound: number[] = [
    StorageClass.input,
    StorageClass.workgroup,
    StorageClass.private,
    StorageClass.function,
  ];
  return module
    .all(Op.variable)
    .filter(([, , storage]) => !unbound.includes(storage!))
    .map(([pointerType, id, storage]) => {
      const type = module.pointee(pointerType!)!;
      const set = decorations.get(`${id} ${Decoration.descriptorSet}`);
      const binding = decorations.get(`${id} ${Decoration.binding}`);
      const isBuffer = storage === StorageClass.uniform || storage === StorageClass.storageBuffer;
      if (
        !isBuffer ||
        module.definitions.get(type)?.op !== Op.typeStruct ||
        set === undefined ||
        binding === undefined
      ) {
        throw unsupported("A shader's only resources can be single storage and uniform buffers.");
      }
      const uniform =
        storage === StorageClass.uniform && !decorations.has(`${type} ${Decoration.bufferBlock}`);
      return { set, binding, uniform };
    })
    .sort((a, b) => a.set - b.set || a.binding - b.binding);
}
