import { isMainThread, workerData } from "node:worker_threads";
import { RACES } from "./races.ts";
import { attachWatched } from "./watch.ts";

// Real threads, of which only the one whose turn it is runs. The director (the test) gives orders by passing the turn.

export const DIRECTOR = 3;
/** Each thread has a word of `turns` to sleep on, so that passing the turn wakes only one. */
export const CUE = { order: 1, running: 2, steps: 3, direction: 4, failed: 5, turns: 6, switches: 10 };
export const ORDER = { attach: -1, race: -2, detach: -3 };

export function passTurn(cues, from, to) {
  Atomics.store(cues, CUE.turns + to, 1);
  Atomics.notify(cues, CUE.turns + to);
  awaitTurn(cues, from);
}

function awaitTurn(cues, me) {
  while (Atomics.exchange(cues, CUE.turns + me, 0) === 0) {
    if (Atomics.wait(cues, CUE.turns + me, 0, me === DIRECTOR ? 120_000 : undefined) === "timed-out")
      throw new Error("A thread hangs");
  }
}

function act({ me, name, handle, cues, box, accesses, contested }) {
  const { setup, scripts } = RACES[name];
  let racing = false;
  let heap = null;

  function next() {
    for (let hop = 1; hop <= scripts.length; hop++) {
      const other = (me + hop * cues[CUE.direction]) % scripts.length;
      if (cues[CUE.running] & (1 << other)) return other;
    }
    return DIRECTOR;
  }

  function onAccess(word, writes) {
    if (!racing) return;
    accesses[word] |= (1 << me) | (writes ? 0x80 : 0);
    if (contested[word] && cues.includes(++cues[CUE.steps], CUE.switches)) passTurn(cues, me, next());
  }

  awaitTurn(cues, me);
  for (;;) {
    const order = cues[CUE.order];
    racing = order === ORDER.race;
    try {
      if (order === ORDER.attach) heap = attachWatched(handle, onAccess);
      else if (order === ORDER.detach) heap.detach();
      else (racing ? scripts[me] : setup[order][1])(heap, box);
    } catch (error) {
      process._rawDebug(error);
      cues[CUE.failed] = 1;
    }
    cues[CUE.running] &= ~(1 << me);
    passTurn(cues, me, racing ? next() : DIRECTOR);
  }
}

if (!isMainThread && workerData?.cues) act(workerData);
