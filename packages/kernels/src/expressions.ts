export { correctPrecedence } from "./parse/precedence.ts";
export { describeExpression, type WgslFunction } from "./parse/source.ts";
export { parseMap, parseReduction } from "./programs/cache.ts";
export type { ExpressionReducer, Reduction, ResultType } from "./programs/reduce.ts";
