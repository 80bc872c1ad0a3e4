// Says which of the profile's memory types a resource, or a pointer to import, may use.
#include <algorithm>

#include "hooks.h"

namespace spillway {
namespace {

constexpr VkMemoryPropertyFlags kNotForBuffers =
    VK_MEMORY_PROPERTY_LAZILY_ALLOCATED_BIT | VK_MEMORY_PROPERTY_PROTECTED_BIT;

uint32_t typeBits(const Device& device, VkMemoryPropertyFlags with, VkMemoryPropertyFlags without) {
  uint32_t bits = 0;
  for (uint32_t i = 0; i < device.memory.memoryTypeCount; i++) {
    if ((device.memory.memoryTypes[i].propertyFlags & (with | without)) == with) bits |= 1U << i;
  }
  return bits;
}

VkMemoryRequirements& requirementsIn(VkMemoryRequirements& out) { return out; }
VkMemoryRequirements& requirementsIn(VkMemoryRequirements2& out) { return out.memoryRequirements; }

template <auto next, typename Resource, typename Out>
void getRequirements(VkDevice handle, Resource resource, Out* out) {
  const Device& device = deviceOf(handle);
  (device.*next)(handle, resource, out);
  VkMemoryRequirements& requirements = requirementsIn(*out);
  requirements.memoryTypeBits = typeBits(device, 0, kNotForBuffers);
  requirements.alignment =
      std::max(requirements.alignment, device.instance->profile.alignmentBytes.value_or(1));
}

// A process's own pages are coherent system memory, so they never pass for a window on a card.
VkResult GetMemoryHostPointerPropertiesEXT(VkDevice handle, VkExternalMemoryHandleTypeFlagBits kind,
                                           const void* pointer, VkMemoryHostPointerPropertiesEXT* out) {
  const Device& device = deviceOf(handle);
  const VkResult result = device.GetMemoryHostPointerPropertiesEXT(handle, kind, pointer, out);
  if (result != VK_SUCCESS || out->memoryTypeBits == 0) return result;
  const VkMemoryPropertyFlags coherent =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  const uint32_t system = typeBits(device, coherent, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
  out->memoryTypeBits = system != 0 ? system : typeBits(device, coherent, 0);
  return result;
}

}  // namespace

#define SPILLWAY_REQUIREMENTS(name) SPILLWAY_HOOK_AS(name, getRequirements<&Device::name>)

std::span<const Hook> requirementHooks() {
  static const Hook hooks[] = {
      SPILLWAY_REQUIREMENTS(GetBufferMemoryRequirements),
      SPILLWAY_REQUIREMENTS(GetBufferMemoryRequirements2),
      SPILLWAY_REQUIREMENTS(GetDeviceBufferMemoryRequirements),
      SPILLWAY_REQUIREMENTS(GetImageMemoryRequirements),
      SPILLWAY_REQUIREMENTS(GetImageMemoryRequirements2),
      SPILLWAY_REQUIREMENTS(GetDeviceImageMemoryRequirements),
      SPILLWAY_HOOK(GetMemoryHostPointerPropertiesEXT),
  };
  return hooks;
}

}  // namespace spillway
