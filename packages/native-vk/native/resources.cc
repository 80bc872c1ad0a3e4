#include "resources.h"

#include <algorithm>
#include <atomic>

namespace spillway {
namespace {

// Leaves out the heaps that are too small: asking one of them is invalid, not merely a failure.
VmaAllocationCreateInfo allocationInfo(const Context& context, VkDeviceSize size,
                                       const MemoryRequest& request) {
  const auto& memory = context.adapter.memory;
  VmaAllocationCreateInfo info{};
  for (uint32_t i = 0; i < memory.memoryTypeCount; i++) {
    if (size <= memory.memoryHeaps[memory.memoryTypes[i].heapIndex].size) info.memoryTypeBits |= 1U << i;
  }
  info.memoryTypeBits &= request.allowedTypes;
  if (info.memoryTypeBits == 0 || size > context.adapter.maxAllocationBytes) {
    throw Failure("OUT_OF_MEMORY", "No allowed memory type can hold a buffer of " + std::to_string(size) +
                                       " bytes. Ask for less.");
  }
  info.usage = request.preferDevice ? VMA_MEMORY_USAGE_AUTO_PREFER_DEVICE : VMA_MEMORY_USAGE_AUTO_PREFER_HOST;
  if (request.access != kNoHostAccess) {
    info.flags = VMA_ALLOCATION_CREATE_MAPPED_BIT |
                 (request.access == kRandomAccess ? VMA_ALLOCATION_CREATE_HOST_ACCESS_RANDOM_BIT
                                                  : VMA_ALLOCATION_CREATE_HOST_ACCESS_SEQUENTIAL_WRITE_BIT);
  }
  return info;
}

void requireWithinLimits(const std::vector<Slot>& slots, const VkPhysicalDeviceLimits& limits) {
  size_t uniforms = 0;
  for (auto slot = slots.begin(); slot != slots.end(); ++slot) {
    require(slot->set < limits.maxBoundDescriptorSets, "The shader uses more groups than the device has.");
    const auto same = [&](const Slot& other) {
      return other.set == slot->set && other.binding == slot->binding;
    };
    require(std::none_of(slots.begin(), slot, same), "The shader uses one binding twice.");
    uniforms += slot->type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
  }
  require(uniforms <= limits.maxPerStageDescriptorUniformBuffers &&
              slots.size() - uniforms <= limits.maxPerStageDescriptorStorageBuffers,
          "The shader binds more buffers than the device allows.");
}

}  // namespace

VkBufferCreateInfo bufferInfo(const Context& context, VkDeviceSize size) {
  VkBufferCreateInfo info{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO};
  info.size = size;
  info.usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
               VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
  if (context.families[kCompute] != context.families[kTransfer]) {
    info.sharingMode = VK_SHARING_MODE_CONCURRENT;
    info.queueFamilyIndexCount = kQueueCount;
    info.pQueueFamilyIndices = context.families.data();
  }
  return info;
}

uint32_t findMemoryType(const Context& context, const MemoryRequest& request) {
  const auto buffer = bufferInfo(context, 4);
  const auto allocation = allocationInfo(context, buffer.size, request);
  uint32_t type = 0;
  check(vmaFindMemoryTypeIndexForBufferInfo(context.allocator, &buffer, &allocation, &type),
        "find a memory type");
  return type;
}

Buffer::Buffer(std::shared_ptr<Context> owner, VkDeviceSize size) : Resource(std::move(owner)), size(size) {
  require(size > 0, "A buffer needs at least one byte.");
}

AllocatedBuffer::AllocatedBuffer(std::shared_ptr<Context> owner, VkDeviceSize size,
                                 const MemoryRequest& request)
    : Buffer(std::move(owner), size) {
  const auto buffer = bufferInfo(*context, size);
  const auto settings = allocationInfo(*context, size, request);
  check(vmaCreateBuffer(context->allocator, &buffer, &settings, &handle, &allocation, &placement),
        ("allocate " + std::to_string(size) + " bytes").c_str());
}

AllocatedBuffer::~AllocatedBuffer() { vmaDestroyBuffer(context->allocator, handle, allocation); }

void Buffer::requireRange(VkDeviceSize offset, VkDeviceSize length) const {
  if (length > 0 && offset + length <= size) return;
  throw Failure("INVALID_ARGUMENT", std::to_string(length) + " bytes at offset " + std::to_string(offset) +
                                        " are no range of a " + std::to_string(size) + "-byte buffer.");
}

Pipeline::Pipeline(std::shared_ptr<Context> owner, const std::vector<uint32_t>& spirv,
                   const std::string& entryPoint, std::vector<Slot> declared)
    : Resource(std::move(owner)),
      slots(std::move(declared)),
      layout(*context, context->vk.vkDestroyPipelineLayout),
      handle(*context, context->vk.vkDestroyPipeline) {
  const Instance& vk = context->vk;
  requireWithinLimits(slots, context->adapter.properties.limits);

  std::vector<std::vector<VkDescriptorSetLayoutBinding>> sets;
  for (const Slot& slot : slots) {
    if (slot.set >= sets.size()) sets.resize(slot.set + 1);
    sets[slot.set].push_back({slot.binding, slot.type, 1, VK_SHADER_STAGE_COMPUTE_BIT, nullptr});
  }
  for (const auto& bindings : sets) {
    VkDescriptorSetLayoutCreateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO};
    info.bindingCount = static_cast<uint32_t>(bindings.size());
    info.pBindings = bindings.data();
    auto& setLayout = ownedSetLayouts.emplace_back(*context, vk.vkDestroyDescriptorSetLayout);
    check(vk.vkCreateDescriptorSetLayout(context->device, &info, nullptr, setLayout.replace()),
          "create a set layout");
    setLayouts.push_back(setLayout);
  }
  VkPipelineLayoutCreateInfo layoutInfo{VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO};
  layoutInfo.setLayoutCount = static_cast<uint32_t>(setLayouts.size());
  layoutInfo.pSetLayouts = setLayouts.data();
  check(vk.vkCreatePipelineLayout(context->device, &layoutInfo, nullptr, layout.replace()),
        "create a pipeline layout");

  VkShaderModuleCreateInfo moduleInfo{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO};
  moduleInfo.codeSize = spirv.size() * sizeof(uint32_t);
  moduleInfo.pCode = spirv.data();
  Owned<VkShaderModule> shader(*context, vk.vkDestroyShaderModule);
  check(vk.vkCreateShaderModule(context->device, &moduleInfo, nullptr, shader.replace()), "load the shader");

  VkComputePipelineCreateInfo info{VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO};
  info.stage.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO;
  info.stage.stage = VK_SHADER_STAGE_COMPUTE_BIT;
  info.stage.module = shader;
  info.stage.pName = entryPoint.c_str();
  info.layout = layout;
  check(vk.vkCreateComputePipelines(context->device, VK_NULL_HANDLE, 1, &info, nullptr, handle.replace()),
        "compile the shader");
}

Pipeline::Sets Pipeline::takeSets() {
  constexpr uint32_t kDispatchesPerPool = 32;
  if (slots.empty()) return {};
  if (!spareSets.empty()) {
    Sets sets = std::move(spareSets.back());
    spareSets.pop_back();
    return sets;
  }
  const Instance& vk = context->vk;
  const auto setCount = static_cast<uint32_t>(setLayouts.size());
  if (roomInPool == 0) {
    const auto descriptors = static_cast<uint32_t>(slots.size()) * kDispatchesPerPool;
    const VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, descriptors},
                                          {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, descriptors}};
    const VkDescriptorPoolCreateInfo info{
        VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, setCount * kDispatchesPerPool, 2, sizes};
    auto& pool = pools.emplace_back(*context, vk.vkDestroyDescriptorPool);
    check(vk.vkCreateDescriptorPool(context->device, &info, nullptr, pool.replace()),
          "create a descriptor pool");
    roomInPool = kDispatchesPerPool;
  }
  roomInPool--;
  Sets sets(setCount);
  const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr,
                                         pools.back(), setCount, setLayouts.data()};
  check(vk.vkAllocateDescriptorSets(context->device, &info, sets.data()), "allocate descriptor sets");
  return sets;
}

Timestamps::Timestamps(std::shared_ptr<Context> owner, uint32_t count)
    : Resource(std::move(owner)), pool(*context, context->vk.vkDestroyQueryPool), writtenBy(count) {
  require(count > 0, "A timestamp pool needs at least one query.");
  if (context->adapter.families[context->families[kCompute]].timestampValidBits == 0) {
    throw Failure("UNSUPPORTED", "This device's compute queue has no timestamps.");
  }
  VkQueryPoolCreateInfo info{VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO};
  info.queryType = VK_QUERY_TYPE_TIMESTAMP;
  info.queryCount = count;
  check(context->vk.vkCreateQueryPool(context->device, &info, nullptr, pool.replace()),
        "create a query pool");
}

double ResourceTable::add(std::shared_ptr<Resource> resource) {
  static std::atomic<uint64_t> lastId{0};
  const uint64_t id = ++lastId;
  entries_.emplace(id, std::move(resource));
  return static_cast<double>(id);
}

}  // namespace spillway
