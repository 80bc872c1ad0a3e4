import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { openStore } from "@spillway/page-store/node";
import { expect, onTestFinished, test } from "vitest";
import { seededRandom, temporaryFolder } from "#testing";
import { bytesOf, PAGE, pattern } from "./support/bytes.ts";
import { systemError, watchDisk } from "./support/disk.ts";
import { expectArrays, fails } from "./support/model.ts";

const tiers = [{ kind: "memory", capacityBytes: 2 * PAGE }];

/** Steps that use every kind of I/O, and what each commit of theirs holds. `attempt` runs each call. */
async function script(folder, states, attempt = (call) => call()) {
  const store = await attempt(() => openStore(folder, { tiers }));
  try {
    const now = { u: states[0].u?.slice() ?? new Uint8Array(8 * PAGE) };
    const u = await attempt(() => store.openOrCreate("u", bytesOf(8)));
    for (let step = 1; step <= 3; step++) {
      const bytes = pattern(5 * PAGE, step);
      await attempt(() => u.write(step * 1000, bytes));
      now.u.set(bytes, step * 1000);
      if (step === 2) {
        await attempt(() => u.snapshots.copy("copy", { sync: true }));
        now.copy = now.u.slice();
      }
      await attempt(() => expectArrays(store, now));
      states[step] = structuredClone(now);
      await attempt(() => store.commit({ meta: { step } }));
      states.acknowledged = step;
      await attempt(() => store.gc());
    }
  } finally {
    await store.discard();
  }
}

async function expectWhole(folder, states, acknowledged) {
  await using store = await openStore(folder, { durable: false });
  const { step = 0 } = store.meta;
  expect([acknowledged, acknowledged + 1]).toContain(step);
  await expectArrays(store, states[step]);
  return step;
}

test.each([
  ["once", "EIO"],
  ["once", "ENOSPC"],
  ["for good", "EIO"],
])("the Nth I/O call fails %s with %s, for every N", async (how, code) => {
  const parent = temporaryFolder();
  const base = join(parent, "base");
  const u = pattern(8 * PAGE, 0);
  const maker = await openStore(base);
  await (await maker.create("u", bytesOf(8))).write(0, u);
  await maker.close();
  const disk = watchDisk();
  const outcomes = new Set();
  for (let n = 1, calls = Infinity; calls >= n - 1; n++) {
    const folder = join(parent, "work");
    cpSync(base, folder, { recursive: true });
    const states = Object.assign([{ u }], { acknowledged: 0 });
    let failedSync = false;
    calls = 0;
    disk.hook = ({ verb, file }) => {
      expect(failedSync && verb === "datasync", "a sync after a failed one").toBe(false);
      if (++calls < n || (calls > n && how === "once")) return;
      failedSync ||= verb === "datasync" && file.startsWith("spillway.");
      throw systemError(code);
    };
    // A call that failed has changed nothing, so it can be made again, unless it has failed the store.
    const twice = (call) =>
      call().catch((error) => {
        expect(error.code, error.stack).toBe(code === "EIO" ? "IO" : "NO_SPACE");
        return call();
      });
    const outcome = await script(folder, states, twice).then(
      () => "done",
      (error) => error.code ?? error.stack,
    );
    outcomes.add(outcome);
    disk.hook = () => {};
    expect(disk.openFiles(), `call ${n}`).toBe(0);
    await expectWhole(folder, states, states.acknowledged);
    rmSync(folder, { recursive: true });
  }
  expect([...outcomes].sort()).toEqual(how === "once" ? ["FAILED", "done"] : ["FAILED", "IO", "done"]);
});

test("with unsynced writes dropped or torn at any point, the store opens at the old commit or the new", async () => {
  const disk = watchDisk();
  const states = Object.assign([{}], { acknowledged: 0 });
  const calls = [];
  disk.hook = ({ bytes, ...call }) => {
    if (/write|datasync|truncate/.test(call.verb))
      calls.push({ ...call, bytes: bytes?.slice(), acknowledged: states.acknowledged });
  };
  await script(temporaryFolder(), states);
  disk.hook = () => {};
  calls.push({ acknowledged: 3 });

  const random = seededRandom(1);
  const fates = [
    () => "lost",
    () => "kept",
    ...Array(4).fill(() => ["lost", "kept", "torn"][Math.floor(random() * 3)]),
  ];
  const folder = temporaryFolder();
  const opened = new Set();
  for (const [cut, { acknowledged }] of calls.entries()) {
    for (const fateOf of fates) {
      for (const name of ["spillway.pages", "spillway.root-a", "spillway.root-b"]) {
        const own = calls.slice(0, cut).filter(({ file }) => file === name);
        const lastSync = own.findLastIndex(({ verb }) => verb === "datasync");
        const image = new Uint8Array(1 << 18);
        let size = 0;
        for (const [at, { verb, position, bytes }] of own.entries()) {
          const fate = at <= lastSync ? "kept" : fateOf();
          if (fate === "lost" || verb === "datasync") continue;
          size = verb === "truncate" ? position : Math.max(size, position + bytes.length);
          if (verb === "truncate") image.fill(0, size);
          else image.set(bytes, position);
          if (fate !== "torn" || verb === "truncate") continue;
          // A torn write ruins a whole sector, with whatever else was in it.
          const sector = Math.floor((position + random() * bytes.length) / PAGE) * PAGE;
          image.set(pattern(PAGE, cut), sector);
        }
        writeFileSync(join(folder, name), image.subarray(0, size));
      }
      opened.add(`${acknowledged} ${await expectWhole(folder, states, acknowledged)}`);
    }
  }
  expect([...opened].sort()).toEqual(["0 0", "0 1", "1 1", "1 2", "2 2", "2 3", "3 3"]);
});

function start(code, folder) {
  const imports = `import { openStore } from "@spillway/page-store/node";
    import { bytesOf, PAGE, pattern } from "./support/bytes.ts";`;
  const child = spawn(process.execPath, ["--input-type=module", "--eval", imports + code, folder], {
    cwd: import.meta.dirname,
    stdio: ["pipe", "pipe", "inherit"],
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  const closed = once(child, "close");
  const running = {
    output: "",
    ready: once(child.stdout, "data"),
    kill: () => child.kill("SIGKILL") && closed,
  };
  child.stdout.on("data", (text) => {
    running.output += text;
  });
  return running;
}

test("a killed writer leaves a whole commit and no lock, and readers beside it see whole commits", async () => {
  const folder = temporaryFolder();
  const random = seededRandom(2);
  const expectStep = (store) =>
    expectArrays(store, { u: pattern(40 * PAGE, store.meta.step), v: pattern(40 * PAGE, store.meta.step) });
  for (let round = 0; round < 6; round++) {
    const writer = start(
      `const store = await openStore(process.argv[1], { tiers: ${JSON.stringify(tiers)}, durable: ${round % 2 === 0} });
       const u = await store.openOrCreate("u", bytesOf(40));
       for (let step = (store.meta.step ?? 0) + 1; ; step++) {
         await u.write(0, pattern(40 * PAGE, step));
         await u.snapshots.copy("v", { replace: true });
         await store.commit({ meta: { step } });
         process.stdout.write(step + "\\n");
       }`,
      folder,
    );
    await writer.ready;
    await fails(openStore(folder), "LOCKED");
    for (let look = 0; look < 3; look++) {
      await using reader = await openStore(folder, { readOnly: true });
      await delay(random() * 30);
      await expectStep(reader);
    }
    await writer.kill();
    await using store = await openStore(folder);
    expect(store.meta.step).toBeGreaterThanOrEqual(Number(writer.output.trim().split("\n").at(-1)));
    await expectStep(store);
  }
});

test("a store whose files are still being made, or whose maker died, is absent and not damaged", async () => {
  const folder = temporaryFolder();
  for (const name of ["spillway.pages", "spillway.root-a"]) {
    writeFileSync(join(folder, name), "");
    await fails(openStore(folder, { readOnly: true }), "NOT_FOUND");
    await fails(openStore(folder, { create: false }), "NOT_FOUND");
  }
  await (await openStore(folder)).close();
  await using reader = await openStore(folder, { readOnly: true });
  expect(await reader.list()).toEqual([]);
});

test("a reader that polls while a store is made finds nothing, and then the store", async () => {
  for (let round = 0; round < 30; round++) {
    const folder = join(temporaryFolder(), "store");
    const poll = () =>
      openStore(folder, { readOnly: true }).catch((error) => {
        expect(error.code).toBe("NOT_FOUND");
        return poll();
      });
    for (const store of await Promise.all([poll(), poll(), poll(), openStore(folder, { durable: false })]))
      await store.close();
  }
});

test("a killed reader stops holding its commit", async () => {
  const folder = temporaryFolder();
  await using store = await openStore(folder);
  await (await store.create("u", bytesOf(40))).write(0, pattern(40 * PAGE, 1));
  await store.commit();
  const reader = start(
    `const store = await openStore(process.argv[1], { readOnly: true }); console.log("open"); process.stdin.on("data", () => store);`,
    folder,
  );
  await reader.ready;
  await store.delete("u");
  await store.commit();
  expect((await store.gc()).freedBytes).toBe(0);
  await reader.kill();
  expect((await store.gc()).freedBytes).toBe(41 * PAGE);
  expect(readdirSync(folder)).toHaveLength(3);
  expect(statSync(join(folder, "spillway.pages")).size).toBe(0);
});

test("writes go on while a commit syncs, and stay out of it; a close waits for it", async () => {
  const folder = temporaryFolder();
  const disk = watchDisk();
  const store = await openStore(folder);
  const u = await store.create("u", bytesOf(1));
  await u.write(0, pattern(PAGE, 1));
  const maker = await store.create("v", bytesOf(0));
  const synced = Promise.withResolvers();
  disk.hook = ({ verb }) => verb === "datasync" && synced.promise;
  const committing = store.commit();
  await u.write(0, pattern(PAGE, 2));
  const closing = maker.close().then(() => "closed");
  expect(await Promise.race([closing, delay(20, "syncing")])).toBe("syncing");
  synced.resolve();
  await Promise.all([committing, closing]);
  await store.discard();
  await using reopened = await openStore(folder);
  await expectArrays(reopened, { u: pattern(PAGE, 1), v: [] });
});
