export type VulkanErrorCode =
  /** The addon has no build for this platform. */
  | "NO_ADDON"
  /** No loader, no driver, or no device with Vulkan 1.2. */
  | "NO_DRIVER"
  | "INVALID_ARGUMENT"
  | "INVALID_SHADER"
  /** The device lacks a feature, or the shader passes one of its limits. */
  | "UNSUPPORTED"
  | "OUT_OF_MEMORY"
  | "DEVICE_LOST"
  /** The resource was freed, or belongs to another device. */
  | "FREED"
  | "CLOSED"
  /** Any other VkResult, which the message gives. */
  | "VULKAN_FAILED";

export class VulkanError extends Error {
  override readonly name = "VulkanError";
  readonly code: VulkanErrorCode;

  constructor(code: VulkanErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** The position of a name among the allowed ones, which is how the addon knows it. */
export function indexOfChoice<Name extends string>(choices: readonly Name[], name: Name): number {
  const index = choices.indexOf(name);
  if (index >= 0) return index;
  throw new VulkanError("INVALID_ARGUMENT", `Expected one of ${choices.join(", ")}, not ${String(name)}.`);
}
