import { type Access, createPlanner } from "@spillway/coherency";
import { Owned } from "../../owned.ts";
import { checkClose } from "../../sample.ts";
import { type Contender, millisecondsOf } from "../suite.ts";
import { type Findings, medianOf, type Rig, raceOn } from "./rig.ts";
import { linksOf, travellers } from "./trips.ts";
import { SMALL_BYTES } from "./words.ts";

const LINKS = 1000;
const WORK = "a chain of 1,000 dispatches";

/** The chain's accesses, told to a planner with no device behind it. Gives milliseconds. */
function plannerAlone(): () => Promise<number> {
  const planner = createPlanner();
  const [start, ping, pong, end] = (["RO", "GC", "GC", "SC"] as const).map((type) => {
    const buffer = { type };
    planner.track(buffer, { type, byteLength: SMALL_BYTES, coherent: true });
    return buffer;
  });
  const links = linksOf(LINKS, start!, [ping!, pong!], end!);
  const access = (buffer: object, write: boolean): Access<object> => ({
    buffer,
    byteOffset: 0,
    byteLength: SMALL_BYTES,
    write,
  });
  let serial = 0;
  return () =>
    millisecondsOf(async () => {
      let barriers = 0;
      planner.beginCpu(access(start!, true));
      planner.endCpu(access(start!, true));
      for (const { input, output } of links) {
        for (const { kind } of planner.gpuCommand(0, "compute", [access(input, false), access(output, true)]))
          if (kind === "barrier") barriers++;
      }
      planner.submit(0);
      planner.beginCpu(access(end!, false));
      planner.finished(0, ++serial);
      planner.endCpu(access(end!, false));
      return () => checkClose("number of barriers", barriers, LINKS - 1, 0);
    });
}

export async function chain(rig: Rig): Promise<Findings> {
  using owned = new Owned();
  const trips = rig.quick ? 1 : 5;
  const { ours, peer } = await travellers(rig, owned, { trips, dispatches: LINKS });
  const replay = plannerAlone();
  const planner: Contender = {
    by: "the planner alone",
    role: "limit",
    run: async () => 1000 * (await medianOf(trips, replay)),
  };
  const { measurements, ratio } = await raceOn(rig, WORK, "µs", [...Object.values(ours), peer, planner]);
  const targets = Object.entries(ours).map(([backend, contender]) => ({
    what: `${WORK}: % in the planner, on ${backend}`,
    goal: 10,
    measured: 100 * ratio(planner, contender),
    atMost: true,
  }));
  return { measurements, targets };
}
