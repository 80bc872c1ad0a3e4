import { ArrayError, type ArrayErrorCode } from "../array/errors.ts";

const KNOWN: Record<string, [code: ArrayErrorCode, reason: string]> = {
  ENOENT: ["NOT_FOUND", "no such file or folder"],
  ENOSPC: ["NO_SPACE", "the disk is full (no space left on device)"],
  EDQUOT: ["NO_SPACE", "the disk quota is used up"],
  EFBIG: ["NO_SPACE", "the file is too large for this file system or the file size limit"],
};

/** Runs file operations, and turns the system's errors into ones that name the user's own path. */
export async function explained<T>(verb: string, path: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw explain(verb, path, error);
  }
}

export function explain(verb: string, path: string, error: unknown): unknown {
  const { code, errno } = error as NodeJS.ErrnoException;
  if (typeof errno !== "number") return error;
  const [kind, reason] = KNOWN[code!] ?? [
    "IO",
    process.getBuiltinModule("node:util").getSystemErrorMessage(errno),
  ];
  return new ArrayError(kind, `Could not ${verb} ${path}: ${reason}.`, { path }, error);
}
