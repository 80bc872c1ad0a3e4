/** Undefined in a bundle that lacks the worker's module. The calling thread then does all the work. */
export function findWorkerProgram(): string | undefined {
  try {
    return import.meta.resolve("#node-worker");
  } catch {
    return undefined;
  }
}
