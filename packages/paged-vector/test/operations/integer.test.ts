import { DTYPES } from "@spillway/core";
import { describe, expect, test } from "vitest";
import { canEvaluatePython } from "#testing";
import { firstDifference, TYPED } from "../arrays.ts";
import { describeBackends } from "./backends.ts";
import { computeReference, decode, toNumpyType } from "./reference.ts";

// WGSL, and Python on unbounded integers, whose result is then wrapped. `u` is the bits of `x`, `W` is their number,
// and the second operand `y` is `(x >> 3) ^ (x << 5)`, or for every third `x` a number from -2 to 1.
const OPERATIONS = [
  ["x + Y", "x + y"],
  ["x - Y", "x - y"],
  ["x * Y", "x * y"],
  ["x / Y", "divide(x, y)"],
  ["x % Y", "x - divide(x, y) * y if y else 0"],
  ["x / 7 + x % 10", "divide(x, 7) + x - divide(x, 10) * 10"],
  ["(x & Y) + 3 * (x | Y) + 5 * (x ^ Y) + 7 * ~x", "(x & y) + 3 * (x | y) + 5 * (x ^ y) + 7 * ~x"],
  ["(x << u32(Y)) ^ (x >> u32(Y))", "x << y % W ^ x >> y % W"],
  [
    "min(x, Y) + 3 * max(x, Y) + 5 * clamp(x, 2, 33) + 7 * abs(x)",
    "min(x, y) + 3 * max(x, y) + 5 * min(max(x, 2), 33) + 7 * abs(x)",
  ],
  [
    "T(x < Y) + 2 * T(x <= Y) + 4 * T(x > Y) + 8 * T(x >= Y) + 16 * T(x == Y) + 32 * T(x != Y)",
    "(x < y) + 2 * (x <= y) + 4 * (x > y) + 8 * (x >= y) + 16 * (x == y) + 32 * (x != y)",
  ],
  [
    "T(x > 2 && !(Y > 2)) + 2 * T(all(x > 2) || any(Y > 2)) + 4 * T((x > 2) != (Y > 2)) + 8 * T(bool(x) & !isNan(x) & !isInf(x))",
    "(x > 2 and not y > 2) + 2 * (x > 2 or y > 2) + 4 * ((x > 2) != (y > 2)) + 8 * (x != 0)",
  ],
  [
    "countOneBits(x) + 128 * countLeadingZeros(x) + 16384 * countTrailingZeros(x)",
    "bin(u).count('1') + 128 * (W - u.bit_length()) + 16384 * ((u & -u).bit_length() - 1 if u else W)",
  ],
  [
    "firstLeadingBit(x) + 128 * firstTrailingBit(x)",
    "(~x if x < 0 else x).bit_length() - 1 + 128 * ((u & -u).bit_length() - 1)",
  ],
  ["reverseBits(x)", "int(format(u, f'0{W}b')[::-1], 2)"],
  ["extractBits(x, u32(Y) % 70, u32(x) % 70)", "extract(x, y % 2**32 % 70, x % 2**32 % 70)"],
  ["insertBits(x, Y, u32(Y) % 70, u32(x) % 70)", "insert(x, y, y % 2**32 % 70, x % 2**32 % 70)"],
  ["T(dot4U8Packed(u32(x), u32(Y))) - T(dot4I8Packed(u32(x), u32(Y)))", "dot(x, y, 'u1') - dot(x, y, 'i1')"],
  ["T(i32(x)) ^ T(u32(Y))", "int(np.uint64(u).astype('i4')) ^ y % 2**32"],
  ["T(f32(x))", "min(int(T(x).astype('f4')), int(np.iinfo(T).max))"],
];
const SIGNED_OPERATIONS = [["-x + 3 * sign(x)", "-x + 3 * ((x > 0) - (x < 0))"]];
const SECOND_OPERAND = "select((x >> 3) ^ (x << 5), ((x >> 1) & 3) - 2, x % 3 == 0 || x == x - x - x)";

async function loadCases(dtype) {
  const operations = [...OPERATIONS, ...(dtype[0] === "i" ? SIGNED_OPERATIONS : [])];
  const { input, results } = await computeReference(`
T = ${toNumpyType(dtype)}
W, low = np.iinfo(T).bits, int(np.iinfo(T).min)
wrap = lambda value: (value - low) % 2**W + low
divide = lambda a, b: abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1) if b else a
dot = lambda a, b, byte: int(np.dot(*(np.uint32([each % 2**32]).view(byte).astype(int) for each in (a, b))))
def extract(x, offset, count):
    count = min(count, max(0, W - offset))
    field = x >> offset & (1 << count) - 1
    return field - (1 << count) if low and count and field >> count - 1 else field
def insert(x, y, offset, count):
    mask = (1 << count) - 1 << offset
    return x & ~mask | y << offset & mask
values = make_integers(T, 300)
operands = [(x, x % 2**W, wrap((x >> 1 & 3) - 2 if x % 3 == 0 or x == wrap(-x) else x >> 3 ^ x << 5)) for x in values.tolist()]
results = [${operations.map(([, code]) => `[wrap(${code}) for x, u, y in operands]`)}]
result = dict(input=encode(values), results=[encode(np.array(each, T)) for each in results])`);
  return operations.map(([wgsl], index) => ({
    wgsl,
    expression: wgsl.replace(/\bT\b/g, dtype).replace(/\bY\b/g, SECOND_OPERAND),
    input: decode(dtype, input),
    expected: decode(dtype, results[index]),
  }));
}

/** Small whole numbers in every dtype, so that each conversion is exact. */
async function loadConversions() {
  const encoded = await computeReference(`
values = random.integers(0, 128, 1003)
result = {${DTYPES.map((dtype) => `"${dtype}": encode(values.astype(${toNumpyType(dtype)}))`)}}`);
  return Object.fromEntries(DTYPES.map((dtype) => [dtype, decode(dtype, encoded[dtype])]));
}

const canRun = canEvaluatePython();
const cases = {};
for (const dtype of ["i32", "u32", "i64", "u64"]) cases[dtype] = canRun ? await loadCases(dtype) : [{}];
const converted = canRun && (await loadConversions());
const getValueType = (dtype) => (dtype === "bool" || dtype.endsWith("64") ? dtype : `${dtype[0]}32`);

await describeBackends((backend) => {
  describe.runIf(canRun).each(Object.keys(cases).slice(0, backend.hasWideNumbers ? 4 : 2))("%s", (dtype) => {
    test.each(cases[dtype])("$wgsl", async ({ expression, input, expected }) => {
      const actual = await backend.map(dtype, input, dtype, expression);
      const index = firstDifference(actual, expected);
      expect(index, `For ${input[index]}: ${actual[index]}, not ${expected[index]}`).toBe(-1);
    });
  });

  // One dtype of each size goes to and from all the others.
  test.runIf(canRun).each(DTYPES)("map converts %s to and from dtypes of every size", async (dtype) => {
    for (const other of ["i8", "f16", "u32", "f64"]) {
      for (const [from, to] of [
        [dtype, other],
        [other, dtype],
      ]) {
        if (from === "bool" && to === "f16") continue;
        const actual = await backend.map(from, converted[from], to, `${getValueType(to)}(x)`);
        const expected = from === "bool" ? TYPED[to].from(converted.bool) : converted[to];
        expect(firstDifference(actual, expected), `${from} to ${to}`).toBe(-1);
      }
    }
  });

  test.each([
    ["u8", "x + 1", 255],
    ["u8", "x - 1", 0],
    ["i8", "x + 1", 127],
    ["i8", "x - 1", -128],
    ["u16", "x + 1", 65535],
    ["i16", "-x", -32768],
    ["i16", "x + i32(exp(f32(x)) * 0.0 + sin(f32(x) * 0.0)) - 1", -32768],
  ])("%s: %s names the first element that does not fit", async (dtype, expression, limit) => {
    for (const index of [0, 6, 15, 300_001]) {
      const values = new TYPED[dtype](300_002).fill(5);
      values[index] = values[300_001] = limit;
      await expect(backend.map(dtype, values, dtype, expression)).rejects.toMatchObject({
        code: "OUT_OF_RANGE",
        details: { index },
      });
    }
  });
});
