// Commits one step after another, until it is ended.
import { openStore } from "@spillway/page-store/browser";
import { bytesOf, PAGE, pattern } from "./bytes.ts";

self.onmessage = async ({ data: name }) => {
  const store = await openStore(name, { tiers: [] });
  const array = await store.create("u", bytesOf(16));
  for (let step = 1; ; step++) {
    await array.write(0, pattern(16 * PAGE, step));
    await store.commit({ meta: { step } });
    self.postMessage(step);
  }
};
