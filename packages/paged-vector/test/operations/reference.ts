// Inputs for the tests of operations, and numpy's results for them.
import { evaluatePython } from "#testing";
import { TYPED } from "../arrays.ts";

const PRELUDE = `
import base64
np.seterr(all="ignore")
random = np.random.default_rng(13)
def encode(array): return base64.b64encode(np.ascontiguousarray(array).tobytes()).decode()

def make_floats(dtype, count):
    info = np.finfo(dtype)
    edges = [0, 0.5, 1, 1.08, 1.5, 2, 2.5, 3, 8, 10, 65504, 65520, 2.0**31, 2.0**32, 2.0**63, 2.0**64, np.pi / 2, np.pi]
    edges += [info.max, info.tiny, info.smallest_subnormal, np.log(info.max), np.log(info.smallest_subnormal), np.inf, np.nan]
    # The arguments nearest to a multiple of pi / 2.
    edges += [16367173 * 2.0**72, 6381956970095103 * 2.0**797]
    edges = np.array(edges, dtype)
    bits = random.integers(0, 256, count * info.bits // 8, "u1").view(dtype)
    ranges = [random.uniform(0, limit, count) for limit in (1, 4, 100, 2.0 ** (info.nmant // 2 + 3))]
    near_one = 1 + random.uniform(-1, 1, count) * 2.0 ** -random.integers(1, info.nmant, count)
    multiples = random.integers(1, 2 ** (info.nmant // 2 + 3), count) * (np.pi / 2)
    parts = [edges, np.nextafter(edges, dtype(0)), np.nextafter(edges, dtype(np.inf)), bits, *ranges, near_one, multiples]
    positive = np.concatenate([part.astype(dtype) for part in parts])
    return np.concatenate([positive, -positive])

def make_pairs(dtype, count):
    "Each word holds the upper halves of two floats: every pair of special values, then random ones."
    info, half = np.finfo(dtype), np.finfo(dtype).bits // 2
    word = np.dtype(f"u{info.bits // 8}")
    special = np.array([0, 0.5, 1, 1.5, 2, 3, 10, 2.0**40, info.tiny / 2, info.tiny, 2.0 ** (info.maxexp - 1), np.inf, np.nan], dtype)
    special = np.concatenate([special, -special])
    any_bits = lambda: random.integers(0, 256, count * word.itemsize, "u1").view(dtype)
    uniform = lambda low, high: random.uniform(low, high, count).astype(dtype)
    limit = np.log(info.max)
    base = uniform(0.5, 2)
    firsts = [special.repeat(special.size), any_bits(), uniform(-10, 10), uniform(-9, 9) * info.tiny, uniform(-9, 9) * info.tiny, base]
    seconds = [np.tile(special, special.size), any_bits(), uniform(-10, 10), uniform(-9, 9) * info.tiny, uniform(-3, 3), uniform(-limit, limit) / np.log(base)]
    upper = lambda parts: np.concatenate([part.astype(dtype) for part in parts]).view(word) >> half
    return upper(firsts) << half | upper(seconds)

def unpack(words, dtype, shift):
    half = 4 * words.itemsize
    upper = words << shift >> half << half
    noise = np.where(upper >> half & 15 != 0, words * words.dtype.type(2654435761 + 2 * shift) >> half, 0)
    return (upper | noise).view(dtype)

def make_integers(dtype, count):
    info = np.iinfo(dtype)
    edges = np.array([0, 1, 2, 3, 31, 32, 33, 63, 64, info.max, info.max - 1, info.max // 2, info.max // 2 + 1], dtype)
    bits = random.integers(0, 256, count * info.bits // 8, "u1").view(dtype)
    return np.concatenate([edges, ~edges, bits, bits >> random.integers(0, info.bits, count).astype(dtype)])

def describe(result, precise=None):
    "With a more precise result: that one rounded, and each element's rounding error in units of its last place."
    if precise is None: return dict(expected=encode(result))
    rounded = precise.astype(result.dtype)
    unit = np.spacing(np.minimum(np.abs(rounded), np.finfo(result.dtype).max * 0.75))
    error = np.nan_to_num((precise - rounded) / unit, posinf=0, neginf=0)
    return dict(expected=encode(rounded), units=encode(unit), errors=encode(error.astype("f4")))
`;

/** The expression for one of the two floats in the word `x`, as Python's `unpack` computes it. */
export function unpackFloat(dtype, index) {
  const half = dtype === "f32" ? 16 : 32;
  const shift = index * half;
  const upper = `(((x << ${shift}) >> ${half}) << ${half})`;
  const noise = `select(x - x, (x * ${2654435761 + 2 * shift}) >> ${half}, ((${upper} >> ${half}) & 15) != 0)`;
  return `bitcast<${dtype}>(${upper} | ${noise})`;
}

export function decode(dtype, base64) {
  return new TYPED[dtype](Uint8Array.from(atob(base64), (character) => character.charCodeAt(0)).buffer);
}

/** Runs Python that assigns `result`, and returns that by way of JSON. */
export async function computeReference(code) {
  return JSON.parse(await evaluatePython(`${PRELUDE}\n${code}\nprint(json.dumps(result))`));
}

export const toNumpyType = (dtype) =>
  dtype === "bool" ? "np.bool_" : `np.${{ f: "float", i: "int", u: "uint" }[dtype[0]]}${dtype.slice(1)}`;
