#include "context.h"

namespace spillway {

// Small, so that the memory taken from the driver stays close to what was asked for. VMA gives any buffer
// over half of this an allocation of its own.
constexpr VkDeviceSize kBlockBytes = 128ULL << 10;

Context::Context(std::shared_ptr<Instance> owner, Adapter chosen, std::array<uint32_t, kQueueCount> families)
    : instance(std::move(owner)), vk(*instance), adapter(std::move(chosen)), families(families) {
  const float priority = 1;
  VkDeviceQueueCreateInfo queues[kQueueCount];
  for (uint32_t i = 0; i < kQueueCount; i++) {
    require(families[i] < adapter.families.size(), "The adapter has no such queue family.");
    const VkQueueFlags able = VK_QUEUE_COMPUTE_BIT | (i == kTransfer ? VK_QUEUE_TRANSFER_BIT : 0);
    require(adapter.families[families[i]].queueFlags & able, "The queue family cannot do that work.");
    queues[i] = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, families[i], 1, &priority};
  }

  VkPhysicalDeviceVulkan12Features features12{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
  features12.timelineSemaphore = VK_TRUE;
  features12.shaderFloat16 = adapter.float16;
  VkPhysicalDeviceVulkan11Features features11{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
                                              &features12};
  features11.storageBuffer16BitAccess = adapter.float16;
  features11.uniformAndStorageBuffer16BitAccess = adapter.float16;
  VkPhysicalDeviceFeatures2 features{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &features11};
  features.features.robustBufferAccess = VK_TRUE;
  features.features.shaderFloat64 = adapter.wideNumbers;
  features.features.shaderInt64 = adapter.wideNumbers;

  std::vector<const char*> extensions;
  if (adapter.portabilitySubset) extensions.push_back("VK_KHR_portability_subset");
  if (adapter.importAlignment != 0) extensions.push_back(VK_EXT_EXTERNAL_MEMORY_HOST_EXTENSION_NAME);
  VkDeviceCreateInfo info{VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &features};
  info.queueCreateInfoCount = families[kCompute] == families[kTransfer] ? 1 : 2;
  info.pQueueCreateInfos = queues;
  info.enabledExtensionCount = static_cast<uint32_t>(extensions.size());
  info.ppEnabledExtensionNames = extensions.data();
  check(vk.vkCreateDevice(adapter.handle, &info, nullptr, &device), "open the device");

  VmaVulkanFunctions functions{};
  functions.vkGetInstanceProcAddr = vk.vkGetInstanceProcAddr;
  functions.vkGetDeviceProcAddr = vk.vkGetDeviceProcAddr;
  VmaAllocatorCreateInfo settings{};
  settings.instance = vk.handle;
  settings.physicalDevice = adapter.handle;
  settings.device = device;
  settings.vulkanApiVersion = VK_API_VERSION_1_2;
  settings.pVulkanFunctions = &functions;
  settings.preferredLargeHeapBlockSize = kBlockBytes;
  const VkResult result = vmaCreateAllocator(&settings, &allocator);
  if (result != VK_SUCCESS) vk.vkDestroyDevice(device, nullptr);
  check(result, "create the allocator");
}

Context::~Context() {
  vmaDestroyAllocator(allocator);
  vk.vkDestroyDevice(device, nullptr);
}

}  // namespace spillway
