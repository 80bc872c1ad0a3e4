import { profile } from "#testing";

export const VISIBLE = 2;
export const COHERENT = 4;
export const CACHED = 8;
/** The bits above these mark memory that needs a feature or an extension. */
const PLAIN = 15;

export const typesWith = (flags) =>
  profile.types
    .map((type, index) => ({ ...type, index }))
    .filter(({ propertyFlags }) => (propertyFlags & flags) === flags && propertyFlags <= PLAIN);
