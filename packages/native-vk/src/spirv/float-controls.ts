import type { FloatControls } from "../addon.ts";
import { type Instruction, type Module, Op } from "./module.ts";

/** From SPV_KHR_float_controls. */
const CONTROLS = {
  specialValues: { capability: 4466, mode: 4461 },
  subnormals: { capability: 4464, mode: 4459 },
  roundToEven: { capability: 4467, mode: 4462 },
} as const;
const EXTENSION = "SPV_KHR_float_controls\0\0";

/** VkShaderFloatControlsIndependence. */
const Independence = { only32: 0, all: 1 } as const;

function isAllowed(controls: FloatControls, name: keyof typeof CONTROLS, width: 32 | 64): boolean {
  const independence = name === "specialValues" ? Independence.all : controls[`${name}Independence`];
  const isIndependent =
    independence === Independence.all || (independence === Independence.only32 && width === 32);
  return isIndependent && controls[`${name}${width}`];
}

/** Requests each IEEE 754 behavior that the device offers: NaN, infinity and signed zero; subnormals; ties to even. */
export function addFloatControls(module: Module, controls: FloatControls): Uint32Array {
  const widths = module.all(Op.typeFloat).flatMap(([, bits]) => (bits === 32 || bits === 64 ? [bits] : []));
  const capabilities: Instruction[] = [];
  const modes: Instruction[] = [];
  for (const [name, { capability, mode }] of Object.entries(CONTROLS)) {
    const allowed = widths.filter((width) =>
      isAllowed(controls, name as keyof typeof CONTROLS, width as 32 | 64),
    );
    if (allowed.length > 0) capabilities.push({ op: Op.capability, operands: [capability] });
    for (const [, entryPoint] of module.all(Op.entryPoint))
      modes.push(...allowed.map((width) => ({ op: Op.executionMode, operands: [entryPoint!, mode, width] })));
  }
  const extension = {
    op: Op.extension,
    operands: [...new Uint32Array(new TextEncoder().encode(EXTENSION).buffer)],
  };
  const getEnd = (op: number): number => module.instructions.findLastIndex((each) => each.op === op) + 1;
  const instructions = module.instructions
    .toSpliced(getEnd(Op.entryPoint), 0, ...modes)
    .toSpliced(getEnd(Op.capability), 0, ...capabilities, extension);
  return module.encode(instructions);
}
