// Describes the software driver as the profile's device.
#include <algorithm>

#include "hooks.h"

namespace spillway {
namespace {

constexpr VkQueueFamilyProperties kTransferFamily{VK_QUEUE_TRANSFER_BIT, 1, 0, {1, 1, 1}};

// The other hooks count on the software driver's one memory type, which has every flag, and its one queue.
bool isPlainSoftware(const Instance& instance, VkPhysicalDevice adapter) {
  VkPhysicalDeviceProperties properties;
  instance.GetPhysicalDeviceProperties(adapter, &properties);
  VkPhysicalDeviceMemoryProperties memory;
  instance.GetPhysicalDeviceMemoryProperties(adapter, &memory);
  uint32_t families = 0;
  instance.GetPhysicalDeviceQueueFamilyProperties(adapter, &families, nullptr);
  return properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU && memory.memoryTypeCount == 1 && families == 1;
}

VkResult EnumeratePhysicalDevices(VkInstance handle, uint32_t* count, VkPhysicalDevice* adapters) {
  const Instance& instance = instanceOf(handle);
  const VkResult result = instance.EnumeratePhysicalDevices(handle, count, adapters);
  const auto fits = [&](VkPhysicalDevice adapter) { return isPlainSoftware(instance, adapter); };
  if (result < VK_SUCCESS || !adapters || std::all_of(adapters, adapters + *count, fits)) return result;
  std::fputs("The test layer runs on the software driver alone. Set VK_LOADER_DRIVERS_SELECT=*lvp*.\n",
             stderr);
  return VK_ERROR_INITIALIZATION_FAILED;
}

void pose(const Profile& profile, VkPhysicalDeviceProperties& properties) {
  if (!profile.name.empty()) {
    const std::string name = std::string(properties.deviceName) + " as " + profile.name;
    properties.deviceName[name.copy(properties.deviceName, sizeof properties.deviceName - 1)] = '\0';
  }
  properties.deviceType = profile.deviceType.value_or(properties.deviceType);
  VkPhysicalDeviceLimits& limits = properties.limits;
  limits.nonCoherentAtomSize = profile.atomBytes.value_or(limits.nonCoherentAtomSize);
  if (profile.alignmentBytes) {
    limits.minStorageBufferOffsetAlignment = *profile.alignmentBytes;
    limits.minUniformBufferOffsetAlignment =
        std::max(limits.minUniformBufferOffsetAlignment, *profile.alignmentBytes);
  }
}

void GetPhysicalDeviceProperties(VkPhysicalDevice adapter, VkPhysicalDeviceProperties* out) {
  const Instance& instance = instanceOf(adapter);
  instance.GetPhysicalDeviceProperties(adapter, out);
  pose(instance.profile, *out);
}

void GetPhysicalDeviceProperties2(VkPhysicalDevice adapter, VkPhysicalDeviceProperties2* out) {
  const Instance& instance = instanceOf(adapter);
  instance.GetPhysicalDeviceProperties2(adapter, out);
  pose(instance.profile, out->properties);
}

void GetPhysicalDeviceMemoryProperties(VkPhysicalDevice adapter, VkPhysicalDeviceMemoryProperties* out) {
  *out = memoryOf(adapter);
}

void GetPhysicalDeviceMemoryProperties2(VkPhysicalDevice adapter, VkPhysicalDeviceMemoryProperties2* out) {
  const Instance& instance = instanceOf(adapter);
  instance.GetPhysicalDeviceMemoryProperties2(adapter, out);
  out->memoryProperties = memoryOf(adapter);
  auto* budget = findInChain<VkPhysicalDeviceMemoryBudgetPropertiesEXT>(
      out->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT);
  for (uint32_t heap = 0; budget && heap < VK_MAX_MEMORY_HEAPS; heap++) {
    budget->heapBudget[heap] = out->memoryProperties.memoryHeaps[heap].size;
    budget->heapUsage[heap] = instance.usedBytes[heap];
  }
}

VkQueueFamilyProperties& familyIn(VkQueueFamilyProperties& item) { return item; }
VkQueueFamilyProperties& familyIn(VkQueueFamilyProperties2& item) { return item.queueFamilyProperties; }

template <auto next, typename Item>
void listFamilies(VkPhysicalDevice adapter, uint32_t* count, Item* items) {
  const Instance& instance = instanceOf(adapter);
  const uint32_t room = items ? *count : UINT32_MAX;
  (instance.*next)(adapter, count, items);
  if (!instance.profile.transferQueue || *count == room) return;
  if (items) familyIn(items[*count]) = kTransferFamily;
  ++*count;
}

}  // namespace

VkPhysicalDeviceMemoryProperties memoryOf(VkPhysicalDevice adapter) {
  const Instance& instance = instanceOf(adapter);
  VkPhysicalDeviceMemoryProperties own{};
  instance.GetPhysicalDeviceMemoryProperties(adapter, &own);
  return instance.profile.memory.value_or(own);
}

std::span<const Hook> adapterHooks() {
  static const Hook hooks[] = {
      SPILLWAY_HOOK(EnumeratePhysicalDevices),
      SPILLWAY_HOOK(GetPhysicalDeviceProperties),
      SPILLWAY_HOOK(GetPhysicalDeviceProperties2),
      SPILLWAY_HOOK(GetPhysicalDeviceMemoryProperties),
      SPILLWAY_HOOK(GetPhysicalDeviceMemoryProperties2),
      SPILLWAY_HOOK_AS(GetPhysicalDeviceQueueFamilyProperties,
                       listFamilies<&Instance::GetPhysicalDeviceQueueFamilyProperties>),
      SPILLWAY_HOOK_AS(GetPhysicalDeviceQueueFamilyProperties2,
                       listFamilies<&Instance::GetPhysicalDeviceQueueFamilyProperties2>),
  };
  return hooks;
}

}  // namespace spillway
