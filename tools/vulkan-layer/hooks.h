// The Vulkan functions that each part of the layer replaces.
#pragma once

#include "state.h"

// The first cast has the compiler check the signature.
#define SPILLWAY_HOOK_AS(name, function) \
  Hook { "vk" #name, reinterpret_cast<PFN_vkVoidFunction>(static_cast<PFN_vk##name>(function)) }
#define SPILLWAY_HOOK(name) SPILLWAY_HOOK_AS(name, name)

namespace spillway {

struct Hook {
  std::string_view name;
  PFN_vkVoidFunction function;
};

std::span<const Hook> adapterHooks();
std::span<const Hook> requirementHooks();
std::span<const Hook> memoryHooks();
std::span<const Hook> queueHooks();

// The table that the application sees.
VkPhysicalDeviceMemoryProperties memoryOf(VkPhysicalDevice adapter);

}  // namespace spillway
