#include "api.h"

#if defined(_WIN32)
#include <windows.h>
#else
#include <dlfcn.h>
#endif

#include <algorithm>
#include <cmath>
#include <cstring>
#include <sstream>

namespace spillway {
namespace {

// The loader is never unloaded: other threads and Dawn share it.
PFN_vkGetInstanceProcAddr openLoader() {
#if defined(_WIN32)
  const std::string name = "vulkan-1.dll";
  const HMODULE library = LoadLibraryA(name.c_str());
  const auto entry = library ? GetProcAddress(library, "vkGetInstanceProcAddr") : nullptr;
#else
#if defined(__APPLE__)
  const std::string name = "libvulkan.1.dylib";
#else
  const std::string name = "libvulkan.so.1";
#endif
  void* library = dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* entry = library ? dlsym(library, "vkGetInstanceProcAddr") : nullptr;
#endif
  if (entry) return reinterpret_cast<PFN_vkGetInstanceProcAddr>(entry);
  throw Failure("NO_DRIVER", "The Vulkan loader (" + name + ") did not load. Install it and a GPU driver.");
}

}  // namespace

void check(VkResult result, const char* action) {
  if (result >= VK_SUCCESS) return;
  const std::string failed = std::string("Vulkan could not ") + action;
  switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY:
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
    case VK_ERROR_TOO_MANY_OBJECTS:
      throw Failure("OUT_OF_MEMORY", failed + ": out of memory. Free some buffers, or ask for less.");
    case VK_ERROR_DEVICE_LOST:
      throw Failure("DEVICE_LOST", failed + ": the device was lost. Open a new one.");
    case VK_ERROR_INCOMPATIBLE_DRIVER:
      throw Failure("NO_DRIVER", "No Vulkan driver was found. Install the GPU's driver, or Mesa's lavapipe.");
    default:
      throw Failure("VULKAN_FAILED", failed + " (VkResult " + std::to_string(result) + ").");
  }
}

uint64_t wholeNumber(double value, uint64_t max) {
  if (value >= 0 && value <= static_cast<double>(max) && value == std::floor(value)) {
    return static_cast<uint64_t>(value);
  }
  std::ostringstream message;
  message.precision(16);
  message << "Expected a whole number from 0 to " << max << ", not " << value << ".";
  throw Failure("INVALID_ARGUMENT", message.str());
}

bool hasExtension(const std::vector<VkExtensionProperties>& extensions, const char* name) {
  return std::any_of(extensions.begin(), extensions.end(),
                     [&](const auto& extension) { return std::strcmp(extension.extensionName, name) == 0; });
}

#define SPILLWAY_LOAD(name) name = reinterpret_cast<PFN_##name>(vkGetInstanceProcAddr(handle, #name));

Instance::Instance() : vkGetInstanceProcAddr(openLoader()) {
  auto SPILLWAY_LOAD(vkCreateInstance);
  auto SPILLWAY_LOAD(vkEnumerateInstanceExtensionProperties);

  VkApplicationInfo application{VK_STRUCTURE_TYPE_APPLICATION_INFO};
  application.pEngineName = "Spillway";
  application.apiVersion = VK_API_VERSION_1_2;
  VkInstanceCreateInfo info{VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO};
  info.pApplicationInfo = &application;

  // Without this the loader hides drivers that sit on another API, such as MoltenVK.
  const char* portability = VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME;
  const auto extensions = enumerate<VkExtensionProperties>([&](auto count, auto items) {
    check(vkEnumerateInstanceExtensionProperties(nullptr, count, items), "list its extensions");
  });
  if (hasExtension(extensions, portability)) {
    info.flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
    info.enabledExtensionCount = 1;
    info.ppEnabledExtensionNames = &portability;
  }
  check(vkCreateInstance(&info, nullptr, &handle), "start");
  SPILLWAY_VK_FUNCTIONS(SPILLWAY_LOAD)
}

Instance::~Instance() { vkDestroyInstance(handle, nullptr); }

}  // namespace spillway
