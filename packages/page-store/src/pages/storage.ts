import { Mover } from "../tiers/move.ts";
import type { Tier } from "../tiers/tier.ts";
import { Tiers } from "../tiers/tiers.ts";
import type { Home } from "./home.ts";
import { Nodes } from "./nodes.ts";

/** What all the arrays of a store keep their pages in. */
export interface Storage {
  readonly home: Home;
  readonly nodes: Nodes;
  readonly tiers: Tiers;
  readonly mover: Mover;
}

/** With empty caches. */
export function createStorage(home: Home, wanted: readonly Tier[]): Storage {
  const tiers = new Tiers(wanted, home);
  return { home, nodes: new Nodes(home), tiers, mover: new Mover({ home, tiers }) };
}
