import { serializeError } from "@spillway/core";
import { watchThreads } from "#platform";
import { CLOSED } from "../core/holders.ts";
import type { VectorState } from "../core/state.ts";
import type { CpuFrames } from "./frames.ts";
import type { Letter, Reply, Verb } from "./mail.ts";
import { keepPulse } from "./pulse.ts";
import type { Server } from "./server.ts";
import {
  ATTACHED,
  createSlots,
  DOORBELL,
  HITS,
  headerOf,
  Slot,
  STATUS,
  TOKEN,
  USED,
  WRITES,
  WRITING,
} from "./slots.ts";

/** What the owner keeps for one attachment. */
interface Guest {
  readonly slot: Slot;
  readonly gone: AbortController;
  readonly tickets: Map<number, Promise<unknown>>;
}

/** The owner's side of the workers on a vector: it serves their mail, and clears up after those that die. */
export class Crew {
  readonly slots: SharedArrayBuffer;
  readonly #state: VectorState<CpuFrames>;
  readonly #server: Server;
  readonly #call: (verb: Verb, args: readonly unknown[]) => unknown;
  readonly #frameCount: number;
  readonly #header: Int32Array;
  readonly #guests: Guest[] = [];
  readonly #watcher = watchThreads((token) => this.#bury(token));

  constructor(
    state: VectorState<CpuFrames>,
    server: Server,
    status: number,
    call: (verb: Verb, args: readonly unknown[]) => unknown,
  ) {
    this.#state = state;
    this.#server = server;
    this.#call = call;
    this.#frameCount = state.pager.cache.frameCount;
    this.slots = createSlots(this.#frameCount);
    this.#header = headerOf(this.slots);
    this.#header[STATUS] = status;
    this.#listen();
  }

  get attached(): number {
    return Atomics.load(this.#header, ATTACHED);
  }

  get hits(): number {
    return this.#everyGuest.reduce((sum, { slot }) => sum + slot.counters[HITS]!, 0);
  }

  get writes(): number {
    return this.#everyGuest.reduce((sum, { slot }) => sum + slot.counters[WRITES]!, 0);
  }

  get writing(): boolean {
    return this.#everyGuest.some(({ slot }) => slot.openWrites > 0);
  }

  get #everyGuest(): readonly Guest[] {
    while (this.#guests.length < Atomics.load(this.#header, USED))
      this.#guests.push(this.#newGuest(this.#guests.length));
    return this.#guests;
  }

  pins(frame: number): boolean {
    for (const { slot } of this.#everyGuest) if (slot.hasPin(frame)) return true;
    return false;
  }

  has(token: number): boolean {
    return this.#everyGuest.some(({ slot }) => slot.token === token);
  }

  /** What each worker that holds anything holds. */
  holdings(): { token: number; frames: number[]; openWrites: number }[] {
    const frames = Array.from({ length: this.#frameCount }, (_, frame) => frame);
    return this.#everyGuest
      .map(({ slot }) => ({
        token: slot.token,
        frames: frames.filter((at) => slot.hasPin(at)),
        openWrites: slot.openWrites,
      }))
      .filter((each) => each.frames.length + each.openWrites > 0);
  }

  announce(status: number): void {
    Atomics.store(this.#header, STATUS, status);
    if (status & CLOSED) Atomics.notify(this.#header, DOORBELL);
  }

  #newGuest(index: number): Guest {
    return {
      slot: new Slot(this.slots, this.#frameCount, index),
      gone: new AbortController(),
      tickets: new Map(),
    };
  }

  async #listen(): Promise<void> {
    const header = this.#header;
    const stopPulse = keepPulse(header);
    while (!(header[STATUS]! & CLOSED)) {
      const rings = Atomics.load(header, DOORBELL);
      for (const guest of this.#everyGuest) {
        const letter = guest.slot.requests.isEmpty
          ? undefined
          : (guest.slot.requests.take() as Letter | undefined);
        if (letter) this.#receive(guest, letter);
      }
      this.#state.pager.waiters.wake();
      await Atomics.waitAsync(header, DOORBELL, rings).value;
    }
    stopPulse();
    this.#watcher.stop();
  }

  #receive(guest: Guest, letter: Letter): void {
    const { slot, gone, tickets } = guest;
    if (letter.op === "more") slot.replies.put();
    else if (letter.op === "watch") this.#watcher.watch(slot.token);
    else if (letter.op === "detach") this.#vacate(guest);
    else if (letter.op === "advance") this.#server.serve(letter);
    else if (letter.op === "verb" && letter.ticket !== undefined) {
      const outcome = this.#answer(guest, letter);
      outcome.catch(() => {});
      tickets.set(letter.ticket, outcome);
    } else {
      const reply = (message: Reply): void => {
        if (gone.signal.aborted) return;
        slot.replies.send(message);
        slot.replies.put();
      };
      this.#answer(guest, letter).then(
        (value) => reply({ value }),
        (error) => reply({ error: serializeError(error) }),
      );
    }
  }

  async #answer(
    { slot, gone, tickets }: Guest,
    letter: Exclude<Letter, { op: "more" | "watch" | "detach" }>,
  ): Promise<unknown> {
    const { pager } = this.#state;
    if (letter.op === "verb") return this.#call(letter.verb, letter.args);
    if (letter.op === "end") {
      const outcome = tickets.get(letter.ticket);
      tickets.delete(letter.ticket);
      return outcome;
    }
    if (letter.op === "pin" && pager.holders.behind) await pager.holders.catchUp();
    const frames = await this.#server.serve(letter, gone.signal);
    if (!gone.signal.aborted) for (const frame of frames) slot.setPin(frame);
    pager.unpin(frames);
    return frames;
  }

  #bury(token: number): void {
    for (const guest of this.#everyGuest.filter(({ slot }) => slot.token === token)) {
      if (guest.slot.openWrites > 0) this.#state.fail(new Error(`worker ${token - 1} ended in a write hold`));
      this.#vacate(guest);
    }
  }

  #vacate(guest: Guest): void {
    const { slot } = guest;
    const index = this.#guests.indexOf(guest);
    guest.gone.abort();
    this.#guests[index] = this.#newGuest(index);
    slot.pins.fill(0);
    slot.words[WRITING] = 0;
    slot.requests.word[0] = 0;
    slot.replies.word[0] = 0;
    Atomics.store(slot.words, TOKEN, 0);
    Atomics.store(this.#header, ATTACHED, this.#guests.filter((other) => other.slot.token !== 0).length);
    this.#state.pager.waiters.wake();
  }
}
