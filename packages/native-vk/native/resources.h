// Buffers, pipelines and timestamp pools. Each is shared by its handle, the submissions that use it and, for
// a buffer, its leases, and is destroyed when the last of them lets go.
#pragma once

#include <deque>
#include <unordered_map>

#include "context.h"

namespace spillway {

struct Resource : Pinned {
  explicit Resource(std::shared_ptr<Context> context) : context(std::move(context)) {}
  virtual ~Resource() = default;
  const std::shared_ptr<Context> context;
};

enum HostAccess : uint32_t { kNoHostAccess, kSequentialWrite, kRandomAccess };

struct MemoryRequest {
  HostAccess access;
  bool preferDevice;
  uint32_t allowedTypes;  // one bit per memory type
};

uint32_t findMemoryType(const Context& context, const MemoryRequest& request);

VkBufferCreateInfo bufferInfo(const Context& context, VkDeviceSize size);

struct Buffer : Resource {
  Buffer(std::shared_ptr<Context> context, VkDeviceSize size);
  void requireRange(VkDeviceSize offset, VkDeviceSize length) const;

  const VkDeviceSize size;
  VkBuffer handle = VK_NULL_HANDLE;
};

struct AllocatedBuffer : Buffer {
  AllocatedBuffer(std::shared_ptr<Context> context, VkDeviceSize size, const MemoryRequest& request);
  ~AllocatedBuffer() override;

  VmaAllocation allocation = VK_NULL_HANDLE;
  VmaAllocationInfo placement{};
};

struct Slot {
  uint32_t set;
  uint32_t binding;
  VkDescriptorType type;
};

struct Pipeline : Resource {
  Pipeline(std::shared_ptr<Context> context, const std::vector<uint32_t>& spirv,
           const std::string& entryPoint, std::vector<Slot> slots);

  // One descriptor set for each of `setLayouts`. Allocating them is slow on some drivers, so they are reused.
  using Sets = std::vector<VkDescriptorSet>;
  Sets takeSets();

  std::vector<Sets> spareSets;
  std::deque<Owned<VkDescriptorPool>> pools;
  uint32_t roomInPool = 0;
  const std::vector<Slot> slots;
  std::deque<Owned<VkDescriptorSetLayout>> ownedSetLayouts;
  std::vector<VkDescriptorSetLayout> setLayouts;
  Owned<VkPipelineLayout> layout;
  Owned<VkPipeline> handle;
};

struct Timestamps : Resource {
  Timestamps(std::shared_ptr<Context> context, uint32_t count);

  Owned<VkQueryPool> pool;
  std::vector<uint64_t> writtenBy;  // per query, the compute serial that last wrote it, or 0
};

// Ids are unique in the process, so a stale id or another device's finds nothing.
class ResourceTable {
 public:
  double add(std::shared_ptr<Resource> resource);
  void remove(uint64_t id) { entries_.erase(id); }
  void clear() { entries_.clear(); }

  template <typename Kind>
  std::shared_ptr<Kind> get(uint64_t id) const {
    const auto entry = entries_.find(id);
    auto resource = entry == entries_.end() ? nullptr : std::dynamic_pointer_cast<Kind>(entry->second);
    if (!resource) throw Failure("FREED", "The resource was freed, or belongs to another device.");
    return resource;
  }

 private:
  std::unordered_map<uint64_t, std::shared_ptr<Resource>> entries_;
};

}  // namespace spillway
