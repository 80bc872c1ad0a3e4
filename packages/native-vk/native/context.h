// A logical device and its allocator. Every resource holds the context, so it is destroyed last.
#pragma once

#include <array>
#include <memory>

#include "adapter.h"

namespace spillway {

enum QueueIndex : uint32_t { kCompute, kTransfer, kQueueCount };

struct Context : Pinned {
  // The two families are equal on a device without a transfer queue.
  Context(std::shared_ptr<Instance> instance, Adapter adapter, std::array<uint32_t, kQueueCount> families);
  ~Context();

  const std::shared_ptr<Instance> instance;
  const Instance& vk;
  const Adapter adapter;
  const std::array<uint32_t, kQueueCount> families;
  VkDevice device = VK_NULL_HANDLE;
  VmaAllocator allocator = VK_NULL_HANDLE;
};

// Owns one child of the device, so a constructor that throws halfway leaks nothing.
template <typename Handle>
class Owned : Pinned {
 public:
  using Destroy = void(VKAPI_PTR*)(VkDevice, Handle, const VkAllocationCallbacks*);
  Owned(const Context& context, Destroy destroy) : device_(context.device), destroy_(destroy) {}
  ~Owned() { destroy_(device_, handle_, nullptr); }

  operator Handle() const { return handle_; }
  const Handle* address() const { return &handle_; }

  // Destroys the current handle and gives the place for a vkCreate call to put the next.
  Handle* replace() {
    destroy_(device_, handle_, nullptr);
    handle_ = VK_NULL_HANDLE;
    return &handle_;
  }

 private:
  VkDevice device_;
  Destroy destroy_;
  Handle handle_ = VK_NULL_HANDLE;
};

}  // namespace spillway
