import { expect, test } from "vitest";

test.each([
  ["@spillway/coherency", ["CoherencyError", "chooseMemory", "createPlanner"]],
  ["@spillway/coherency/checker", ["MissingStepError", "createChecker"]],
  ["@spillway/coherency/model", ["createModel", "drive"]],
])("the exports of %s", async (name, expected) => {
  expect(Object.keys(await import(name)).sort()).toEqual(expected);
});
