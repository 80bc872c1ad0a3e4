import { statSync } from "node:fs";
import { join } from "node:path";
import { openStore } from "@spillway/page-store/node";
import { onTestFinished } from "vitest";
import { temporaryFolder } from "#testing";
import { bytesOf, PAGE, pattern } from "./bytes.ts";

export async function open(folder, options = {}) {
  const store = await openStore(folder, { durable: false, ...options });
  onTestFinished(() => store.discard());
  return store;
}

/** A store with a committed array "u". */
export async function filled(pages = 8, options = {}) {
  const folder = temporaryFolder();
  const store = await open(folder, options);
  const bytes = pattern(pages * PAGE, 1);
  const u = await store.create("u", bytesOf(pages));
  await u.write(0, bytes);
  await store.commit();
  const pagesFile = join(folder, "spillway.pages");
  return { folder, store, u, bytes, pagesFile, size: () => statSync(pagesFile).size };
}
