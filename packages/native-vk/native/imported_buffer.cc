#include "imported_buffer.h"

namespace spillway {
namespace {

constexpr auto kHandleType = VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT;
constexpr VkDeviceSize kSmallestPageBytes = 4096;

VkDeviceSize roundUp(VkDeviceSize value, VkDeviceSize multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

void supported(bool condition, const char* reason) {
  if (!condition) throw Failure("UNSUPPORTED", reason);
}

}  // namespace

ImportedBuffer::ImportedBuffer(std::shared_ptr<Context> owner, const Napi::Uint8Array& shared)
    : Buffer(std::move(owner), shared.ByteLength()),
      pages_(Napi::Persistent(shared)),
      memory_(*context, context->vk.vkFreeMemory),
      buffer_(*context, context->vk.vkDestroyBuffer) {
  const Instance& vk = context->vk;
  const Adapter& adapter = context->adapter;
  void* pointer = nullptr;
  napi_value backing = nullptr;
  napi_get_typedarray_info(shared.Env(), shared, nullptr, nullptr, &pointer, &backing, nullptr);
  // Any other kind of buffer could be detached or shrunk while the GPU uses it.
  require(!Napi::Value(shared.Env(), backing).IsArrayBuffer(), "Only a SharedArrayBuffer can be imported.");
  supported(adapter.importAlignment != 0, "This device cannot import host memory.");
  // The import may take in the rest of the last page, and no more.
  const VkDeviceSize importBytes = roundUp(size, adapter.importAlignment);
  supported(reinterpret_cast<uintptr_t>(pointer) % adapter.importAlignment == 0 &&
                importBytes <= roundUp(size, kSmallestPageBytes),
            "The memory is not page-aligned. Make the SharedArrayBuffer with a maxByteLength.");
  supported(importBytes <= adapter.maxAllocationBytes,
            "The memory is larger than this device's largest allocation.");

  const VkExternalMemoryBufferCreateInfo external{VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO,
                                                  nullptr, kHandleType};
  VkBufferCreateInfo info = bufferInfo(*context, size);
  info.pNext = &external;
  check(vk.vkCreateBuffer(context->device, &info, nullptr, buffer_.replace()), "create a buffer");
  VkMemoryRequirements needs;
  vk.vkGetBufferMemoryRequirements(context->device, buffer_, &needs);
  VkMemoryHostPointerPropertiesEXT offered{VK_STRUCTURE_TYPE_MEMORY_HOST_POINTER_PROPERTIES_EXT};
  supported(
      vk.vkGetMemoryHostPointerPropertiesEXT(context->device, kHandleType, pointer, &offered) == VK_SUCCESS &&
          needs.size <= importBytes,
      "The driver refused the memory.");

  const auto suits = [&](uint32_t type) {
    const VkMemoryType& candidate = adapter.memory.memoryTypes[type];
    return ((needs.memoryTypeBits & offered.memoryTypeBits) >> type & 1) &&
           (candidate.propertyFlags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT) &&
           importBytes <= adapter.memory.memoryHeaps[candidate.heapIndex].size;
  };
  while (memoryType < adapter.memory.memoryTypeCount && !suits(memoryType)) memoryType++;
  supported(memoryType < adapter.memory.memoryTypeCount, "No coherent memory type can take the memory.");

  const VkImportMemoryHostPointerInfoEXT source{VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_INFO_EXT,
                                                nullptr, kHandleType, pointer};
  const VkMemoryAllocateInfo allocation{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &source, importBytes,
                                        memoryType};
  VkDeviceMemory imported = VK_NULL_HANDLE;
  supported(vk.vkAllocateMemory(context->device, &allocation, nullptr, &imported) == VK_SUCCESS,
            "The driver refused the memory.");
  *memory_.replace() = imported;
  check(vk.vkBindBufferMemory(context->device, buffer_, memory_, 0), "bind imported memory");
  handle = buffer_;
}

}  // namespace spillway
