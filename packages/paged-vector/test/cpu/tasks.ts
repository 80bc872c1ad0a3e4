// What the tests' workers do, chosen by `data.task`.
import { exercise } from "./model.ts";

const sleep = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

function codeOf(attempt) {
  try {
    attempt();
  } catch (error) {
    return error.code;
  }
}

/** Says that this worker is where the test wants it, and waits to be let go. */
function park(flag) {
  Atomics.store(flag, 0, 1);
  Atomics.wait(flag, 0, 1);
}

const TASKS = {
  /** Each worker has every `workers`-th cell, so that every page is shared. */
  async model(vector, { index, workers, data: { model, cellLength, ...options } }) {
    const cells = [];
    for (let at = index * cellLength; at < vector.length; at += workers * cellLength)
      cells.push([at, Math.min(cellLength, vector.length - at)]);
    await exercise(vector, model, cells, { ...options, seed: 100 * options.seed + index });
  },
  double(vector, { offset, count, vectors: { output }, progress }) {
    let sum = 0;
    for (const run of vector.runsSync({ offset, count })) {
      output.setSync(
        run.offset,
        run.data.map((value) => 2 * value),
      );
      for (const value of run.data) sum += value;
      progress(run.offset + run.data.length - offset);
    }
    return sum;
  },
  /** Worker 0 wants the whole cache again and again, while the others keep taking single pages. */
  compete(vector, { index, data: { done, frames } }) {
    const pageLength = vector.pageSpan(0, 1);
    for (let turn = 0; index > 0 ? Atomics.load(done, 0) === 0 : turn < 20; turn++) {
      const range =
        index > 0
          ? [((turn * 7 + index) % vector.pageCount) * pageLength, 1]
          : [turn * pageLength, frames * pageLength];
      vector.fetchSync([range]).unpin();
    }
    if (index === 0) Atomics.store(done, 0, 1);
  },
  mistakes(vector) {
    const pageLength = vector.pageSpan(0, 1);
    vector.fetchSync([[0, 10]]);
    const many = Array.from({ length: 2000 }, (_, i) => [i % pageLength, 1]);
    vector.fetchSync(many).unpin();
    return [
      () => vector.holdPage(5, 10),
      () => vector.unpin([[0, 11]]),
      () => vector.fetchSync([[0, vector.length]]),
      () => vector.fetchSync([[pageLength, 4 * pageLength]]),
      () => vector.fetchSync([[0, 1]], { generation: 1 }),
      () => vector.getSync(vector.length),
      () => vector.setSync(0, -1),
      () => vector.detach() ?? vector.getSync(0),
    ].map(codeOf);
  },
  everything(vector) {
    const fetch = vector.fetchSync([[0, vector.length]]);
    const seen = [];
    vector.downloadPagesSync(1, 3, (data, page) => seen.push([page, data[0], data.length]));
    vector.preloadPagesSync(1, 2, (data) => data.fill(7, 1));
    fetch.unpin();
    return [seen, vector.getSync(vector.length - 1), vector.stats().faults];
  },
  pin(vector, { data: { range, flag, write } }) {
    vector.fetchSync([range]);
    if (write) vector.holdPage(...range, { write }).data[0] = 99;
    park(flag);
  },
  /** Moves one unit from the first element to the last, under holds on both. */
  transfer(vector, { data: { stop } }) {
    const ends = [
      [0, 1],
      [vector.length - 1, 1],
    ];
    while (Atomics.load(stop, 0) === 0) {
      const fetch = vector.fetchSync(ends);
      const [from, to] = ends.map((end) => vector.holdPage(...end, { write: true }));
      Atomics.sub(from.data, 0, 1);
      sleep(0.2);
      Atomics.add(to.data, 0, 1);
      from.release();
      to.release();
      fetch.unpin();
    }
  },
  /** Half of the workers write by runs, and half by `set`, each on a page of its own. */
  scribble(vector, { data: { stop, index } }) {
    const count = vector.pageSpan(0, 1);
    while (Atomics.load(stop, 0) === 0) {
      if (index % 2) vector.setSync(index * count, [1, 2]);
      else for (const { data } of vector.runsSync({ offset: index * count, count, write: true })) data[0]++;
    }
  },
  /** Answers each generation of element 0 with one of element 1. */
  echo(vector, { data: { rounds } }) {
    for (let generation = 1; generation <= rounds; generation++) {
      const fetch = vector.fetchSync([[0, 1]], { generation });
      vector.setSync(1, vector.getSync(0) + 1);
      fetch.unpin();
      vector.flushSync([[1, 1]], { generation });
    }
  },
  fail(vector, { index, data: { write } }) {
    if (index > 0) sleep(60_000);
    if (write) vector.setSync(0, 99);
    throw Object.assign(new RangeError("no good"), { code: "MINE" });
  },
  get: (vector, { data: { indices } }) => indices.map((index) => vector.getSync(index)),
  sum: (vector, { offset, count }) => vector.sliceSync(offset, offset + count).reduce((a, b) => a + b, 0),
};

export default function perform(vector, share) {
  return TASKS[share.data.task](vector, share);
}
