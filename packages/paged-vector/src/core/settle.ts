/** Like Promise.all, but it rejects only once everything has settled, so that no memory is still in use. */
export async function settleAll(work: readonly unknown[]): Promise<void> {
  if (work.length === 1) return void (await work[0]);
  const failure = (await Promise.allSettled(work)).find((outcome) => outcome.status === "rejected");
  if (failure) throw failure.reason;
}

/** Cuts a list wherever an item does not continue the one before, or a group would pass `maxLength`. */
export function stretches<T>(
  items: readonly T[],
  maxLength: number,
  continues: (before: T, item: T) => boolean,
): T[][] {
  const groups: T[][] = [];
  for (const item of items) {
    const group = groups.at(-1);
    if (group && group.length < maxLength && continues(group.at(-1)!, item)) group.push(item);
    else groups.push([item]);
  }
  return groups;
}
