import { resolve } from "node:path";
import { expect } from "vitest";
import { run } from "#testing";

export const SPILLWAY = resolve(import.meta.dirname, "../dist/spillway.js");

export const spillway = (cwd, args, env) =>
  run(process.execPath, [SPILLWAY, ...args], { cwd, env, maxBuffer: 64 << 20 });

export function json(cwd, args, env) {
  const { status, stdout, stderr } = spillway(cwd, [...args, "--json"], env);
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

export function expectRefusal({ status, stdout, stderr }, message) {
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/\n\s+at /);
  expect([status, stdout]).toEqual([1, ""]);
}
