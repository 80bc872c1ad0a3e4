import { roundUp } from "@spillway/slab-alloc";
import { GpuError } from "../errors.ts";
import type { KernelBinding, Layout, ScalarType } from "./reflect.ts";

/** A value for a uniform: a number, a list for a vector, matrix or array, or an object for a struct. */
export type UniformValue =
  number | boolean | ArrayLike<UniformValue> | { readonly [member: string]: UniformValue };

function mismatch(path: string, expected: string, value: unknown): GpuError {
  const found = typeof value === "object" && value !== null ? "this object" : String(value);
  return new GpuError("INVALID_ARGUMENT", `${path} must be ${expected}, not ${found}.`, { path, value });
}

function packScalar(view: DataView, at: number, type: ScalarType, given: unknown, path: string): void {
  const value = typeof given === "boolean" ? +given : given;
  if (type === "f16") throw mismatch(path, "passed in a buffer, as it is an f16", given);
  if (typeof value !== "number") throw mismatch(path, `a number (${type})`, given);
  if (type === "f32") {
    if (Number.isFinite(value) && !Number.isFinite(Math.fround(value)))
      throw mismatch(path, "within f32's range", value);
    view.setFloat32(at, value, true);
  } else {
    if (value !== (type === "u32" ? value >>> 0 : value | 0))
      throw mismatch(path, `a whole number that fits ${type}`, value);
    view.setUint32(at, value, true);
  }
}

function packInto(view: DataView, at: number, layout: Layout, value: unknown, path: string): void {
  if (layout.kind === "scalar") {
    packScalar(view, at, layout.type, value, path);
  } else if (layout.kind === "list") {
    const list = value as ArrayLike<unknown> | undefined;
    if (list?.length !== layout.count) throw mismatch(path, `a list of ${layout.count}`, value);
    for (let i = 0; i < layout.count; i++)
      packInto(view, at + i * layout.strideBytes, layout.item, list[i], `${path}[${i}]`);
  } else {
    if (typeof value !== "object" || value === null) throw mismatch(path, "an object", value);
    for (const { name, byteOffset, layout: member } of layout.members) {
      packInto(view, at + byteOffset, member, (value as Record<string, unknown>)[name], `${path}.${name}`);
    }
  }
}

/** Lays a value out as the binding's WGSL type. A missing member or a number that does not fit is an error. */
export function packUniform(binding: KernelBinding, value: unknown): Uint8Array {
  const bytes = new Uint8Array(roundUp(binding.minBytes, 16));
  packInto(new DataView(bytes.buffer), 0, binding.layout, value, binding.name);
  return bytes;
}
