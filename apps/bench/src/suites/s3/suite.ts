import type { S3Client } from "@aws-sdk/client-s3";
import { openStore, type S3StoreOptions } from "@spillway/page-store/node";
import { formatSize } from "../../flags.ts";
import { MissingTool } from "../../output.ts";
import { cpuName } from "../../runner.ts";
import { type Contender, type Measurement, median, race, rateOf, type Suite, type Target } from "../suite.ts";
import { clientFor, MiB } from "./data.ts";
import { startMinio } from "./minio.ts";
import { contend, fill, requestsForOnePage, requestsOf, scan } from "./ours.ts";
import { PlainObjects, TUNINGS, writeZarr, zarrLoop } from "./peers.ts";

const LATENCY_MS = 20;
/** A tier that is asked for keeps all that is read. The default one waits for spare time, or a second reading. */
const FOLDER_TIER = [{ kind: "folder", capacityBytes: 1 << 30 }] as const;

/** The work checks its own answer as it goes. */
const speedOf = (byteLength: number, work: () => Promise<void>): Promise<number> =>
  rateOf(byteLength, () => work().then(() => () => {}));

export const s3Suite: Suite = async ({ quick, signal }) => {
  await using minio = await startMinio().catch((error: NodeJS.ErrnoException) => {
    throw error.code === "ENOENT" ? new MissingTool("The s3 suite needs `minio` on the path.") : error;
  });
  const byteLength = (quick ? 16 : 512) * MiB;
  const zarrBytes = (quick ? 2 : 32) * MiB;
  const rounds = quick ? 1 : 5;
  const base = await minio.createBucket();
  const bucket = base.slice("s3://".length);
  const url = `${base}/store`;
  const [near, far] = [clientFor(minio, 0), clientFor(minio, LATENCY_MS)];
  const measurements: Measurement[] = [];
  const targets: Target[] = [];
  const note = (work: string, by: string, unit: string, figure: number): void => {
    measurements.push({ work, by, role: "ours", unit, samples: [figure] });
  };
  const plain = new PlainObjects(bucket, byteLength);

  const cold = (by: string, options: S3StoreOptions): Contender => ({
    by,
    role: "ours",
    async run() {
      await using store = await openStore(url, { ...options, readOnly: true });
      return await speedOf(byteLength, () => scan(store));
    },
  });

  const bestSdk = async (client: S3Client): Promise<Contender> => {
    let best = { tuning: TUNINGS[0]!, speed: 0 };
    for (const tuning of quick ? [] : TUNINGS) {
      const speed = await speedOf(byteLength, () => plain.read(client, tuning));
      if (speed > best.speed) best = { tuning, speed };
    }
    const by = `bare SDK, ${best.tuning.lanes} × ${formatSize(best.tuning.requestBytes)}`;
    return { by, role: "limit", run: () => speedOf(byteLength, () => plain.read(client, best.tuning)) };
  };

  try {
    console.error("Timing sequential writes");
    for (const [name, bytes] of [["small", MiB] as const, ["store", byteLength] as const]) {
      await using store = await openStore(`${base}/${name}`, { client: near });
      const speed = await speedOf(bytes, () => fill(store, bytes));
      if (name === "small") continue;
      note("write and commit", "Spillway", "GB/s", speed);
      note("requests for the whole array", "write and commit", "requests", requestsOf(store));
    }
    const samples = [await speedOf(byteLength, () => plain.write(near))];
    measurements.push({ work: "write and commit", by: "bare SDK", role: "limit", unit: "GB/s", samples });
    await writeZarr(near, bucket, zarrBytes);

    for (const client of [near, far]) {
      const work = client === near ? "cold scan" : `cold scan, ${LATENCY_MS} ms a request`;
      const loop = await zarrLoop(client, bucket);
      const contenders: Contender[] = [
        cold("Spillway, default tiers", { client }),
        cold("Spillway, no tiers", { client, tiers: [] }),
        await bestSdk(client),
        { by: "zarrita, chunk by chunk", role: "peer", run: () => speedOf(zarrBytes, loop) },
      ];
      const results = await race(work, "GB/s", contenders, rounds, signal);
      const [tiered, bare, sdk, zarrita] = results.map((each) => median(each.samples));
      measurements.push(...results);
      targets.push(
        { what: `${work}: default tiers against the bare SDK`, goal: 0.9, measured: tiered! / sdk! },
        { what: `${work}: no tiers against the bare SDK`, goal: 0.9, measured: bare! / sdk! },
      );
      if (client === far)
        targets.push({
          what: `${work}: default tiers against zarrita`,
          goal: 2,
          measured: tiered! / zarrita!,
        });
    }

    for (const tiers of [FOLDER_TIER, undefined]) {
      const by = tiers ? "a folder tier" : "default tiers";
      await using store = await openStore(url, { client: far, tiers, readOnly: true });
      for (const pass of ["first", "second", "third"]) {
        const before = requestsOf(store);
        note(`scans in a row, ${by}`, pass, "GB/s", await speedOf(byteLength, () => scan(store)));
        const measured = requestsOf(store) - before;
        note(`requests in those scans, ${by}`, pass, "requests", measured);
        if (pass === (tiers ? "second" : "third"))
          targets.push({ what: `requests in a ${pass} scan, ${by}`, goal: 0, measured, atMost: true });
      }
    }

    const [small, large] = [
      await requestsForOnePage(`${base}/small`, { client: near }),
      await requestsForOnePage(url, { client: near }),
    ];
    note("commit one page", "of 1 MiB", "requests", small);
    note("commit one page", `of ${formatSize(byteLength)}`, "requests", large);
    targets.push({
      what: "further requests to commit a page of the larger array",
      goal: 1,
      measured: large - small,
      atMost: true,
    });

    console.error("Timing writers that race");
    for (const writers of quick ? [2] : [1, 4, 16]) {
      signal.throwIfAborted();
      const { perSecond, requests } = await contend(
        `${base}/race-${writers}`,
        { client: far, tiers: [] },
        writers,
        quick ? 1 : Math.max(4, 16 / writers),
      );
      note(`commits, ${LATENCY_MS} ms a request`, `${writers} writing`, "commits/s", perSecond);
      note("requests for each of those commits", `${writers} writing`, "requests", requests);
    }
  } finally {
    near.destroy();
    far.destroy();
  }
  const method =
    `${formatSize(byteLength)} on a MinIO that shares this machine's cores (zarrita reads ${formatSize(zarrBytes)} in raw 1 MiB chunks). ` +
    "Spillway reads 1 MiB at a time, in order, and verifies checksums. The bare SDK reads in any order, verifies nothing, and has the best of six settings.";
  return { backend: "cpu", device: cpuName(), peakGpuBytes: 0, method, measurements, targets };
};
