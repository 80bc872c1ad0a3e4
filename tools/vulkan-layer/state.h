// What the layer keeps for each instance and device, and the functions below it in the loader's chain.
#pragma once

#include <array>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <span>
#include <string_view>
#include <unordered_map>

#include "settings.h"

// clang-format off
#define SPILLWAY_INSTANCE_FUNCTIONS(F) \
  F(DestroyInstance) F(EnumeratePhysicalDevices) F(GetPhysicalDeviceMemoryProperties) \
  F(GetPhysicalDeviceMemoryProperties2) F(GetPhysicalDeviceProperties) F(GetPhysicalDeviceProperties2) \
  F(GetPhysicalDeviceQueueFamilyProperties) F(GetPhysicalDeviceQueueFamilyProperties2)

#define SPILLWAY_DEVICE_FUNCTIONS(F) \
  F(AllocateMemory) F(CreateBuffer) F(CreateCommandPool) F(DestroyDevice) F(FreeMemory) \
  F(GetBufferMemoryRequirements) F(GetBufferMemoryRequirements2) F(GetDeviceBufferMemoryRequirements) \
  F(GetDeviceImageMemoryRequirements) F(GetDeviceQueue) F(GetFenceStatus) F(GetImageMemoryRequirements) \
  F(GetImageMemoryRequirements2) F(GetMemoryHostPointerPropertiesEXT) F(GetQueryPoolResults) \
  F(GetSemaphoreCounterValue) F(MapMemory) F(QueueSubmit) F(QueueSubmit2) F(QueueWaitIdle) F(WaitForFences) \
  F(WaitSemaphores)
// clang-format on

#define SPILLWAY_DECLARE(name) PFN_vk##name name = nullptr;

namespace spillway {

struct Instance {
  VkInstance handle = VK_NULL_HANDLE;
  PFN_vkGetInstanceProcAddr GetInstanceProcAddr = nullptr;
  SPILLWAY_INSTANCE_FUNCTIONS(SPILLWAY_DECLARE)

  Profile profile;
  // An instance's devices share its heaps, as they would share a card.
  std::array<std::atomic<VkDeviceSize>, VK_MAX_MEMORY_HEAPS> usedBytes{};
};

struct Allocation {
  struct Free {
    void operator()(std::byte* bytes) const { std::free(bytes); }
  };
  uint32_t heap = 0;
  VkDeviceSize size = 0;
  // What the GPU sees.
  std::byte* real = nullptr;
  // What the CPU sees of non-coherent memory: a cache that holds every line and never evicts one.
  std::unique_ptr<std::byte, Free> shadow;
};

struct Device {
  VkDevice handle = VK_NULL_HANDLE;
  PFN_vkGetDeviceProcAddr GetDeviceProcAddr = nullptr;
  SPILLWAY_DEVICE_FUNCTIONS(SPILLWAY_DECLARE)

  Instance* instance = nullptr;
  VkPhysicalDeviceMemoryProperties memory{};
  Faults faults;

  std::mutex memoryMutex;
  uint64_t allocationCalls = 0;
  std::unordered_map<VkDeviceMemory, Allocation> allocations;

  // The application may use its two queues from two threads, and the driver has only this one.
  std::mutex queueMutex;
  VkQueue queue = VK_NULL_HANDLE;
  // The transfer queue's handle is this word's address. Like any dispatchable object, it starts with its key.
  void* transferQueue = nullptr;
  uint64_t submitCalls = 0;
  // When the loss becomes known. Work is dropped from the moment this is set.
  std::atomic<std::chrono::steady_clock::time_point> lostAt{std::chrono::steady_clock::time_point::max()};

  // Appends a line of JSON to the log, if there is one.
  void log(const char* event, std::initializer_list<std::pair<const char*, uint64_t>> fields = {}) const;
};

// The loader starts each dispatchable object with a pointer that an instance shares with its physical
// devices, and a device with its queues.
inline void* keyOf(const void* handle) { return *static_cast<void* const*>(handle); }

template <typename State>
class Registry {
 public:
  static void add(const void* handle, std::unique_ptr<State> state) {
    const std::lock_guard lock(get().mutex_);
    get().states_[keyOf(handle)] = std::move(state);
  }

  static State& find(const void* handle) {
    const std::lock_guard lock(get().mutex_);
    return *get().states_.at(keyOf(handle));
  }

  static std::unique_ptr<State> take(const void* handle) {
    const std::lock_guard lock(get().mutex_);
    return std::move(get().states_.extract(keyOf(handle)).mapped());
  }

 private:
  // Never destroyed, because other threads may still call in while the process exits.
  static Registry& get() {
    static auto* registry = new Registry;
    return *registry;
  }

  std::mutex mutex_;
  std::unordered_map<void*, std::unique_ptr<State>> states_;
};

inline Instance& instanceOf(const void* handle) { return Registry<Instance>::find(handle); }
inline Device& deviceOf(const void* handle) { return Registry<Device>::find(handle); }

// The first structure of that type in a pNext chain, or null.
template <typename Struct>
Struct* findInChain(const void* next, VkStructureType type) {
  auto* item = static_cast<VkBaseOutStructure*>(const_cast<void*>(next));
  while (item && item->sType != type) item = item->pNext;
  return reinterpret_cast<Struct*>(item);
}

}  // namespace spillway
