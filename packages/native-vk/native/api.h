// The Vulkan entry points, loaded at run time, and the errors they lead to.
#pragma once

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan.h>

#define VMA_STATIC_VULKAN_FUNCTIONS 0
#define VMA_DYNAMIC_VULKAN_FUNCTIONS 1
#define VMA_VULKAN_VERSION 1002000
#define VMA_STATS_STRING_ENABLED 0
// VMA would otherwise take an eighth of any heap under 1 GiB at once, whatever block size we ask for.
#define VMA_SMALL_HEAP_MAX_SIZE 0
#if __has_include(<vma/vk_mem_alloc.h>)
#include <vma/vk_mem_alloc.h>
#else
#include <vk_mem_alloc.h>
#endif

#include <stdexcept>
#include <string>
#include <vector>

// clang-format off
#define SPILLWAY_VK_FUNCTIONS(F) \
  F(vkAllocateCommandBuffers) F(vkAllocateDescriptorSets) F(vkBeginCommandBuffer) F(vkCmdBindDescriptorSets) \
  F(vkCmdBindPipeline) F(vkCmdCopyBuffer) F(vkCmdDispatch) F(vkCmdFillBuffer) F(vkCmdPipelineBarrier) \
  F(vkCmdResetQueryPool) F(vkCmdWriteTimestamp) F(vkCreateCommandPool) F(vkCreateComputePipelines) \
  F(vkCreateDescriptorPool) F(vkCreateDescriptorSetLayout) F(vkCreateDevice) F(vkCreatePipelineLayout) \
  F(vkCreateQueryPool) F(vkCreateSemaphore) F(vkCreateShaderModule) F(vkDestroyCommandPool) \
  F(vkDestroyDescriptorPool) F(vkDestroyDescriptorSetLayout) F(vkDestroyDevice) F(vkDestroyInstance) \
  F(vkDestroyPipeline) F(vkDestroyPipelineLayout) F(vkDestroyQueryPool) F(vkDestroySemaphore) \
  F(vkDestroyShaderModule) F(vkEndCommandBuffer) F(vkEnumerateDeviceExtensionProperties) \
  F(vkEnumeratePhysicalDevices) F(vkGetDeviceProcAddr) F(vkGetDeviceQueue) F(vkGetPhysicalDeviceFeatures2) \
  F(vkGetPhysicalDeviceMemoryProperties) F(vkGetPhysicalDeviceProperties) F(vkGetPhysicalDeviceProperties2) \
  F(vkGetPhysicalDeviceQueueFamilyProperties) F(vkGetQueryPoolResults) F(vkGetSemaphoreCounterValue) \
  F(vkQueueSubmit) F(vkQueueWaitIdle) F(vkResetCommandPool) \
  F(vkUpdateDescriptorSets) F(vkWaitSemaphores) F(vkAllocateMemory) F(vkBindBufferMemory) F(vkCreateBuffer) \
  F(vkDestroyBuffer) F(vkFreeMemory) F(vkGetBufferMemoryRequirements) F(vkGetMemoryHostPointerPropertiesEXT)
// clang-format on

namespace spillway {

// Reaches JavaScript as a VulkanError with this code.
struct Failure : std::runtime_error {
  Failure(const char* code, const std::string& message) : std::runtime_error(message), code(code) {}
  const char* code;
};

// Throws unless the call succeeded. `action` completes "Vulkan could not ...".
void check(VkResult result, const char* action);

inline void require(bool condition, const char* rule) {
  if (!condition) throw Failure("INVALID_ARGUMENT", rule);
}

// JavaScript's numbers enter through here, so no later sum of two of them can overflow.
uint64_t wholeNumber(double value, uint64_t max = (1ULL << 53) - 1);

// Runs Vulkan's count-then-fill protocol.
template <typename Item, typename Query>
std::vector<Item> enumerate(Query query) {
  uint32_t count = 0;
  query(&count, nullptr);
  std::vector<Item> items(count);
  query(&count, items.data());
  items.resize(count);
  return items;
}

struct Pinned {
  Pinned() = default;
  Pinned(const Pinned&) = delete;
  Pinned& operator=(const Pinned&) = delete;
};

struct Instance : Pinned {
  Instance();
  ~Instance();

  VkInstance handle = VK_NULL_HANDLE;
  PFN_vkGetInstanceProcAddr vkGetInstanceProcAddr = nullptr;
#define SPILLWAY_DECLARE(name) PFN_##name name = nullptr;
  SPILLWAY_VK_FUNCTIONS(SPILLWAY_DECLARE)
#undef SPILLWAY_DECLARE
};

bool hasExtension(const std::vector<VkExtensionProperties>& extensions, const char* name);

}  // namespace spillway
