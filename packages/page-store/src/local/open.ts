import { assembleStore } from "../store/store.ts";
import type { Store, StoreOptions } from "../store/types.ts";
import { checkCapacity, type Tier } from "../tiers/tier.ts";
import { LocalBackend } from "./backend.ts";
import type { Folder } from "./folder.ts";

export function openLocalStore(
  openFolder: () => Promise<Folder> | Folder,
  tiers: readonly Tier[],
  options: StoreOptions,
  temporary: boolean,
): Promise<Store> {
  const readOnly = !temporary && options.readOnly === true;
  const durable = !temporary && options.durable !== false;
  return assembleStore({
    tiers,
    readOnly,
    temporary,
    async openBackend() {
      const { capacityBytes } = options;
      if (capacityBytes !== undefined) checkCapacity(capacityBytes);
      return new LocalBackend(await openFolder(), { capacityBytes, readOnly, durable });
    },
  });
}
