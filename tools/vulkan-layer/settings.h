// What the layer takes from the environment. docs/development.md lists the variables.
#pragma once

#define VK_NO_PROTOTYPES
#include <vulkan/vk_layer.h>

#include <chrono>
#include <optional>
#include <string>

namespace spillway {

// The device to pose as, read when an instance is created. What is unset stays the driver's own.
struct Profile {
  std::string name;
  std::optional<VkPhysicalDeviceType> deviceType;
  std::optional<VkPhysicalDeviceMemoryProperties> memory;
  std::optional<VkDeviceSize> atomBytes;
  std::optional<VkDeviceSize> alignmentBytes;
  bool transferQueue = false;
};

// Read when a device is created. Each device counts its own calls from 1, so 0 means never.
struct Faults {
  uint64_t failAllocation = 0;
  uint64_t failureCount = 1;
  uint64_t loseAtSubmit = 0;
  std::chrono::milliseconds lossDelay{0};
  std::string logPath;
};

// Both throw std::invalid_argument, with the name of the variable at fault.
Profile readProfile();
Faults readFaults();

}  // namespace spillway
