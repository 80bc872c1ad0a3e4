import { ArrayError } from "@spillway/core";

/** Stands for a fetch or a flush that has been begun. */
export interface Ticket {
  readonly kind: "fetch" | "flush";
}

/** The operations of one kind that a thread has begun and not yet ended. */
export class Tickets<T> {
  readonly #kind: Ticket["kind"];
  readonly #open = new Map<Ticket, T>();

  constructor(kind: Ticket["kind"]) {
    this.#kind = kind;
  }

  issue(operation: T): Ticket {
    const ticket = { kind: this.#kind };
    this.#open.set(ticket, operation);
    return ticket;
  }

  /** Gives that ticket's operation, or with none all of them, once. */
  redeem(ticket: Ticket | undefined): T[] {
    if (ticket !== undefined && !this.#open.has(ticket))
      throw new ArrayError(
        "INVALID_ARGUMENT",
        `That is not the ticket of an unfinished ${this.#kind} on this vector.`,
      );
    return (ticket ? [ticket] : [...this.#open.keys()]).map((each) => {
      const operation = this.#open.get(each)!;
      this.#open.delete(each);
      return operation;
    });
  }
}
