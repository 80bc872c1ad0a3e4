// IEEE 754 arithmetic in WGSL, on floats held as their bits.
//
// WGSL lets a compiler assume that no NaN or infinity occurs, fuse and reorder operations, flush subnormals, and
// divide with an error of 2.5 ULP. So every result is XORed with `zero`, which the compiler cannot see through, and
// comparisons read the bits. Subnormals, quotients and roots are rounded with integer arithmetic.
import { type FloatType, getBitWidth, getFloatFormat, toBits } from "../ir/types.ts";

/** The functions for one float type, by name, each before its callers. A name ends with the bit width. */
export function getFloatHelpers(type: FloatType): Record<string, string> {
  const { mantissaBits: M, bias, mantissaMask, signMask } = getFloatFormat(type);
  const W = getBitWidth(type);
  const [U, I, F] = [`vec4<u${W}>`, `vec4<i${W}>`, `vec4<f${W}>`];
  const u = (value: number | bigint): string => `${U}(${value}${W === 64 ? "lu" : "u"})`;
  const i = (value: number | bigint): string => `${I}(${value}${W === 64 ? "li" : "i"})`;
  const by = (bitCount: number): string => `vec4u(${bitCount}u)`;
  const [SIGN, MAGNITUDE, ONE] = [u(signMask), u(signMask - 1n), u(toBits(type, 1))];
  const [INFINITY, NAN] = [u(toBits(type, Infinity)), u(toBits(type, Number.NaN))];
  const LEAST_NORMAL = u(mantissaMask + 1n);
  const float = (bits: string): string => `bitcast<${F}>(${bits})`;
  const opaque = (value: string): string => `(bitcast<${U}>(${value}) ^ ${U}(zero))`;
  const asFloatInOneToTwo = (significand: string): string =>
    float(`(${significand} & ${u(mantissaMask)}) | ${ONE}`);

  const helpers: Record<string, string> = {
    is_nan: `(a: ${U}) -> vec4<bool> { return (a & ${MAGNITUDE}) > ${INFINITY}; }`,
    is_regular: `(a: ${U}) -> vec4<bool> { return (a & ${MAGNITUDE}) - ${u(1)} < ${INFINITY} - ${u(1)}; }`,
    order_key: `(a: ${U}) -> ${I} {
  let magnitude = ${I}(a & ${MAGNITUDE});
  return select(magnitude, -magnitude, a >= ${SIGN});
}`,
    lt: `(a: ${U}, b: ${U}) -> vec4<bool> { return (order_key${W}(a) < order_key${W}(b)) & !(is_nan${W}(a) | is_nan${W}(b)); }`,
    le: `(a: ${U}, b: ${U}) -> vec4<bool> { return (order_key${W}(a) <= order_key${W}(b)) & !(is_nan${W}(a) | is_nan${W}(b)); }`,
    eq: `(a: ${U}, b: ${U}) -> vec4<bool> { return (order_key${W}(a) == order_key${W}(b)) & !is_nan${W}(a); }`,
    // The magnitude's bits as if exponents had no lower limit.
    normalize: `(a: ${U}) -> ${I} {
  let magnitude = a & ${MAGNITUDE};
  let scaled = bitcast<${I}>(${F}(magnitude)) - ${i(BigInt(bias + M - 1) << BigInt(M))};
  return select(${I}(magnitude), scaled, magnitude < ${LEAST_NORMAL});
}`,
    get_significand: `(normalized: ${I}) -> ${U} { return (bitcast<${U}>(normalized) & ${u(mantissaMask)}) | ${LEAST_NORMAL}; }`,
    // `significand` has two extra low bits: a half, and whether anything lies below that.
    round_to_float: `(exponent: ${I}, significand: ${U}) -> ${U} {
  let shift = vec4u(clamp(${i(1)} - exponent, ${i(0)}, ${i(M + 4)}));
  let shifted = significand >> shift;
  let sticky = shifted | select(${u(0)}, ${u(1)}, (shifted << shift) != significand);
  let rounded = (sticky + ${u(1)} + ((sticky >> ${by(2)}) & ${u(1)})) >> ${by(2)};
  return min((${U}(clamp(exponent, ${i(1)}, ${i(2 * bias + 1)}) - ${i(1)}) << ${by(M)}) + rounded, ${INFINITY});
}`,
    // A product or quotient with a zero, an infinity or a NaN depends only on the other operand's class and sign.
    to_class: `(a: ${U}) -> ${F} { return ${float(`select(a, (a & ${SIGN}) | ${ONE}, is_regular${W}(a))`)}; }`,
    scale_up: `(a: ${U}) -> ${F} {
  let scaled = bitcast<${U}>(normalize${W}(a) + ${i(64n << BigInt(M))}) | (a & ${SIGN});
  return ${float(`select(scaled, a, (a & ${MAGNITUDE}) == ${u(0)})`)};
}`,
    exactAdd: `(a: ${U}, b: ${U}) -> ${U} {
  var result = ${opaque(`${float("a")} + ${float(`b ^ ${U}(other_zero)`)}`)};
  let is_tiny = max(a & ${MAGNITUDE}, b & ${MAGNITUDE}) - ${u(1)} < ${u(BigInt(M + 4) << BigInt(M))};
  if (any(is_tiny)) {
    let sum = ${opaque(`scale_up${W}(a) + scale_up${W}(b)`)};
    let scaled = ${I}(sum & ${MAGNITUDE});
    let magnitude = round_to_float${W}((scaled >> ${by(M)}) - ${i(64)}, get_significand${W}(scaled) << ${by(2)});
    result = select(result, magnitude | (sum & ${SIGN}), is_tiny);
  }
  return result;
}`,
    exactMul: `(a: ${U}, b: ${U}) -> ${U} {
  var result = ${opaque(`${float("a")} * ${float("b")}`)};
  let magnitudes = min(a & ${MAGNITUDE}, b & ${MAGNITUDE});
  if (any((min(magnitudes, result & ${MAGNITUDE}) <= ${LEAST_NORMAL}) & (magnitudes != ${u(0)}))) {
    let x = normalize${W}(a);
    let y = normalize${W}(b);
    let product = bitcast<${I}>(${opaque(`${asFloatInOneToTwo(`bitcast<${U}>(x)`)} * ${asFloatInOneToTwo(`bitcast<${U}>(y)`)}`)});
    let carry = (product >> ${by(M)}) - ${i(bias)};
    let rounded = get_significand${W}(product);
    let error = bitcast<${I}>(get_significand${W}(x) * get_significand${W}(y) - (rounded << vec4u(carry + ${i(M)})));
    let exponent = (x >> ${by(M)}) + (y >> ${by(M)}) + carry - ${i(bias)};
    let magnitude = round_to_float${W}(exponent, (rounded << ${by(2)}) + bitcast<${U}>(clamp(error, ${i(-1)}, ${i(1)})));
    let special = ${opaque(`to_class${W}(a) * to_class${W}(b)`)};
    result = select(special, magnitude | ((a ^ b) & ${SIGN}), is_regular${W}(a) & is_regular${W}(b));
  }
  return result;
}`,
    // The device's quotient is within 8 ULP. Its remainder is small, so wrapping arithmetic gives that exactly.
    div: `(a: ${U}, b: ${U}) -> ${U} {
  let x = normalize${W}(a);
  let y = normalize${W}(b);
  let divisor = get_significand${W}(y);
  let is_less = get_significand${W}(x) < divisor;
  let dividend = select(get_significand${W}(x), get_significand${W}(x) << ${by(1)}, is_less);
  var quotient = ${U}(${F}(dividend) / ${asFloatInOneToTwo("divisor")}) - ${u(8)};
  var rest = (dividend << ${by(M)}) - quotient * divisor;
  for (var step = 8u; step > 0u; step >>= 1u) {
    let fits = rest >= divisor * ${U}(vec4u(step));
    rest -= select(${u(0)}, divisor * ${U}(vec4u(step)), fits);
    quotient += select(${u(0)}, ${U}(vec4u(step)), fits);
  }
  let twice = rest << ${by(1)};
  let extra = select(${u(0)}, ${u(2)}, twice >= divisor) | select(${u(0)}, ${u(1)}, (rest != ${u(0)}) & (twice != divisor));
  let exponent = (x >> ${by(M)}) - (y >> ${by(M)}) + select(${i(bias)}, ${i(bias - 1)}, is_less);
  let magnitude = round_to_float${W}(exponent, (quotient << ${by(2)}) | extra);
  let p = a & ${MAGNITUDE};
  let q = b & ${MAGNITUDE};
  let special = select(select(${u(0)}, ${INFINITY}, p > q), ${NAN}, (p == q) | (max(p, q) > ${INFINITY}));
  return (select(special, magnitude, is_regular${W}(a) & is_regular${W}(b)) | ((a ^ b) & ${SIGN})) ^ ${U}(zero);
}`,
    sqrt: `(a: ${U}) -> ${U} {
  let x = normalize${W}(a);
  let exponent = (x >> ${by(M)}) - ${i(bias)};
  let radicand = get_significand${W}(x) << vec4u(exponent & ${i(1)});
  var root = ${U}(sqrt(${F}(radicand) * ${float(u(toBits(type, 2 ** M)))})) - ${u(8)};
  for (var step = 8u; step > 0u; step >>= 1u) {
    let larger = root + ${U}(vec4u(step));
    root = select(root, larger, (radicand << ${by(M)}) - larger * larger < ${SIGN});
  }
  let rounded = root + select(${u(0)}, ${u(1)}, (radicand << ${by(M)}) - root * root > root);
  let magnitude = (bitcast<${U}>((exponent >> ${by(1)}) + ${i(bias - 1)}) << ${by(M)}) + rounded;
  return select(select(a, magnitude, is_regular${W}(a)), ${NAN}, a > ${SIGN}) ^ ${U}(zero);
}`,
    // Rounding is by bits too, since some drivers' f64 `trunc` and `round` are wrong.
    count_fraction_bits: `(a: ${U}) -> vec4u {
  return vec4u(clamp(${i(bias + M)} - ${I}((a & ${MAGNITUDE}) >> ${by(M)}), ${i(0)}, ${i(M)}));
}`,
    trunc: `(a: ${U}) -> ${U} {
  let shift = count_fraction_bits${W}(a);
  return select((a >> shift) << shift, a & ${SIGN}, (a & ${MAGNITUDE}) < ${ONE});
}`,
    round: `(a: ${U}) -> ${U} {
  let shift = count_fraction_bits${W}(a);
  let increment = ((${u(1)} << shift) - ${u(2)} + ((a >> shift) & ${u(1)}) * ${u(2)}) >> ${by(1)};
  let large = select(((a + increment) >> shift) << shift, a, shift == vec4u());
  let small = select(${u(0)}, ${ONE}, (a & ${MAGNITUDE}) > ${u(toBits(type, 0.5))}) | (a & ${SIGN});
  return select(large, small, (a & ${MAGNITUDE}) < ${ONE});
}`,
  };
  return Object.fromEntries(
    Object.entries(helpers).map(([name, text]) => [name + W, `fn ${name}${W}${text}`]),
  );
}
