import { type Instruction, type Module, Op } from "./module.ts";

const SHIFTS: readonly number[] = [Op.shiftRightLogical, Op.shiftRightArithmetic, Op.shiftLeftLogical];

/**
 * Takes each shift's count modulo the shifted type's width, as WGSL defines it. In SPIR-V a larger count is undefined,
 * and GPUs differ. The module must come from naga, whose counts have 32 bits.
 */
export function maskShifts(module: Module): Uint32Array {
  const declarations: Instruction[] = [];
  const declared = new Map<string, number>();
  const declare = (op: number, getOperands: (id: number) => number[]): number => {
    const key = `${op} ${getOperands(0)}`;
    // A type may be declared only once.
    const isType = op === Op.typeInt || op === Op.typeVector;
    const existing =
      isType && module.all(op).find((operands) => `${operands}` === `${getOperands(operands[0]!)}`);
    if (existing) return existing[0]!;
    if (!declared.has(key)) {
      declared.set(key, module.newId());
      declarations.push({ op, operands: getOperands(declared.get(key)!) });
    }
    return declared.get(key)!;
  };
  const masks = new Map<number, { countType: number; mask: number }>();
  const createMask = (type: number): { countType: number; mask: number } => {
    const vector = module.elements(type);
    const width = module.definitions.get(vector?.type ?? type)!.operands[1]!;
    const u32 = declare(Op.typeInt, (id) => [id, 32, 0]);
    const scalar = declare(Op.constant, (id) => [u32, id, width - 1]);
    if (!vector) return { countType: u32, mask: scalar };
    const countType = declare(Op.typeVector, (id) => [id, u32, vector.count]);
    const parts = new Array<number>(vector.count).fill(scalar);
    return { countType, mask: declare(Op.constantComposite, (id) => [countType, id, ...parts]) };
  };

  const body = module.instructions.flatMap((instruction): Instruction[] => {
    if (!SHIFTS.includes(instruction.op)) return [instruction];
    const [type, result, value, count] = instruction.operands as [number, number, number, number];
    if (!masks.has(type)) masks.set(type, createMask(type));
    const { countType, mask } = masks.get(type)!;
    const masked = module.newId();
    return [
      { op: Op.bitwiseAnd, operands: [countType, masked, count, mask] },
      { op: instruction.op, operands: [type, result, value, masked] },
    ];
  });
  return module.encode(body, declarations);
}
