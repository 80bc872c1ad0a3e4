import { expect } from "vitest";

export const code = (code) => expect.objectContaining({ name: "AllocError", code });

export const BAD_SIZES = [Number.NaN, -1, 1.5, Number.POSITIVE_INFINITY, "8", 8n, null];
