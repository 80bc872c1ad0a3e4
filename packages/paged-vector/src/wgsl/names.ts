// Resolves names by WGSL's rules. wesl's own binder takes the last `a` of `let a = a + 1` for the new one.
import {
  type AbstractElem,
  childElems,
  type DeclIdent,
  type LinkBindings,
  newLinkBindings,
  stdWgsl,
} from "wesl/core";

function declaredBy(node: AbstractElem): DeclIdent | undefined {
  const name = childElems(node).find(({ kind }) => kind === "decl" || kind === "typeDecl");
  if (name?.kind === "decl") return name.ident;
  return name?.kind === "typeDecl" ? name.decl.ident : undefined;
}

export const nameOf = (node: AbstractElem): string | undefined => declaredBy(node)?.originalName;

/** A local is renamed later, so `onRedeclared` is the only word that there will be of two in one scope. */
export function resolveNames(
  declarations: readonly AbstractElem[],
  onRedeclared: (at: number, name: string) => never,
): LinkBindings {
  const bindings = newLinkBindings();
  const scopes = [new Map<string, DeclIdent>()];
  const declare = (node: AbstractElem): void => {
    const declared = declaredBy(node);
    if (!declared) return;
    const scope = scopes.at(-1)!;
    if (scope.has(declared.originalName)) onRedeclared(declared.declElem!.start, declared.originalName);
    scope.set(declared.originalName, declared);
  };
  const visit = (node: AbstractElem): void => {
    if (node.kind === "ref") {
      const name = node.ident.originalName;
      const found =
        scopes.findLast((scope) => scope.has(name))?.get(name) ?? (stdWgsl(name) ? "std" : undefined);
      if (found) bindings.refersTo.set(node.ident, found);
    } else if (node.kind === "fn") {
      childElems(node)
        .filter((child) => child !== node.body)
        .forEach(visit);
      scopes.push(new Map());
      node.params.forEach(declare);
      node.body.body.forEach(visit);
      scopes.pop();
    } else {
      const opens = node.kind === "block" || node.kind === "for";
      if (opens) scopes.push(new Map());
      childElems(node).forEach(visit);
      if (opens) scopes.pop();
      if (scopes.length > 1 && ["let", "var", "const"].includes(node.kind)) declare(node);
    }
  };
  declarations.forEach(declare);
  declarations.forEach(visit);
  return bindings;
}
