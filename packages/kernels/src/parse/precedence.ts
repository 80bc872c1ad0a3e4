// wesl 0.7 misgroups operators that span three precedence levels: it parses `a && b + c > d` as `(a && b + c) > d`.
import { type AbstractElem, type BinaryExpression, childElems, type ExpressionElem } from "wesl/core";

/** From the loosest to the tightest. */
const LEVELS = ["||", "&&", "|", "^", "&", "== != < <= > >=", "<< >>", "+ -", "* / %"].map((level) =>
  level.split(" "),
);

const getPrecedence = ({ operator }: BinaryExpression): number =>
  LEVELS.findIndex((level) => level.includes(operator.value));

/** The operands and the operators of a chain without parentheses, in the text's order. */
function flattenChain(node: ExpressionElem, chain: ExpressionElem[] = []): ExpressionElem[] {
  if (node.kind === "binary-expression") flattenChain(node.left, chain);
  chain.push(node);
  return node.kind === "binary-expression" ? flattenChain(node.right, chain) : chain;
}

function regroupChain(root: BinaryExpression): ExpressionElem {
  const chain = flattenChain(root);
  let index = 0;
  const parseChain = (minPrecedence: number): ExpressionElem => {
    let left = chain[index++]!;
    correctPrecedence(left);
    while (index < chain.length && getPrecedence(chain[index] as BinaryExpression) >= minPrecedence) {
      const node = chain[index++] as BinaryExpression;
      const right = parseChain(getPrecedence(node) + 1);
      left = { ...node, left, right, start: left.start, end: right.end };
    }
    return left;
  };
  return parseChain(0);
}

/** Regroups, in place, every chain of binary operators under the node. */
export function correctPrecedence(node: AbstractElem): void {
  if (node.kind === "binary-expression") Object.assign(node, regroupChain(node));
  else for (const child of childElems(node)) correctPrecedence(child);
}
