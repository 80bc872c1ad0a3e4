// Joins the loader's instance and device chains, and hands out the hooks.
#include <exception>

#include "hooks.h"

namespace spillway {
namespace {

// The loader puts several structures of one type in the chain. One of them leads to the next layer.
template <typename Link>
auto takeLink(const void* next, VkStructureType type) {
  auto* link = findInChain<Link>(next, type);
  while (link->function != VK_LAYER_LINK_INFO) link = findInChain<Link>(link->pNext, type);
  auto* ours = link->u.pLayerInfo;
  link->u.pLayerInfo = ours->pNext;
  return ours;
}

template <typename Settings>
bool readInto(Settings& settings, Settings (*read)()) {
  try {
    settings = read();
    return true;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return false;
  }
}

// An application on an older Vulkan reaches a promoted function by its extension's name.
template <typename Function, typename Lookup, typename Handle>
void load(Function& function, Lookup lookup, Handle handle, const std::string& name) {
  const PFN_vkVoidFunction core = lookup(handle, name.c_str());
  function = reinterpret_cast<Function>(core ? core : lookup(handle, (name + "KHR").c_str()));
}

#define SPILLWAY_LOAD(name) load(state->name, lookup, *out, "vk" #name);

VkResult CreateInstance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* callbacks,
                        VkInstance* out) {
  auto state = std::make_unique<Instance>();
  if (!readInto(state->profile, readProfile)) return VK_ERROR_INITIALIZATION_FAILED;
  const auto lookup =
      takeLink<VkLayerInstanceCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO)
          ->pfnNextGetInstanceProcAddr;
  const auto create = reinterpret_cast<PFN_vkCreateInstance>(lookup(VK_NULL_HANDLE, "vkCreateInstance"));
  const VkResult result = create(info, callbacks, out);
  if (result != VK_SUCCESS) return result;

  state->handle = *out;
  state->GetInstanceProcAddr = lookup;
  SPILLWAY_INSTANCE_FUNCTIONS(SPILLWAY_LOAD)
  Registry<Instance>::add(*out, std::move(state));
  return VK_SUCCESS;
}

void DestroyInstance(VkInstance handle, const VkAllocationCallbacks* callbacks) {
  if (handle) Registry<Instance>::take(handle)->DestroyInstance(handle, callbacks);
}

VkResult CreateDevice(VkPhysicalDevice adapter, const VkDeviceCreateInfo* info,
                      const VkAllocationCallbacks* callbacks, VkDevice* out) {
  auto state = std::make_unique<Device>();
  if (!readInto(state->faults, readFaults)) return VK_ERROR_INITIALIZATION_FAILED;
  state->instance = &instanceOf(adapter);
  state->memory = memoryOf(adapter);
  const auto* link =
      takeLink<VkLayerDeviceCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
  const auto lookup = link->pfnNextGetDeviceProcAddr;
  const auto create = reinterpret_cast<PFN_vkCreateDevice>(
      link->pfnNextGetInstanceProcAddr(state->instance->handle, "vkCreateDevice"));

  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{
      VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, 0, 1, &priority};
  VkDeviceCreateInfo real = *info;
  real.queueCreateInfoCount = 1;
  real.pQueueCreateInfos = &queue;
  const VkResult result = create(adapter, &real, callbacks, out);
  if (result != VK_SUCCESS) return result;

  state->handle = *out;
  state->GetDeviceProcAddr = lookup;
  SPILLWAY_DEVICE_FUNCTIONS(SPILLWAY_LOAD)
  state->GetDeviceQueue(*out, 0, 0, &state->queue);
  // Neither queue has passed through the loader yet, which would have given it the device's key.
  state->transferQueue = *reinterpret_cast<void**>(state->queue) = keyOf(*out);
  Registry<Device>::add(*out, std::move(state));
  return VK_SUCCESS;
}

void DestroyDevice(VkDevice handle, const VkAllocationCallbacks* callbacks) {
  if (handle) Registry<Device>::take(handle)->DestroyDevice(handle, callbacks);
}

PFN_vkVoidFunction GetInstanceProcAddr(VkInstance handle, const char* name);
PFN_vkVoidFunction GetDeviceProcAddr(VkDevice handle, const char* name);

std::string_view coreName(std::string_view name) {
  return name.ends_with("KHR") ? name.substr(0, name.size() - 3) : name;
}

PFN_vkVoidFunction findHook(std::string_view name) {
  static const Hook own[] = {
      SPILLWAY_HOOK(GetInstanceProcAddr), SPILLWAY_HOOK(CreateInstance), SPILLWAY_HOOK(DestroyInstance),
      SPILLWAY_HOOK(GetDeviceProcAddr),   SPILLWAY_HOOK(CreateDevice),   SPILLWAY_HOOK(DestroyDevice),
  };
  for (const auto hooks :
       {std::span<const Hook>(own), adapterHooks(), requirementHooks(), memoryHooks(), queueHooks()}) {
    for (const Hook& hook : hooks) {
      if (coreName(hook.name) == coreName(name)) return hook.function;
    }
  }
  return nullptr;
}

// A function that the driver lacks stays absent, hooked or not.
PFN_vkVoidFunction hookOver(PFN_vkVoidFunction next, const char* name) {
  const PFN_vkVoidFunction hook = findHook(name);
  return next && hook ? hook : next;
}

PFN_vkVoidFunction GetInstanceProcAddr(VkInstance handle, const char* name) {
  // While the instance is being made, its handle is not one that the layer knows yet.
  if (!handle || std::string_view(name) == "vkCreateInstance") return findHook(name);
  return hookOver(instanceOf(handle).GetInstanceProcAddr(handle, name), name);
}

PFN_vkVoidFunction GetDeviceProcAddr(VkDevice handle, const char* name) {
  return hookOver(deviceOf(handle).GetDeviceProcAddr(handle, name), name);
}

}  // namespace
}  // namespace spillway

extern "C" __attribute__((visibility("default"))) VkResult
vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface* pVersionStruct) {
  if (pVersionStruct->loaderLayerInterfaceVersion < 2) return VK_ERROR_INITIALIZATION_FAILED;
  pVersionStruct->loaderLayerInterfaceVersion = 2;
  pVersionStruct->pfnGetInstanceProcAddr = spillway::GetInstanceProcAddr;
  pVersionStruct->pfnGetDeviceProcAddr = spillway::GetDeviceProcAddr;
  pVersionStruct->pfnGetPhysicalDeviceProcAddr = nullptr;
  return VK_SUCCESS;
}
