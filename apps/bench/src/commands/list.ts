import { listArrays } from "@spillway/array-files/node";
import { printJson } from "../output.ts";

export async function list(file: string, { json }: { json?: boolean }, signal: AbortSignal): Promise<void> {
  const arrays = await listArrays(file, { signal });
  if (json) return printJson({ arrays });
  if (arrays.length === 0) console.log(`${file} holds no arrays.`);
  // A name is the file's own text, and must not steer the terminal.
  const labels = arrays.map(({ name }) => name.replace(/\p{Cc}/gu, "\ufffd") || "(no name)");
  const width = labels.reduce((widest, label) => Math.max(widest, Math.min(label.length, 60)), 0);
  for (const [i, array] of arrays.entries()) {
    const what = array.refusal === undefined ? `(${array.shape.join(", ")}) ${array.dtype}` : array.refusal;
    console.log(`${labels[i]!.padEnd(width)}  ${what}`);
  }
}
