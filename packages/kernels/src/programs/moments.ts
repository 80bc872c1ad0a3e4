export interface Statistics {
  /** Includes the NaNs, which everything below skips. With nothing left, the rest are NaN. */
  readonly count: number;
  readonly nans: number;
  /** Exact. A 64-bit integer that a number cannot hold is a bigint. */
  readonly min: number | bigint;
  readonly max: number | bigint;
  readonly mean: number;
  /** The population's. */
  readonly std: number;
}

/** A number wherever that is exact. */
function narrowInteger(value: number | bigint): number | bigint {
  return typeof value === "bigint" && !Number.isSafeInteger(Number(value)) ? value : Number(value);
}

/** Merges the moments of blocks in f64, by Chan's formula. */
export class Moments {
  #count = 0;
  #min: number | bigint = Number.POSITIVE_INFINITY;
  #max: number | bigint = Number.NEGATIVE_INFINITY;
  /** Means are kept relative to the first shift, so data far from zero loses nothing in the merge. */
  #origin = 0;
  #mean = 0;
  #squaredDeviations = 0;

  extend(min: number | bigint, max: number | bigint): void {
    if (min < this.#min) this.#min = min;
    if (max > this.#max) this.#max = max;
  }

  /** `sum` and `squares` are over `x - shift`, for `count` values (at least one) that are not NaN. */
  add(count: number, shift: number, sum: number, squares: number): void {
    const offset = sum / count;
    const within = squares === Number.POSITIVE_INFINITY ? squares : Math.max(0, squares - sum * offset);
    if (this.#count === 0) this.#origin = shift;
    const delta = shift - this.#origin + offset - this.#mean;
    const weight = count / (this.#count + count);
    this.#squaredDeviations += within + delta * (delta * this.#count * weight);
    this.#mean += delta * weight;
    this.#count += count;
  }

  result(count: number): Statistics {
    const nans = count - this.#count;
    const [min, max] = [narrowInteger(this.#min), narrowInteger(this.#max)];
    if (this.#count === 0)
      return { count, nans, min: Number.NaN, max: Number.NaN, mean: Number.NaN, std: Number.NaN };
    if (min === Number.NEGATIVE_INFINITY || max === Number.POSITIVE_INFINITY) {
      return { count, nans, min, max, mean: Number(min) + Number(max), std: Number.NaN };
    }
    return {
      count,
      nans,
      min,
      max,
      mean: this.#origin + this.#mean,
      std: Math.sqrt(this.#squaredDeviations / this.#count),
    };
  }
}
