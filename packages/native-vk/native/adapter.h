// What a physical device offers, and its description for JavaScript.
#pragma once

#include <napi.h>

#include "api.h"

namespace spillway {

struct Adapter {
  Adapter(const Instance& vk, VkPhysicalDevice handle);
  Napi::Object describe(Napi::Env env) const;

  VkPhysicalDevice handle;
  VkPhysicalDeviceProperties properties{};
  VkPhysicalDeviceMemoryProperties memory{};
  std::vector<VkQueueFamilyProperties> families;
  std::string driver;
  VkDeviceSize maxAllocationBytes = 0;
  VkDeviceSize importAlignment = 0;  // 0 if host memory cannot be imported
  bool float16 = false;
  bool wideNumbers = false;  // 64-bit floats and integers
  VkPhysicalDeviceFloatControlsProperties floatControls{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES};
  bool portabilitySubset = false;
};

// The physical devices with Vulkan 1.2, whose timeline semaphores every wait here relies on.
std::vector<Adapter> listAdapters(const Instance& vk);

}  // namespace spillway
