/// <reference path="./wgsl-reflect.d.ts" />

import { roundUp } from "@spillway/slab-alloc";
import type { ArrayInfo, StructInfo, TemplateInfo, TypeInfo, VariableInfo } from "wgsl_reflect";
import { ShaderError } from "../errors.ts";
import { declarationsOf } from "./rewrite.ts";

export type ScalarType = "f32" | "i32" | "u32" | "f16";

/** Where a WGSL type keeps its values. Vectors and matrices are lists too. */
export type Layout =
  | { readonly kind: "scalar"; readonly type: ScalarType }
  /** `count` is 0 for an array whose length comes from its buffer. */
  | { readonly kind: "list"; readonly item: Layout; readonly count: number; readonly strideBytes: number }
  | { readonly kind: "struct"; readonly members: readonly LayoutMember[] };

export interface LayoutMember {
  readonly name: string;
  readonly byteOffset: number;
  readonly layout: Layout;
}

export interface KernelBinding {
  readonly name: string;
  readonly group: number;
  readonly binding: number;
  readonly access: "uniform" | "read" | "read_write";
  readonly layout: Layout;
  /** The smallest buffer that it can be bound to. */
  readonly minBytes: number;
}

export interface Reflection {
  readonly entryPoint: string;
  readonly bindings: readonly KernelBinding[];
}

const SUFFIXES: Record<string, ScalarType> = { f: "f32", i: "i32", u: "u32", h: "f16" };

function layoutOf(type: TypeInfo): Layout {
  if (type.isStruct) {
    const members = (type as StructInfo).members.map((member) => ({
      name: member.name,
      byteOffset: member.offset,
      layout: layoutOf(member.type),
    }));
    return { kind: "struct", members };
  }
  if (type.isArray) {
    const { format, count, stride } = type as ArrayInfo;
    return { kind: "list", item: layoutOf(format), count: Number(count), strideBytes: stride };
  }
  const [, columns, rows, suffix] = /^(?:vec|mat(\d)x)(\d)([fiuh])?$/.exec(type.name) ?? [];
  const name = suffix ? SUFFIXES[suffix]! : ((type as TemplateInfo).format ?? type).name;
  const scalar: Layout = { kind: "scalar", type: name as ScalarType };
  if (!rows) return scalar;
  const scalarBytes = name === "f16" ? 2 : 4;
  const vector: Layout = { kind: "list", item: scalar, count: +rows, strideBytes: scalarBytes };
  if (!columns) return vector;
  return { kind: "list", item: vector, count: +columns, strideBytes: (rows === "2" ? 2 : 4) * scalarBytes };
}

/** WebGPU's minimum binding size counts one element of an array that has no fixed length. */
function minBytes(type: TypeInfo): number {
  if (type.isArray) return (type as ArrayInfo).stride * Math.max(1, (type as ArrayInfo).count);
  if (!type.isStruct) return type.size;
  const { members, align } = type as StructInfo;
  const last = members.at(-1)!;
  return Math.max(type.size, roundUp(last.offset + minBytes(last.type), align));
}

function bindingOf(variable: VariableInfo, access: KernelBinding["access"]): KernelBinding {
  const { name, group, binding, type } = variable;
  return { name, group, binding, access, layout: layoutOf(type), minBytes: minBytes(type) };
}

/** Reads the entry point and the bindings from WGSL that has already compiled. */
export async function reflect(source: string, entryPoint: string | undefined): Promise<Reflection> {
  // The package's main file is CommonJS under an ES module's name, which Node refuses.
  const { WgslReflect } = await import("wgsl_reflect/wgsl_reflect.module.js");
  const refuse = (reason: string): never => {
    throw new ShaderError(source, { reason });
  };
  let module: InstanceType<typeof WgslReflect>;
  try {
    module = new WgslReflect(declarationsOf(source));
  } catch (error) {
    return refuse(`its bindings could not be read (${(error as Error).message ?? error}).`);
  }
  if (module.textures.length + module.samplers.length > 0)
    refuse("a kernel binds buffers only, not textures.");
  if (module.overrides.length > 0) refuse("`override` is not supported. Use `const`, or a uniform.");

  const entries = module.entry.compute;
  const [entry, ...others] = entries.filter(({ name }) => entryPoint === undefined || name === entryPoint);
  if (entries.length === 0) refuse("there is no @compute function.");
  if (!entry || others.length > 0) {
    return refuse(
      `pass one of its @compute functions as entryPoint: ${entries.map(({ name }) => name).join(", ")}.`,
    );
  }
  const bindings = [
    ...module.uniforms.map((variable) => bindingOf(variable, "uniform")),
    ...module.storage.map((variable) =>
      bindingOf(variable, variable.access === "read_write" ? "read_write" : "read"),
    ),
  ];
  const wide = bindings.find(({ layout }) => /"type":"[fiu]64"/.test(JSON.stringify(layout)));
  if (wide)
    refuse(`${wide.name} has 64-bit numbers, which are not supported in buffers. Bind their u32 words.`);
  return { entryPoint: entry.name, bindings };
}
