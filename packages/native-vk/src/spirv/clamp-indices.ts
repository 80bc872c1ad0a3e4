import { VulkanError } from "../errors.ts";
import { decodeString, type Instruction, type Module, Op, yieldsPointer } from "./module.ts";

const GLSL_UMIN = 38;

/**
 * Clamps each computed index into a vector, a matrix or an array of fixed size, as WebGPU does.
 *
 * `robustBufferAccess` guards buffers only. A stray index into a workgroup, private or function variable
 * would reach the process's own memory on a software driver, and could lose the device on a GPU.
 * The module must come from naga, which always imports GLSL.std.450.
 */
export function clampIndices(module: Module): Uint32Array {
  const glsl = module.all(Op.extInstImport).find(([, ...name]) => decodeString(name) === "GLSL.std.450")![0]!;
  const declarations: Instruction[] = [];
  const declare = (op: number, operands: (id: number) => number[]): number => {
    const id = module.newId();
    declarations.push({ op, operands: operands(id) });
    return id;
  };
  const u32 =
    module.all(Op.typeInt).find(([, bits, signed]) => bits === 32 && signed === 0)?.[0] ??
    declare(Op.typeInt, (id) => [id, 32, 0]);

  const wideTypes = module.all(Op.typeInt).flatMap(([id, bits]) => (bits === 64 ? [id] : []));
  const wideValues = new Set(
    module.instructions.flatMap(({ op, operands }) =>
      op !== Op.typeInt && wideTypes.includes(operands[0]) ? [operands[1]] : [],
    ),
  );

  const pointees = new Map<number, number | undefined>();
  const body = module.instructions.flatMap((instruction): Instruction[] => {
    const { op, operands } = instruction;
    if (yieldsPointer(op)) pointees.set(operands[1]!, module.pointee(operands[0]!));
    if (op !== Op.accessChain) return [instruction];

    const clamps: Instruction[] = [];
    let type = pointees.get(operands[2]!)!;
    const indices = operands.slice(3).map((index) => {
      if (wideValues.has(index)) throw new VulkanError("UNSUPPORTED", "An index must have 32 bits; got 64.");
      const constant = module.constantValue(index);
      const elements = module.elements(type);
      const parent = module.definitions.get(type)!;
      type = parent.operands[parent.op === Op.typeStruct ? 1 + constant! : 1]!;
      if (!elements || (constant !== undefined && constant < elements.count)) return index;
      const last = declare(Op.constant, (id) => [u32, id, elements.count - 1]);
      const clamped = module.newId();
      clamps.push({ op: Op.extInst, operands: [u32, clamped, glsl, GLSL_UMIN, index, last] });
      return clamped;
    });
    return [...clamps, { op, operands: [...operands.slice(0, 3), ...indices] }];
  });

  return module.encode(body, declarations);
}
