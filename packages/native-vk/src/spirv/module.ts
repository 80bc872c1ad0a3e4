import { VulkanError } from "../errors.ts";

/** The opcodes that this folder looks at, from the SPIR-V specification. */
export const Op = {
  extension: 10,
  extInstImport: 11,
  extInst: 12,
  entryPoint: 15,
  executionMode: 16,
  capability: 17,
  typeVoid: 19,
  typeInt: 21,
  typeFloat: 22,
  typeVector: 23,
  typeMatrix: 24,
  typeArray: 28,
  typeRuntimeArray: 29,
  typeStruct: 30,
  typePointer: 32,
  constant: 43,
  constantComposite: 44,
  function: 54,
  functionParameter: 55,
  variable: 59,
  load: 61,
  store: 62,
  accessChain: 65,
  decorate: 71,
  shiftRightLogical: 194,
  shiftRightArithmetic: 195,
  shiftLeftLogical: 196,
  bitwiseAnd: 199,
  copyLogical: 400,
} as const;

export const StorageClass = {
  input: 1,
  uniform: 2,
  workgroup: 4,
  private: 6,
  function: 7,
  storageBuffer: 12,
} as const;

const MAGIC = 0x07230203;
const HEADER_WORDS = 5;
const ID_BOUND_WORD = 3;

export interface Instruction {
  readonly op: number;
  readonly operands: readonly number[];
}

/** A SPIR-V module split into instructions. */
export class Module {
  readonly header: number[];
  readonly instructions: Instruction[] = [];
  /** Types and scalar constants, by id. */
  readonly definitions: Map<number, Instruction> = new Map();

  constructor(words: Uint32Array) {
    if (!(words instanceof Uint32Array) || words[0] !== MAGIC || words.length <= HEADER_WORDS) {
      throw new VulkanError(
        "INVALID_SHADER",
        "Expected a Uint32Array that starts with SPIR-V's magic number.",
      );
    }
    this.header = [...words.subarray(0, HEADER_WORDS)];
    for (let at = HEADER_WORDS; at < words.length; ) {
      const end = at + (words[at]! >>> 16);
      if (end === at || end > words.length) {
        throw new VulkanError("INVALID_SHADER", `The SPIR-V is cut short or damaged at word ${at}.`);
      }
      const instruction = { op: words[at]! & 0xffff, operands: [...words.subarray(at + 1, end)] };
      this.instructions.push(instruction);
      const { op, operands } = instruction;
      if (op >= Op.typeVoid && op <= Op.typePointer) this.definitions.set(operands[0]!, instruction);
      if (op === Op.constant) this.definitions.set(operands[1]!, instruction);
      at = end;
    }
  }

  /** The operands of every instruction with this opcode. */
  all(op: number): (readonly number[])[] {
    return this.instructions.filter((instruction) => instruction.op === op).map(({ operands }) => operands);
  }

  constantValue(id: number): number | undefined {
    const definition = this.definitions.get(id);
    return definition?.op === Op.constant ? definition.operands[2] : undefined;
  }

  pointee(pointerType: number): number | undefined {
    const definition = this.definitions.get(pointerType);
    return definition?.op === Op.typePointer ? definition.operands[2] : undefined;
  }

  /** The element type and count of a vector, a matrix or an array of fixed size. */
  elements(type: number): { type: number; count: number } | undefined {
    const { op, operands } = this.definitions.get(type)!;
    if (op === Op.typeArray) return { type: operands[1]!, count: this.constantValue(operands[2]!)! };
    if (op === Op.typeVector || op === Op.typeMatrix) return { type: operands[1]!, count: operands[2]! };
    return undefined;
  }

  newId(): number {
    return this.header[ID_BOUND_WORD]!++;
  }

  /** New types and constants go in `declarations`, and are placed ahead of the functions. */
  encode(instructions: readonly Instruction[], declarations: readonly Instruction[] = []): Uint32Array {
    const firstFunction = instructions.findIndex(({ op }) => op === Op.function);
    const body = [
      ...instructions.slice(0, firstFunction),
      ...declarations,
      ...instructions.slice(firstFunction),
    ].flatMap(({ op, operands }) => [((operands.length + 1) << 16) | op, ...operands]);
    return Uint32Array.from(this.header.concat(body));
  }
}

/** The only ways in which naga's output comes by a pointer. Their operands start with its type and its id. */
export function yieldsPointer(op: number): boolean {
  return op === Op.variable || op === Op.functionParameter || op === Op.accessChain;
}

export function decodeString(words: readonly number[]): string {
  const bytes = Buffer.from(Uint32Array.from(words).buffer);
  return bytes.toString("utf8", 0, bytes.indexOf(0));
}
