// Random operations on a vector, checked against a plain array. The owner and the workers run the same ones.

export function picker(seed) {
  let state = seed * 7919 + 1;
  return (count) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * count);
  };
}

function expectSame(actual, expected, what) {
  const at = expected.findIndex((value, i) => actual[i] !== value);
  if (at >= 0 || actual.length !== expected.length)
    throw new Error(`${what}: element ${at} of ${actual.length} is ${actual[at]}, not ${expected[at]}`);
}

/** The vector's verbs, awaited on the owner and blocking on a worker. */
function verbsOf(vector) {
  return new Proxy(vector, { get: (_, name) => (vector[`${name}Sync`] ?? vector[name]).bind(vector) });
}

/**
 * Works within `cells`, a list of [offset, count] that no one else writes, and keeps `model` in step.
 * No request pins more than `maxCount` elements' pages.
 */
export async function exercise(vector, model, cells, { seed, steps, maxCount }) {
  const pick = picker(seed);
  const v = verbsOf(vector);
  const toValue = typeof model[0] === "bigint" ? BigInt : Number;
  const fresh = (count) => model.slice(0, count).map(() => toValue(pick(120)));
  const rangeOf = (most) => {
    const [start, length] = cells[pick(cells.length)];
    const skip = pick(4) === 0 ? 0 : pick(length);
    return [start + skip, 1 + pick(Math.min(most, length - skip))];
  };
  const check = (data, offset, what) =>
    expectSame(data, model.subarray(offset, offset + data.length), `${what} at ${offset}, seed ${seed}`);
  const change = (data, offset, mode) => {
    if (mode.overwrite) model.fill(toValue(0), offset, offset + data.length);
    check(data, offset, JSON.stringify(mode));
    if (!mode.write && !mode.overwrite) return;
    const values = fresh(pick(data.length + 1));
    data.set(values);
    model.set(values, offset);
  };
  const holdAll = ([offset, count], mode) => {
    for (let at = offset; at < offset + count; ) {
      const hold = v.holdPage(at, offset + count - at, mode);
      change(hold.data, at, mode);
      at += hold.run;
      hold.release();
    }
  };
  const modes = [{}, { write: true }, { overwrite: true }];

  const operations = [
    async ([offset]) => check([await v.get(offset)], offset, "get"),
    async ([offset, count]) => check(await v.slice(offset, offset + count), offset, "slice"),
    async ([offset, count]) => check(await v.download(model.slice(0, count), offset), offset, "download"),
    async ([offset, count]) => {
      const values = fresh(count);
      await (pick(3) ? v.set(offset, values) : v.preload(values, offset));
      model.set(values, offset);
    },
    async ([offset, count]) => {
      const mode = modes[pick(3)];
      for await (const run of v.runs({ offset, count, ...mode })) change(run.data, run.offset, mode);
    },
    () => holdAll(rangeOf(maxCount), { overwrite: true }),
    async () => {
      const ranges = [rangeOf(maxCount >> 1), rangeOf(1)];
      const fetch = await (pick(2) ? v.fetch(ranges) : v.awaitFetch(v.beginFetch(ranges)));
      for (const range of ranges) holdAll(range, modes[pick(3)]);
      if (pick(2)) await v.flush(ranges);
      if (pick(2)) v.unpin(ranges);
      fetch.unpin();
    },
    async () => {
      const [offset, count] = rangeOf(maxCount);
      const hold = await v.updateRange(offset, count);
      change(hold.data, offset, { write: true });
      hold[Symbol.dispose]();
    },
    (range) => v.endFlush(v.beginFlush([range])),
    () => {
      const first = pick(vector.pageCount);
      return [
        () => v.flushResident(),
        () => v.clearCache(),
        () => v.prefetch(first, first + pick(vector.pageCount - first)),
      ][pick(3)]();
    },
  ];
  for (let step = 0; step < steps; step++) await operations[pick(operations.length)](rangeOf(model.length));
}
