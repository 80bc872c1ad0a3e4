#include "adapter.h"

namespace spillway {
namespace {

template <typename Describe>
Napi::Array describeEach(Napi::Env env, size_t count, Describe describe) {
  auto list = Napi::Array::New(env, count);
  for (uint32_t i = 0; i < count; i++) {
    auto item = Napi::Object::New(env);
    describe(item, i);
    list[i] = item;
  }
  return list;
}

Napi::Array triple(Napi::Env env, const uint32_t (&values)[3]) {
  auto list = Napi::Array::New(env, 3);
  for (uint32_t i = 0; i < 3; i++) list[i] = values[i];
  return list;
}

}  // namespace

Adapter::Adapter(const Instance& vk, VkPhysicalDevice handle) : handle(handle) {
  VkPhysicalDeviceVulkan12Properties properties12{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES};
  VkPhysicalDeviceVulkan11Properties properties11{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES,
                                                  &properties12};
  VkPhysicalDeviceProperties2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &properties11};
  vk.vkGetPhysicalDeviceProperties2(handle, &all);
  properties = all.properties;
  maxAllocationBytes = properties11.maxMemoryAllocationSize;
  driver = std::string(properties12.driverName) + " " + properties12.driverInfo;

  VkPhysicalDeviceVulkan12Features features12{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
  VkPhysicalDeviceVulkan11Features features11{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
                                              &features12};
  VkPhysicalDeviceFeatures2 features{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &features11};
  vk.vkGetPhysicalDeviceFeatures2(handle, &features);
  float16 = features12.shaderFloat16 && features11.storageBuffer16BitAccess &&
            features11.uniformAndStorageBuffer16BitAccess;
  wideNumbers = features.features.shaderFloat64 && features.features.shaderInt64;
  all.pNext = &floatControls;
  vk.vkGetPhysicalDeviceProperties2(handle, &all);

  vk.vkGetPhysicalDeviceMemoryProperties(handle, &memory);
  families = enumerate<VkQueueFamilyProperties>(
      [&](auto count, auto items) { vk.vkGetPhysicalDeviceQueueFamilyProperties(handle, count, items); });
  const auto extensions = enumerate<VkExtensionProperties>([&](auto count, auto items) {
    check(vk.vkEnumerateDeviceExtensionProperties(handle, nullptr, count, items), "list device extensions");
  });
  portabilitySubset = hasExtension(extensions, "VK_KHR_portability_subset");
  if (hasExtension(extensions, VK_EXT_EXTERNAL_MEMORY_HOST_EXTENSION_NAME)) {
    VkPhysicalDeviceExternalMemoryHostPropertiesEXT host{
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_MEMORY_HOST_PROPERTIES_EXT};
    all.pNext = &host;
    vk.vkGetPhysicalDeviceProperties2(handle, &all);
    importAlignment = host.minImportedHostPointerAlignment;
  }
}

Napi::Object Adapter::describe(Napi::Env env) const {
  const VkPhysicalDeviceLimits& from = properties.limits;
  auto limits = Napi::Object::New(env);
  limits["maxBufferBytes"] = static_cast<double>(maxAllocationBytes);
  limits["maxStorageBindingBytes"] = from.maxStorageBufferRange;
  limits["maxStorageBuffers"] = from.maxPerStageDescriptorStorageBuffers;
  limits["maxUniformBindingBytes"] = from.maxUniformBufferRange;
  limits["storageAlignmentBytes"] = static_cast<double>(from.minStorageBufferOffsetAlignment);
  limits["uniformAlignmentBytes"] = static_cast<double>(from.minUniformBufferOffsetAlignment);
  limits["atomBytes"] = static_cast<double>(from.nonCoherentAtomSize);
  limits["maxWorkgroupBytes"] = from.maxComputeSharedMemorySize;
  limits["maxWorkgroupLanes"] = from.maxComputeWorkGroupInvocations;
  limits["maxWorkgroupSize"] = triple(env, from.maxComputeWorkGroupSize);
  limits["maxWorkgroups"] = triple(env, from.maxComputeWorkGroupCount);
  limits["timestampNs"] = from.timestampPeriod;

  auto controls = Napi::Object::New(env);
  controls["specialValues32"] = floatControls.shaderSignedZeroInfNanPreserveFloat32 != 0;
  controls["specialValues64"] = floatControls.shaderSignedZeroInfNanPreserveFloat64 != 0;
  controls["subnormals32"] = floatControls.shaderDenormPreserveFloat32 != 0;
  controls["subnormals64"] = floatControls.shaderDenormPreserveFloat64 != 0;
  controls["roundToEven32"] = floatControls.shaderRoundingModeRTEFloat32 != 0;
  controls["roundToEven64"] = floatControls.shaderRoundingModeRTEFloat64 != 0;
  controls["subnormalsIndependence"] = static_cast<uint32_t>(floatControls.denormBehaviorIndependence);
  controls["roundToEvenIndependence"] = static_cast<uint32_t>(floatControls.roundingModeIndependence);

  auto result = Napi::Object::New(env);
  result["name"] = std::string(properties.deviceName);
  result["driver"] = driver;
  result["type"] = static_cast<uint32_t>(properties.deviceType);
  result["apiVersion"] = properties.apiVersion;
  result["float16"] = float16;
  result["wideNumbers"] = wideNumbers;
  result["floatControls"] = controls;
  result["importsHostMemory"] = importAlignment != 0;
  result["limits"] = limits;
  result["heaps"] = describeEach(env, memory.memoryHeapCount, [&](auto& item, uint32_t i) {
    item["bytes"] = static_cast<double>(memory.memoryHeaps[i].size);
    item["flags"] = memory.memoryHeaps[i].flags;
  });
  result["memoryTypes"] = describeEach(env, memory.memoryTypeCount, [&](auto& item, uint32_t i) {
    item["heap"] = memory.memoryTypes[i].heapIndex;
    item["flags"] = memory.memoryTypes[i].propertyFlags;
  });
  result["families"] = describeEach(env, families.size(), [&](auto& item, uint32_t i) {
    item["flags"] = families[i].queueFlags;
    item["timestampBits"] = families[i].timestampValidBits;
  });
  return result;
}

std::vector<Adapter> listAdapters(const Instance& vk) {
  const auto handles = enumerate<VkPhysicalDevice>([&](auto count, auto items) {
    const VkResult result = vk.vkEnumeratePhysicalDevices(vk.handle, count, items);
    // This is the loader's answer when drivers are installed but none of them finds its hardware.
    check(result == VK_ERROR_INITIALIZATION_FAILED ? VK_ERROR_INCOMPATIBLE_DRIVER : result, "list devices");
  });
  std::vector<Adapter> adapters;
  for (VkPhysicalDevice handle : handles) {
    VkPhysicalDeviceProperties properties;
    vk.vkGetPhysicalDeviceProperties(handle, &properties);
    if (properties.apiVersion >= VK_API_VERSION_1_2) adapters.emplace_back(vk, handle);
  }
  return adapters;
}

}  // namespace spillway
