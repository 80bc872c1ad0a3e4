import { Owned } from "../../owned.ts";
import { type Findings, type Rig, raceOn } from "./rig.ts";
import { travellers } from "./trips.ts";

const WORK = "4 KiB upload, dispatch and readback";

export async function roundTrip(rig: Rig): Promise<Findings> {
  using owned = new Owned();
  const { ours, peer } = await travellers(rig, owned, { trips: rig.quick ? 20 : 1000, dispatches: 1 });
  const { measurements, ratio } = await raceOn(rig, WORK, "µs", [...Object.values(ours), peer]);
  return {
    measurements,
    targets: [{ what: `${WORK}: Vulkan's speed ÷ Dawn's`, goal: 1.2, measured: ratio(peer, ours.Vulkan) }],
  };
}
