import { type Instruction, type Module, Op, StorageClass, yieldsPointer } from "./module.ts";

const VERSION_WORD = 1;
const VERSION_1_4 = 0x10400;

/**
 * Gives workgroup variables types without offsets and strides. naga decorates every array and struct, since
 * one type may serve a buffer too, and Vulkan forbids that in workgroup memory (VUID-StandaloneSpirv-None-10684).
 */
export function stripWorkgroupLayout(module: Module): Uint32Array {
  const twins = new Map<number, number>();
  /** Returns the undecorated twin of a type, and declares any that is new. */
  const twinOf = (type: number, declarations: Instruction[]): number => {
    const { op, operands } = module.definitions.get(type)!;
    if (op !== Op.typeArray && op !== Op.typeStruct) return type;
    if (!twins.has(type)) {
      const parts = operands
        .slice(1)
        .map((id, i) => (op === Op.typeArray && i === 1 ? id : twinOf(id, declarations)));
      twins.set(type, module.newId());
      declarations.push({ op, operands: [twins.get(type)!, ...parts] });
    }
    return twins.get(type)!;
  };

  // Values keep their old types, so a whole array or struct is converted as it is loaded or stored.
  const twinBehindType = new Map<number, number>();
  const twinBehindPointer = new Map<number, number | undefined>();
  let converts = false;
  const rewritten = module.instructions.flatMap((instruction): Instruction[] => {
    const { op, operands } = instruction;
    const [first, second, third] = operands as [number, number, number];
    if (op === Op.typePointer && second === StorageClass.workgroup) {
      const declarations: Instruction[] = [];
      const twin = twinOf(third, declarations);
      if (twin !== third) twinBehindType.set(first, twin);
      return [...declarations, { op, operands: [first, second, twin] }];
    }
    if (yieldsPointer(op)) twinBehindPointer.set(second, twinBehindType.get(first));
    const twin =
      op === Op.load || op === Op.store ? twinBehindPointer.get(op === Op.load ? third : first) : undefined;
    if (twin === undefined) return [instruction];
    converts = true;
    const value = module.newId();
    return op === Op.load
      ? [
          { op, operands: [twin, value, ...operands.slice(2)] },
          { op: Op.copyLogical, operands: [first, second, value] },
        ]
      : [
          { op: Op.copyLogical, operands: [twin, value, second] },
          { op, operands: [first, value, ...operands.slice(2)] },
        ];
  });
  if (!converts || module.header[VERSION_WORD]! >= VERSION_1_4) return module.encode(rewritten);

  // OpCopyLogical needs SPIR-V 1.4, in which an entry point lists every global and not only its inputs.
  module.header[VERSION_WORD] = VERSION_1_4;
  const globals = module
    .all(Op.variable)
    .filter(([, , storage]) => storage !== StorageClass.function && storage !== StorageClass.input)
    .map(([, id]) => id!);
  return module.encode(
    rewritten.map(({ op, operands }) => ({
      op,
      operands: op === Op.entryPoint ? [...operands, ...globals] : operands,
    })),
  );
}
