// Seeded programs, each written twice: as a paged kernel, and as plain JavaScript with a generator for each lane.
import { seededRandom } from "#testing";

export const LANES = 256;
export const PAGE_LENGTH = 64;
export const PAGES = 61;

/** A piece of both programs. */
const both = (wgsl, js = wgsl) => ({ wgsl, js });
const lines = (pieces) =>
  both(pieces.map(({ wgsl }) => wgsl).join("\n"), pieces.map(({ js }) => js).join("\n"));
/** Two templates over the same pieces, in which $0 stands for the first. */
const fill = (wgsl, js, ...pieces) =>
  both(
    wgsl.replace(/\$(\d)/g, (_, i) => pieces[i].wgsl),
    (js ?? wgsl).replace(/\$(\d)/g, (_, i) => pieces[i].js),
  );

/**
 * A scope has the values that are the `same` for all lanes and those that `vary`, the variables of each kind that
 * may be assigned, the helpers that may be called, and whether all lanes are `together`. In JavaScript every variable is an array.
 */
export function generateProgram(seed) {
  const random = seededRandom(seed);
  const below = (count) => Math.floor(random() * count);
  const pick = (list) => list[below(list.length)];
  const barriers = seed % 2 === 0;
  let names = 0;
  let awaitsLeft = 0;
  // Few names, so that inner ones shadow outer ones.
  const declare = (scope, kind, assignable) => {
    const name = `x${below(12)}`;
    const label = scope.declared.has(name) ? `y${names++}` : name;
    const value = both(label, `${label}_${names++}[0]`);
    scope.declared.add(label);
    for (const list of ["same", "vary", "sameVars", "varyVars"])
      scope[list] = scope[list].filter(({ wgsl }) => wgsl !== label);
    scope[kind].push(value);
    if (assignable) scope[`${kind}Vars`].push(value);
    return both(label, value.js.slice(0, -3));
  };
  const inner = (scope, changes = {}) => {
    const copies = ["same", "vary", "sameVars", "varyVars"].map((list) => [list, [...scope[list]]]);
    return {
      ...scope,
      ...Object.fromEntries(copies),
      declared: new Set(),
      depth: scope.depth + 1,
      ...changes,
    };
  };
  const mayAwait = (scope) => scope.together && awaitsLeft > 0;

  function call(scope, kind) {
    const helper = pick(scope.helpers.filter(({ returns }) => kind === "vary" || returns === "same"));
    if (!helper || !mayAwait(scope) || awaitsLeft < helper.awaits) return undefined;
    awaitsLeft -= helper.awaits;
    const index = value(scope, "vary", 0);
    const target = pick(scope.varyVars.filter(({ js }) => js.endsWith("[0]") && js !== "acc[0]"));
    const pointer =
      target && random() < 0.6
        ? both(`&${target.wgsl}`, `${target.js.slice(0, -3)}, 0`)
        : fill("&row[$0 % 3u]", "row, $0 % 3", index);
    return fill(
      `(await ${helper.name}($0, $1, $2))`,
      `(yield* ${helper.name}($0, $1, $2))`,
      value(scope, "same", 1),
      value(scope, "vary", 1),
      pointer,
    );
  }

  function value(scope, kind, depth = 2) {
    const leaves = kind === "same" || random() < 0.3 ? scope.same : scope.vary;
    if (depth === 0 || random() < 0.25) return pick(leaves);
    const called = depth === 2 && random() < 0.25 && call(scope, kind);
    const operands = [value(scope, kind, depth - 1), called || value(scope, kind, depth - 1)];
    if (random() < 0.5) operands.reverse();
    const factor = 2 * below(1000) + 1;
    return random() < 0.5
      ? fill(`($0 * ${factor}u + $1)`, `((Math.imul($0, ${factor}) + $1) >>> 0)`, ...operands)
      : fill("($0 ^ ($1 >> 3u))", "(($0 ^ ($1 >>> 3)) >>> 0)", ...operands);
  }

  function condition(scope, kind) {
    const test = (of) => fill(`$0 % 5u < ${1 + below(4)}u`, undefined, value(of, kind));
    const simple =
      random() < 0.7
        ? test(scope)
        : fill(
            `($0) ${pick(["&&", "||"])} ($1)`,
            undefined,
            test(scope),
            test(kind === "same" ? scope : { ...scope, together: false }),
          );
    return both(simple.wgsl, simple.js.replace(/(\d)u\b/g, "$1"));
  }

  const mix = (of) => fill("acc = acc * 31u + $0;", "acc[0] = (Math.imul(acc[0], 31) + $0) >>> 0;", of);
  const local = (scope, keyword, kind, initial) =>
    fill(`${keyword} $1 = $0;`, "const $1 = [$0];", initial, declare(scope, kind, keyword === "var"));
  const body = (scope, count = 1 + below(3)) => lines(Array.from({ length: count }, () => statement(scope)));

  function read(scope) {
    awaitsLeft--;
    const n = names++;
    const start = fill(
      `let at${n} = $0 % ${PAGES * PAGE_LENGTH}u;`,
      `const at${n} = $0 % ${PAGES * PAGE_LENGTH};`,
      value(scope, "same"),
    );
    const take = pick([
      `await v.fetch(at${n}, 1u); let h${n} = v.holdRead(at${n}, 99u);`,
      `v.beginFetch(at${n}, 1u); await v.awaitFetch(); var h${n} = v.holdRead(at${n}, 99u);`,
      `let h${n} = await v.readRange(at${n}, ${PAGE_LENGTH}u - at${n} % ${PAGE_LENGTH}u);`,
    ]);
    // No jump may pass the unpin.
    const between = random() < 0.5 ? body(inner(scope, { jumps: [] }), 1) : both("");
    const element = both(
      `v.get(h${n}, lane % h${n}.run)`,
      `data[at${n} + lane % (${PAGE_LENGTH} - at${n} % ${PAGE_LENGTH})]`,
    );
    const first = local(scope, "let", "same", both(`v.get(h${n}, 0u)`, `data[at${n}]`));
    return lines([
      start,
      both(take, ""),
      fill("{ $0 }", undefined, between),
      mix(element),
      first,
      both(`v.unpin(at${n}, 1u);`, ""),
    ]);
  }

  function loop(scope, kind) {
    const i = `i${names++}`;
    const inside = inner(scope, {
      together: scope.together && kind === "same",
      jumps: [...scope.jumps.filter((jump) => jump === "return"), "break", "continue"],
    });
    if (kind === "vary" && scope.together) inside.jumps = ["break", "continue"];
    const bound = fill("$0 % 3u + 1u", "$0 % 3 + 1", value(inside, kind));
    inside[kind].push(both(i));
    const form = below(3);
    if (form === 0)
      return fill(
        `for (var ${i} = 0u; ${i} < $0; ${i}++) {\n$1\n}`,
        `for (let ${i} = 0; ${i} < $0; ${i}++) {\n$1\n}`,
        bound,
        body(inside),
      );
    if (form === 1)
      return fill(
        `var ${i} = 0u; while (${i} < $0) {\n${i}++;\n$1\n}`,
        `let ${i} = 0; while (${i} < $0) {\n${i}++;\n$1\n}`,
        bound,
        body(inside),
      );
    const step = body(inner(inside, { jumps: [] }), 1);
    return fill(
      `var ${i} = 0u; loop {\n{\n$1\n}\ncontinuing {\n${i}++;\n{\n$2\n}\nbreak if ${i} >= $0;\n}\n}`,
      `for (let ${i} = 0; ; ) {\n{ let left = true; for (let once = 0; once < 1 || (left = false); once++) {\n$1\n}\nif (left) break; }\n${i}++;\n{\n$2\n}\nif (${i} >= $0) break;\n}`,
      bound,
      body(inside),
      step,
    );
  }

  function branch(scope, kind) {
    const apart = kind === "vary" && scope.together;
    const side = () => inner(scope, apart ? { together: false, jumps: [] } : {});
    if (random() < 0.6)
      return fill(
        "if ($0) {\n$1\n} else {\n$2\n}",
        undefined,
        condition(scope, kind),
        body(side()),
        body(side(), below(2)),
      );
    const clause = () => {
      const inside = side();
      return body({ ...inside, jumps: [...inside.jumps, "break"] });
    };
    return fill(
      "switch $0 % 4u {\ncase 1u, 3u: {\n$1\n}\ndefault: {\n$2\n}\ncase 2u: {\n$3\n}\n}",
      "switch ($0 % 4) {\ncase 1: case 3: {\n$1\n} break;\ndefault: {\n$2\n} break;\ncase 2: {\n$3\n}\n}",
      value(scope, kind),
      clause(),
      clause(),
      clause(),
    );
  }

  function statement(scope) {
    const kind = scope.together ? pick(["same", "same", "vary"]) : "vary";
    const choice = below(scope.depth > 3 ? 9 : 14);
    if (choice < 2 && mayAwait(scope)) return read(scope);
    if (choice === 2) return local(scope, pick(["let", "var"]), kind, value(scope, kind));
    if (choice === 3 && scope[`${kind}Vars`].length > 0) {
      const target = pick(scope[`${kind}Vars`]);
      return random() < 0.5
        ? fill("$0 = $1;", undefined, target, value(scope, kind))
        : fill("$0 ^= $1;", "$0 = ($0 ^ $1) >>> 0;", target, value(scope, kind));
    }
    if (choice === 4 && scope.jumps.length > 0) {
      const jump = pick(scope.jumps);
      const result = jump === "return" ? scope.result(scope) : both("");
      return fill(
        `if ($0) { ${jump} $1; }`,
        undefined,
        condition(scope, scope.together ? "same" : "vary"),
        result,
      );
    }
    if (choice === 5) return both("done[block * 256u + lane] += 1u;", "done[block * 256 + lane] += 1;");
    if (choice === 6) {
      const n = names++;
      const start = fill(`let p${n} = &row[$0 % 3u];`, `const p${n} = $0 % 3;`, value(scope, "vary"));
      const place = both(`(*p${n})`, `row[p${n}]`);
      scope.vary.push(place);
      scope.varyVars.push(place);
      return start;
    }
    if (choice === 7 && barriers && scope.together) {
      const given = fill(
        "{ let given = $0; team[lane] = given; } workgroupBarrier();",
        "{ const given = $0; team[lane] = given; } yield;",
        value(scope, "vary"),
      );
      const taken = mix(both("team[(lane + 77u) % 256u]", "team[(lane + 77) % 256]"));
      const wait = mayAwait(scope) ? read(scope) : both("");
      return lines([given, wait, taken, both("workgroupBarrier();", "yield;")]);
    }
    if (choice === 8 && scope.together) {
      // A variable that depends on the lane, and then no longer does.
      const name = `t${names++}`;
      const first = fill(
        `var ${name} = $0 + lane;`,
        `let ${name} = ($0 + lane) >>> 0;`,
        value(scope, "vary"),
      );
      const wait = mayAwait(scope) ? read(scope) : both("");
      const second = fill(`${name} = $0;`, undefined, value(scope, "same"));
      scope.same.push(both(name));
      return lines([first, wait, mix(both(name)), second]);
    }
    if (choice >= 9) return choice < 12 ? loop(scope, kind) : branch(scope, kind);
    return mix(value(scope, "vary"));
  }

  const helpers = [];
  const scopeFor = (same, vary, result) => ({
    same: [both("block"), ...same],
    vary: [both("lane"), both("acc", "acc[0]"), both("row[1]"), ...vary],
    sameVars: [],
    varyVars: [both("row[1]"), ...vary.slice(1)],
    declared: new Set(),
    helpers: [...helpers],
    together: true,
    jumps: ["return"],
    depth: 0,
    result,
  });
  const row = both("var row = array<u32, 3>(lane, 5u, block);", "const row = [lane, 5, block];");
  const functions = ["first", "second"].map((name) => {
    const returns = pick(["same", "vary"]);
    const result = (scope) => value(scope, returns, 1);
    const scope = scopeFor([both("a")], [both("b"), both("(*p)", "p[k]")], result);
    awaitsLeft = 2;
    const text = lines([row, body(scope, 1), awaitsLeft === 2 ? read(scope) : both(""), body(scope, 2)]);
    helpers.push({ name, returns, awaits: 2 - awaitsLeft });
    const wgsl = `fn ${name}(block: u32, lane: u32, a: u32, b: u32, p: ptr<function, u32>) -> u32 {\n$0\nreturn $1;\n}`;
    return fill(wgsl, `function* ${name}(a, b, p, k) {\n$0\nreturn $1;\n}`, text, result(scope));
  });
  const scope = scopeFor([], [], () => both("7u", "7"));
  awaitsLeft = 7;
  const statements = [row, read(scope)];
  while (awaitsLeft > 0 && statements.length < 12) statements.push(statement(scope));
  const program = lines([
    ...functions,
    fill(
      "fn work(block: u32, lane: u32) -> u32 {\n$0\nreturn $1;\n}",
      "function* work() {\n$0\nreturn $1;\n}",
      lines(statements),
      lines([scope.vary.reduce((a, b) => fill("($0 * 3u + $1)", "((Math.imul($0, 3) + $1) >>> 0)", a, b))]),
    ),
  ]);

  const wgsl = `
var<storage, read_write> out: array<u32>;
var<storage, read_write> done: array<u32>;
var<private> acc: u32 = 17u;
var<workgroup> team: array<u32, 256>;
${program.wgsl.replace(/await (first|second)\(/g, "await $1(block, lane, ")}
fn main(block: u32, lane: u32) {
  let result = await work(block, lane);
  out[block * 256u + lane] = result ^ acc;
}`;
  const start = new Function(
    "data",
    "out",
    "done",
    "team",
    "block",
    "lane",
    `const acc = [17];\n${program.js}
return (function* () { const result = yield* work(); out[block * 256 + lane] = result ^ acc[0]; })();`,
  );
  function reference(data, blocks) {
    const [out, done] = [new Uint32Array(blocks * LANES), new Uint32Array(blocks * LANES)];
    for (let block = 0; block < blocks; block++) {
      const team = new Uint32Array(LANES);
      let running = Array.from({ length: LANES }, (_, lane) => start(data, out, done, team, block, lane));
      while (running.length > 0) running = running.filter((lane) => !lane.next().done);
    }
    return { out, done };
  }
  return { wgsl, reference };
}
