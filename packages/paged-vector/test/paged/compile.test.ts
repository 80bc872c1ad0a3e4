import { pagedKernel } from "@spillway/paged-vector/gpu";
import { expect, test } from "vitest";
import { describeGpus } from "#testing";
import { rejection, vectorOf, words } from "./fixtures.ts";

/** `»` marks where the error should point. */
function marked(text) {
  const source = text.includes("fn ") ? text : `fn main(block: u32, lane: u32) {\n${text}\n}`;
  const before = source.slice(0, source.indexOf("»")).split("\n");
  return { source: source.replace("»", ""), line: before.length, column: before.at(-1).length + 1 };
}

const MAIN = "fn main(block: u32, lane: u32)";
const SHARED = "var<storage, read_write> shared_: array<u32>;";

const REFUSED = [
  ["if (lane == 0u) {\n await »v.fetch(0, 1); }", /under a condition that depends on the lane \(line 2\)/],
  ["if (lane > 3u) { return; }\nawait »v.fetch(0, 1);", /left at line 2, by a `return`/],
  ["loop { await »v.fetch(0, 1);\nif (lane > 3u) { break; } }", /line 3, by a `break`/],
  ["loop { if (lane > 3u) { continue; }\n»v.unpin(0, 1); }", /by a `continue`/],
  ["loop { »v.unpin(0, 1); continuing { break if lane > 3u; } }", /every lane/],
  ["for (var i = lane; i < 9u; i++) { await »v.fetch(0, 1); }", /under a condition/],
  ["loop { if (lane > 3u) { break; } return; }\n»v.unpin(0, 1);", /by a `return`/],
  ["switch lane { case 0u: { »v.unpin(0, 1); } default: {} }", /under a condition/],
  ["switch block { default: { if (lane > 0u) { break; } »v.unpin(0, 1); } }", /by a `break`/],
  ["let a = lane > 0u && »v.holdRead(0, 1).run > 0u;", /under a condition/],
  ["var a = 0u; if (lane > 0u) { a = 1u; } await v.fetch(»a, 1);", /same arguments/],
  ["var a = 0u; var b = 0u; loop { await v.fetch(»a, 1); a = b; b = lane; }", /same arguments/],
  ["var a = vec2u(); a[lane] = 1u; await v.fetch(»a.x, 1);", /same arguments/],
  ["var a = 0u; let p = &a; *p = lane; await v.fetch(»a, 1);", /same arguments/],
  ["v.store(0, 1); await v.fetch(»v.load(0), 1);", /broadcast/],
  ["if (lane > 0u) { »workgroupBarrier(); }", /must call `workgroupBarrier`/],
  [`${SHARED}\n${MAIN} { await v.fetch(»shared_[0], 1); }`, /same arguments/],
  [`fn f(a: u32) {\nawait v.fetch(»a, 1); }\n${MAIN} { await f(block); await f(lane); }`, /same arguments/],
  [`fn f() { v.unpin(0, 1); }\n${MAIN} { if (lane > 0u) { »f(); } }`, /must call `f`/],
  [
    `fn f(p: ptr<function, u32>, a: u32) { *p = a; }\n${MAIN} { var a = 0u; f(&a, lane); v.unpin(»a, 1); }`,
    /same/,
  ],
  [
    `fn f(a: u32) -> u32 { if (a > 0u) { return 1u; } return 2u; }\n${MAIN} { v.unpin(»f(lane), 1); }`,
    /same/,
  ],
  ["»v.fetch(0, 1);", /write `await` before it/],
  [`fn f() { await v.fetch(0, 1); }\n${MAIN} { »f(); }`, /`f` may park/],
  ["await »v.unpin(0, 1);", /never parks/],
  ["let a = »await 5;", /before a call/],
  ["v.»grab(0, 1);", /no verb `grab`. It has: fetch/],
  [`await »v.fetch(${"0, 1, ".repeat(9)});`, /1 to 8 ranges/],
  ["await v.fetch(»0.5, 1);", /a u32 or a vec2u/],
  ["let a = 1u; await v.fetch(0, 1); »a = 2u;", /only a `var`/],
  ["/* a /* nested */\n\tcomment */ let a = »missing;", /`missing` is not declared/],
  ["v.unpin(0, 1); let a = »v[0];", /through its verbs/],
  ["let a = 1 + »;", /xpected/],
  ["let »sw_lane = 1;", /kept for generated code/],
  [`fn f() { await v.fetch(0, 1); await »f(); }\n${MAIN} { await f(); }`, /calls itself/],
  [`fn »f() -> u32 { await v.fetch(0, 1); }\n${MAIN} { _ = await f(); }`, /without a `return`/],
  [`»fn min() {}\n${MAIN} {}`, /built-in `min`/],
  ["let a = 1; »let a = 2;", /declared twice/],
  ["var at = wideMul(block, 9); loop { v.unpin(at, 1); »at += 1u; }", /wideAdd/],
  [`fn f(a: vec2u) { v.unpin(a, 1); }\n${MAIN} { let a = »v.wideLength() - 1; f(a); }`, /wideAdd/],
  ["var h = v.holdRead(0, 1); »h.run = 4;", /cannot be changed/],
  ["fn »main(block: f32) {}", /write this as/],
];

const ACCEPTED = [
  "for (var i = 0; i < 2; i++) { switch i { default: { if (lane > 0u) { break; } continue; } } } v.unpin(0, 0);",
  "var a = lane; a = block; await v.fetch(a, 1); a += lane;",
  "for (var i = lane; i < 9u; i++) { if (i == 5u) { break; } } await v.fetch(0, 1);",
  "if (block > 0u) { if (lane > 0u) { return; } } else { await v.fetch(0, 1); }",
  "await v.fetch(0, 1); if (lane > 0u) { return; } _ = v.load(lane);",
  "await v.fetch(v.load(0), 1); await v.fetch(broadcast(lane), 1);",
];

await describeGpus((suite) => {
  test.each(REFUSED)("%s is refused at its own line and column", async (text, reason) => {
    const { source, line, column } = marked(text);
    const error = await rejection(pagedKernel(suite.gpu, source));
    expect(error).toMatchObject({ code: "SHADER", line, column });
    expect(error.reason).toMatch(reason);
    expect(error.message).toContain(source.split("\n")[line - 1]);
  });

  test.each(ACCEPTED)("%s is accepted", async (text) => {
    await expect(pagedKernel(suite.gpu, marked(text).source)).resolves.toHaveProperty("run");
  });

  test.each([
    ["let h = await v.readRange(0, 1);\n\tlet a: f32 = »v.get(h, 0);\nawait v.fetch(0, 1); _ = a;", /u32/],
    ["var total = 0.5; await v.fetch(0, 1);\n»total += v.load(0);", /f32|u32/],
    ["let a = »nothing(lane);\nawait v.fetch(0, 1); _ = a;", /nothing/],
    [`struct S {\n a: »Unknown }\n${MAIN} { await v.fetch(0, 1); }`, /Unknown/],
    ["»let a = modf(f32(lane));\nawait v.fetch(0, 1); _ = a.whole;", /`a` is used after an await/],
  ])("the driver's error in %s points at the user's line", async (text, reason) => {
    const { source, line } = marked(text);
    const kernel = await pagedKernel(suite.gpu, source);
    const error = await rejection(
      kernel.run({ read: { v: await vectorOf(suite.gpu, words(64)) }, blocks: 1 }),
    );
    expect(error).toMatchObject({ code: "SHADER", line });
    expect(error.reason).toMatch(reason);
    expect(error.message).not.toMatch(/sw_|_sw/);
  });
}, "one");
