import { openStore } from "@spillway/page-store/node";
import { test } from "vitest";
import { temporaryFolder } from "#testing";
import { runModel } from "./support/model.ts";

test.each(Array.from({ length: 16 }, (_, seed) => seed))(
  "a folder agrees with plain arrays, seed %i",
  (seed) => {
    const folder = temporaryFolder();
    return runModel((options) => openStore(folder, { ...options, durable: false }), seed, 400);
  },
);
