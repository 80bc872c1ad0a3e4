// Backs every memory type with the driver's one, holds heaps to their sizes, and shadows non-coherent memory.
#include <algorithm>
#include <cstring>

#include "hooks.h"

namespace spillway {
namespace {

constexpr size_t kPageBytes = 4096;
// The system's fresh pages are zeros, which would hide a missing clear. Filling more would cost time and RAM.
constexpr VkDeviceSize kPoisonedBytes = 4ULL << 20;
constexpr int kPoison = 0xcd;

bool failsNow(Device& device) {
  const uint64_t call = ++device.allocationCalls;
  const Faults& faults = device.faults;
  return faults.failAllocation != 0 && call >= faults.failAllocation &&
         call - faults.failAllocation < faults.failureCount;
}

bool reserve(Device& device, const Allocation& allocation) {
  auto& used = device.instance->usedBytes[allocation.heap];
  const VkDeviceSize total = used += allocation.size;
  if (total <= device.memory.memoryHeaps[allocation.heap].size) return true;
  used -= allocation.size;
  return false;
}

// The driver's memory stays mapped for life, and so does the shadow: mapping again invalidates nothing.
VkResult back(const Device& device, VkMemoryAllocateInfo info, const VkAllocationCallbacks* callbacks,
              VkDeviceMemory* out, Allocation& allocation) {
  const VkMemoryPropertyFlags flags = device.memory.memoryTypes[info.memoryTypeIndex].propertyFlags;
  const auto* import = findInChain<VkImportMemoryHostPointerInfoEXT>(
      info.pNext, VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_INFO_EXT);
  const bool imported = import && import->handleType != 0;
  if (!imported && (flags & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT) &&
      !(flags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT)) {
    const size_t wholePages = (allocation.size + kPageBytes - 1) / kPageBytes * kPageBytes;
    allocation.shadow.reset(static_cast<std::byte*>(std::aligned_alloc(kPageBytes, wholePages)));
    if (!allocation.shadow) return VK_ERROR_OUT_OF_HOST_MEMORY;
  }

  info.memoryTypeIndex = 0;
  VkResult result = device.AllocateMemory(device.handle, &info, callbacks, out);
  if (result != VK_SUCCESS) return result;
  void* real = nullptr;
  result = device.MapMemory(device.handle, *out, 0, VK_WHOLE_SIZE, 0, &real);
  if (result != VK_SUCCESS) {
    device.FreeMemory(device.handle, *out, callbacks);
    return result;
  }
  allocation.real = static_cast<std::byte*>(real);
  for (std::byte* bytes : {allocation.real, allocation.shadow.get()}) {
    if (bytes && !imported) std::memset(bytes, kPoison, std::min(allocation.size, kPoisonedBytes));
  }
  return VK_SUCCESS;
}

VkResult AllocateMemory(VkDevice handle, const VkMemoryAllocateInfo* info,
                        const VkAllocationCallbacks* callbacks, VkDeviceMemory* out) {
  Device& device = deviceOf(handle);
  const std::lock_guard lock(device.memoryMutex);
  Allocation allocation;
  allocation.heap = device.memory.memoryTypes[info->memoryTypeIndex].heapIndex;
  allocation.size = info->allocationSize;
  const auto log = [&](const char* event) {
    device.log(event, {{"type", info->memoryTypeIndex}, {"bytes", info->allocationSize}});
  };
  const bool injected = failsNow(device);
  if (injected || !reserve(device, allocation)) {
    log(injected ? "fail" : "full");
    return VK_ERROR_OUT_OF_DEVICE_MEMORY;
  }
  const VkResult result = back(device, *info, callbacks, out, allocation);
  if (result != VK_SUCCESS) {
    device.instance->usedBytes[allocation.heap] -= allocation.size;
    return result;
  }
  log("allocate");
  device.allocations.emplace(*out, std::move(allocation));
  return VK_SUCCESS;
}

void FreeMemory(VkDevice handle, VkDeviceMemory memory, const VkAllocationCallbacks* callbacks) {
  Device& device = deviceOf(handle);
  const std::lock_guard lock(device.memoryMutex);
  if (const auto entry = device.allocations.extract(memory)) {
    device.instance->usedBytes[entry.mapped().heap] -= entry.mapped().size;
    device.log("free", {{"bytes", entry.mapped().size}});
  }
  device.FreeMemory(handle, memory, callbacks);
}

VkResult MapMemory(VkDevice handle, VkDeviceMemory memory, VkDeviceSize offset, VkDeviceSize,
                   VkMemoryMapFlags, void** out) {
  Device& device = deviceOf(handle);
  const std::lock_guard lock(device.memoryMutex);
  const Allocation& allocation = device.allocations.at(memory);
  *out = (allocation.shadow ? allocation.shadow.get() : allocation.real) + offset;
  return VK_SUCCESS;
}

VkResult MapMemory2KHR(VkDevice handle, const VkMemoryMapInfoKHR* info, void** out) {
  return MapMemory(handle, info->memory, info->offset, info->size, info->flags, out);
}

void UnmapMemory(VkDevice, VkDeviceMemory) {}
VkResult UnmapMemory2KHR(VkDevice, const VkMemoryUnmapInfoKHR*) { return VK_SUCCESS; }

// A flush takes every atom in its range for dirty. Comparing bytes could not do better: a write of the
// value that the shadow already holds leaves no trace, and must still reach the GPU.
template <bool flush>
VkResult synchronize(VkDevice handle, uint32_t count, const VkMappedMemoryRange* ranges) {
  Device& device = deviceOf(handle);
  const std::lock_guard lock(device.memoryMutex);
  for (const VkMappedMemoryRange& range : std::span(ranges, count)) {
    const Allocation& allocation = device.allocations.at(range.memory);
    const VkDeviceSize offset = std::min(range.offset, allocation.size);
    const VkDeviceSize bytes = std::min(range.size, allocation.size - offset);
    device.log(flush ? "flush" : "invalidate", {{"offset", offset}, {"bytes", bytes}});
    if (!allocation.shadow) continue;
    std::byte* cpu = allocation.shadow.get() + offset;
    std::byte* gpu = allocation.real + offset;
    std::memcpy(flush ? gpu : cpu, flush ? cpu : gpu, bytes);
  }
  return VK_SUCCESS;
}

}  // namespace

std::span<const Hook> memoryHooks() {
  static const Hook hooks[] = {
      SPILLWAY_HOOK(AllocateMemory),
      SPILLWAY_HOOK(FreeMemory),
      SPILLWAY_HOOK(MapMemory),
      SPILLWAY_HOOK(MapMemory2KHR),
      SPILLWAY_HOOK(UnmapMemory),
      SPILLWAY_HOOK(UnmapMemory2KHR),
      SPILLWAY_HOOK_AS(FlushMappedMemoryRanges, synchronize<true>),
      SPILLWAY_HOOK_AS(InvalidateMappedMemoryRanges, synchronize<false>),
  };
  return hooks;
}

}  // namespace spillway
