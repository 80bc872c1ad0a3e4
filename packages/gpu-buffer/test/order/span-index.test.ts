import { expect, test } from "vitest";
import { seededRandom } from "#testing";
import { overlap } from "../../src/backend.ts";
import { SpanIndex } from "../../src/span-index.ts";

test.each([1, 2, 3])("a search finds just the spans that overlap, of any lengths (seed %i)", (seed) => {
  const random = seededRandom(seed);
  const size = () => Math.floor(2 ** (36 * random() ** 3));
  const ids = (spans) => spans.map(({ id }) => id).sort();
  const index = new SpanIndex();
  const spans = [];
  for (let id = 0; id < 600; id++) {
    const span = { id, byteOffset: size() - 1, byteLength: size() };
    expect(ids(index.overlapping(span))).toEqual(ids(spans.filter((other) => overlap(span, other))));
    index.add(span);
    spans.push(span);
    if (random() < 0.4) index.delete(spans.splice(Math.floor(random() * spans.length), 1)[0]);
  }
  expect(index.isEmpty).toBe(false);
  for (const span of spans) index.delete(span);
  expect(index.isEmpty).toBe(true);
});
