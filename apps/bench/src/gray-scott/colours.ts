const STOPS = [
  [10, 14, 40],
  [24, 90, 150],
  [60, 200, 190],
  [255, 245, 200],
] as const;
/** About the most that v reaches. */
const BRIGHTEST = 0.4;

/** Red, green and blue, from 0 to 255, for a concentration of v. */
export function colourOf(v: number): number[] {
  const place = Math.min(1, v > 0 ? v / BRIGHTEST : 0) * (STOPS.length - 1);
  const below = Math.min(Math.floor(place), STOPS.length - 2);
  return STOPS[below]!.map((low, i) => Math.round(low + (STOPS[below + 1]![i]! - low) * (place - below)));
}
