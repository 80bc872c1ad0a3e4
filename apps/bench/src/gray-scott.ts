// The Gray-Scott simulation, for Node and for pages.
export { type GrayScott, type GrayScottOptions, openGrayScott } from "./gray-scott/simulation.ts";
export { type Start, spots } from "./gray-scott/start.ts";
