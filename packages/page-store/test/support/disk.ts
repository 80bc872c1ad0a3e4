// Watches, and can fail, the real file calls that a store makes.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { basename } from "node:path";
import { onTestFinished } from "vitest";

/** `hook({ verb, file, position, bytes })` runs before each call, and fails it by throwing. */
export function watchDisk() {
  const disk = { hook: (_call) => {} };
  const names = new Map();
  // These run last first.
  onTestFinished(syncBuiltinESMExports);
  const transfer = (verb, fd, [bytes, at, count, position]) => {
    if (names.has(fd))
      disk.hook({ verb, file: names.get(fd), position, bytes: bytes.subarray(at, at + count) });
  };
  for (const verb of ["read", "write"]) {
    const real = fs[`${verb}Sync`];
    fs[`${verb}Sync`] = (fd, ...args) => {
      transfer(verb, fd, args);
      return real(fd, ...args);
    };
    onTestFinished(() => {
      fs[`${verb}Sync`] = real;
    });
  }
  const { open } = fs.promises;
  fs.promises.open = async (path, ...rest) => {
    const file = basename(path);
    disk.hook({ verb: "open", file });
    const handle = await open(path, ...rest);
    const { fd } = handle;
    names.set(fd, file);
    handle.on("close", () => names.delete(fd));
    for (const verb of ["read", "write", "datasync", "sync", "truncate", "stat"]) {
      const real = handle[verb].bind(handle);
      handle[verb] = async (...args) => {
        if (verb === "read" || verb === "write") transfer(verb, fd, args);
        else await disk.hook({ verb, file, position: args[0] });
        return real(...args);
      };
    }
    return handle;
  };
  syncBuiltinESMExports();
  onTestFinished(() => {
    fs.promises.open = open;
  });
  return Object.assign(disk, { openFiles: () => names.size });
}

export function systemError(code) {
  return Object.assign(new Error(code), { code, errno: code === "ENOSPC" ? -28 : -5 });
}
