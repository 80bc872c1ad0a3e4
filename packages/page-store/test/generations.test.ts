import { describe, expect, test } from "vitest";
import { filled, open } from "./support/folder.ts";
import { fails } from "./support/model.ts";

describe("generations", () => {
  test("a wait ends when every byte has exactly that generation", async () => {
    const { store, u } = await filled();
    const { generations } = await store.open("u");
    let came = false;
    const waiting = generations.wait([[10, 20]], 2).then(() => {
      came = true;
    });
    await u.generations.stamp([[0, 100]], 1);
    await u.generations.stamp([[0, 29]], 2);
    await fails(generations.wait([[10, 20]], 2, { timeoutMs: 5 }), "TIMEOUT");
    expect(came).toBe(false);
    await u.generations.stamp([[29, 1]], 2);
    await waiting;

    await u.write(30, Uint8Array.of(1));
    await generations.wait([[10, 20]], 2);
    await generations.wait([[31, 69]], 1);
    await u.write(15, Uint8Array.of(1));
    await expect(generations.wait([[10, 20]], 2)).rejects.toMatchObject({
      code: "GENERATION_GONE",
      details: { byteOffset: 15 },
    });
    await fails(generations.wait([[0, 5]], 1), "GENERATION_GONE");
  });

  test("stamps are committed, and a wait ends with its signal or its store", async () => {
    const { folder, store, u } = await filled();
    const reader = await (await open(folder, { readOnly: true })).open("u");
    const seen = reader.generations.wait([[0, 8]], 4);
    await u.generations.stamp([[0, 8]], 4);
    await expect(u.generations.wait([[0, 8]], 5, { signal: AbortSignal.timeout(5) })).rejects.toThrow(
      /aborted/,
    );
    await Promise.all([fails(u.generations.wait([[0, 8]], 5), "CLOSED"), store.close(), seen]);
  });
});
