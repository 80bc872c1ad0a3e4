import { type Gpu, type Kernel, ShaderError } from "@spillway/gpu-buffer";
import { ExpressionError, getRequirements, type Program } from "@spillway/kernels";
import { describeExpression } from "@spillway/kernels/expressions";
import type { GeneratedKernel } from "@spillway/kernels/wgsl";

const countLines = (text: string): number => text.split(/\r\n?|\n/).length;

/** Runs `parse`, and gives an error in an expression the class that a GPU's own compiler would. */
export function parseForGpu<T>(parse: () => T): T {
  try {
    return parse();
  } catch (error) {
    throw error instanceof ExpressionError ? new ShaderError(error.text, error, error.label) : error;
  }
}

/** Whether the job must go to the CPU, since narrowing its 64-bit numbers is not an option. */
export function needsCpu(gpu: Gpu, program: Program): boolean {
  const { needs64Bit, needsGpu } = getRequirements(program);
  return needs64Bit && !needsGpu && !gpu.info.wideNumbers;
}

/** Compiles the kernel, so that an error in an expression with no IR form quotes that expression alone. */
export async function compileKernel(gpu: Gpu, { wgsl, functions }: GeneratedKernel): Promise<Kernel> {
  try {
    return await gpu.kernel(wgsl, { floatControls: true });
  } catch (error) {
    if (!(error instanceof ShaderError) || error.line === undefined) throw error;
    let line = error.line - 1;
    for (const expression of functions) {
      const lineCount = countLines(expression.text);
      // The lines just before and after the text are its wrapper, where a wrong type shows.
      if (line <= lineCount + 1) {
        const position =
          line >= 1 && line <= lineCount ? { line, column: error.column } : { line: 1, column: 1 };
        throw new ShaderError(
          expression.text,
          { ...position, reason: error.reason },
          describeExpression(expression),
        );
      }
      line -= lineCount + 2;
    }
    throw error;
  }
}
