// A seeded run of every verb against plain arrays. It serves folders, the browser and S3.
import { expect } from "vitest";
import { seededRandom } from "#testing";
import { firstDifference, PAGE, pattern, readAll } from "./bytes.ts";

/** Takes an object of u8 arrays by name. */
export async function expectArrays(store, arrays) {
  expect(await store.list()).toEqual(Object.keys(arrays).sort());
  for (const [name, bytes] of Object.entries(arrays))
    expect(firstDifference(await readAll(await store.open(name)), bytes), `first wrong byte of ${name}`).toBe(
      -1,
    );
}

/** A tier that is not plain memory, and takes its time. */
export function slowTier(kind, capacityBytes, score?) {
  const bytes = new Uint8Array(capacityBytes);
  const turns = async (count) => {
    while (count-- > 0) await null;
  };
  return {
    kind,
    capacityBytes,
    score,
    bytes,
    async read(byteOffset, into) {
      await turns(byteOffset % 23);
      into.set(bytes.subarray(byteOffset, byteOffset + into.length));
    },
    async write(byteOffset, from) {
      await turns(byteOffset % 19);
      bytes.set(from, byteOffset);
    },
  };
}

export async function runModel(open, seed, steps) {
  const random = seededRandom(seed);
  const below = (limit) => Math.floor(random() * limit);
  const pick = (list) => list[below(list.length)];
  const copyOf = (arrays) =>
    Object.fromEntries(Object.entries(arrays).map(([name, bytes]) => [name, bytes.slice()]));
  const reopen = () =>
    open({
      tiers: pick([
        [],
        [{ kind: "memory", capacityBytes: 6 * PAGE }],
        [{ kind: "memory", capacityBytes: 1 << 20 }],
        [slowTier("gpu", 3 * PAGE), { kind: "memory", capacityBytes: 4 * PAGE }, slowTier("disk", 16 * PAGE)],
      ]),
    });
  let store = await reopen();
  let now = {};
  let committed = {};
  const born = {};
  let meta = {};
  const noteCommit = () => {
    committed = copyOf(now);
  };
  const rangeIn = ({ length }) => {
    const start = random() < 0.3 ? below(length / PAGE) * PAGE : below(length + 1);
    return [
      start,
      Math.min(length - start, pick([below(20), below(3 * PAGE), below(9) * PAGE, below(40 * PAGE)])),
    ];
  };

  const transfer = async (name, array, step) => {
    const [start, count] = rangeIn(now[name]);
    if (random() < 0.6) {
      const bytes = pattern(count, step);
      if (random() < 0.3) {
        const parts = Array.from({ length: 2 * below(8) }, () => below(count + 1)).sort((a, b) => a - b);
        for (let at = 0; at < parts.length; at += 2)
          now[name].set(bytes.subarray(parts[at], parts[at + 1]), start + parts[at]);
        return array.writeParts(start, bytes, parts);
      }
      now[name].set(bytes, start);
      return array.write(start, bytes);
    }
    const expected = now[name].slice(start, start + count);
    const into = new Uint8Array(count).fill(0xee);
    await array.read(start, into, { cached: random() < 0.5 });
    expect(firstDifference(into, expected)).toBe(-1);
  };
  const hint = (array) => {
    const pages = Math.ceil(array.length / array.pageBytes);
    const hints = Array.from({ length: pages && 8 }, () => ({
      page: below(pages),
      score: pick([0, 0.1, 0.5, 0.7, 1]),
    }));
    array.hints.prefetchNow(hints);
    return array.hints.drainPrefetch();
  };

  for (let step = 0; step < steps; step++) {
    const name = pick(["a", "b", "c"]);
    const other = pick(["a", "b", "c"].filter((each) => each !== name));
    const roll = below(100);
    try {
      if (!now[name]) {
        const length = pick([0, 1, 5000, 20 * PAGE, 33 * PAGE + 7, 60 * PAGE, 520 * PAGE + 1]);
        await store.create(name, {
          dtype: "u8",
          shape: [length],
          pageBytes: pick([PAGE, PAGE, 4 * PAGE, 32 * PAGE]),
        });
        now[name] = new Uint8Array(length);
        born[name] = new Uint8Array(length);
        continue;
      }
      const array = await store.open(name);
      if (roll < 55) {
        // Calls that are in flight together act in the order made, with moves between tiers going on around them.
        const calls = Array.from({ length: 1 + below(6) }, (_, at) => transfer(name, array, 10 * step + at));
        if (random() < 0.4) calls.push(hint(await store.open(now[other] ? other : name)));
        await Promise.all(calls);
      } else if (roll < 65) {
        meta = { step };
        const committing = store.commit({ meta });
        noteCommit();
        await Promise.all([committing, transfer(name, array, step)]);
      } else if (roll < 74) {
        await array.snapshots.copy(other, { replace: true, sync: random() < 0.2 });
        now[other] = now[name].slice();
        born[other] = now[name].slice();
      } else if (roll < 77) {
        await store.restore(other, name);
        now[other] = now[name].slice();
        born[other] = now[name].slice();
      } else if (roll < 79) {
        await array.snapshots.materializeAll();
        expect(await array.snapshots.materializeAll()).toBe(0);
      } else if (roll < 82) {
        await store.delete(name);
        delete now[name];
      } else if (roll < 85) await array.hints.scoreAllPages(pick([0, 0.3, 1]));
      else if (roll < 88) await store.gc();
      else if (roll < 91 && array.length > 0) {
        await array.write(0, Uint8Array.of(step));
        await array.abort();
        now[name] = (committed[name] ?? born[name]).slice();
      } else if (roll < 96) await expectArrays(store, now);
      else {
        if (roll < 98) noteCommit();
        await (roll < 98 ? store.close() : store.discard());
        store = await reopen();
        now = copyOf(committed);
        expect(store.meta).toEqual(meta);
        await expectArrays(store, now);
      }
    } catch (error) {
      await store.discard();
      throw new Error(`Seed ${seed}, step ${step}, roll ${roll}: ${error.message}`, { cause: error });
    }
  }
  await expectArrays(store, now);
  await store.commit();
  expect((await store.check()).damage).toEqual([]);
  for (const name of Object.keys(now)) await store.delete(name);
  await store.commit();
  await store.gc();
  const { tiers, usedBytes = 0 } = store.stats();
  expect(
    [usedBytes, ...tiers.map((tier) => tier.usedBytes)].filter(Boolean),
    `space lost by seed ${seed}`,
  ).toEqual([]);
  await store.close();
}

export const fails = (promise, code) => expect(promise).rejects.toMatchObject({ code });
