#include "commands.h"

#include <algorithm>

namespace spillway {
namespace {

enum Opcode : uint32_t { kBarrier, kCopy, kFill, kDispatch, kTimestamp };
enum StageBit : uint32_t { kComputeStage = 1, kTransferStage = 2, kHostStage = 4, kAllStages = 7 };

struct Scope {
  VkPipelineStageFlags stages = 0;
  VkAccessFlags writes = 0;
  VkAccessFlags reads = 0;
};

Scope scopeOf(uint64_t bits, QueueIndex queue) {
  require(bits != 0, "Each side of a barrier needs a stage.");
  require(queue == kCompute || !(bits & kComputeStage), "The transfer queue has no compute stage.");
  Scope scope;
  const auto add = [&](StageBit bit, VkPipelineStageFlags stage, VkAccessFlags writes, VkAccessFlags reads) {
    if (bits & bit) scope = {scope.stages | stage, scope.writes | writes, scope.reads | reads};
  };
  add(kComputeStage, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_ACCESS_SHADER_WRITE_BIT,
      VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_UNIFORM_READ_BIT);
  add(kTransferStage, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT,
      VK_ACCESS_TRANSFER_READ_BIT);
  add(kHostStage, VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_WRITE_BIT, VK_ACCESS_HOST_READ_BIT);
  return scope;
}

}  // namespace

Batch::Batch(const Context& context, QueueIndex queue)
    : context_(context), vk_(context.vk), queue_(queue), pool_(context, vk_.vkDestroyCommandPool) {
  VkCommandPoolCreateInfo poolInfo{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
  poolInfo.flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT;
  poolInfo.queueFamilyIndex = context.families[queue];
  check(vk_.vkCreateCommandPool(context.device, &poolInfo, nullptr, pool_.replace()),
        "create a command pool");
  VkCommandBufferAllocateInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO};
  info.commandPool = pool_;
  info.commandBufferCount = 1;
  check(vk_.vkAllocateCommandBuffers(context.device, &info, &commands), "allocate a command buffer");
}

void Batch::record(std::span<const double> words, const ResourceTable& resources) {
  check(vk_.vkResetCommandPool(context_.device, pool_, 0), "reset a command pool");
  words_ = words;
  resources_ = &resources;

  VkCommandBufferBeginInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  info.flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT;
  check(vk_.vkBeginCommandBuffer(commands, &info), "begin a command buffer");
  static constexpr void (Batch::* kHandlers[])() = {&Batch::barrier, &Batch::copy, &Batch::fill,
                                                    &Batch::dispatch, &Batch::timestamp};
  while (!words_.empty()) (this->*kHandlers[next(kTimestamp)])();
  check(vk_.vkEndCommandBuffer(commands), "end a command buffer");
}

void Batch::markSubmitted(uint64_t submitted) {
  serial = submitted;
  for (uint64_t* writtenBy : queriesWritten_) *writtenBy = serial;
}

void Batch::releaseResources() {
  for (auto& [pipeline, sets] : borrowedSets_) {
    if (!sets.empty()) pipeline->spareSets.push_back(std::move(sets));
  }
  borrowedSets_.clear();
  queriesWritten_.clear();
  held_.clear();
}

uint64_t Batch::next(uint64_t max) {
  require(!words_.empty(), "The command list ends in the middle of a command.");
  const double word = words_.front();
  words_ = words_.subspan(1);
  return wholeNumber(word, max);
}

template <typename Kind>
Kind& Batch::nextResource() {
  const auto resource = resources_->get<Kind>(next());
  held_.push_back(resource);
  return *resource;
}

void Batch::barrier() {
  const Scope from = scopeOf(next(kAllStages), queue_);
  const Scope to = scopeOf(next(kAllStages), queue_);
  const VkMemoryBarrier memory{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, from.writes, to.writes | to.reads};
  vk_.vkCmdPipelineBarrier(commands, from.stages, to.stages, 0, 1, &memory, 0, nullptr, 0, nullptr);
}

void Batch::copy() {
  VkBufferCopy region{};
  const Buffer& source = nextResource<Buffer>();
  region.srcOffset = next();
  const Buffer& target = nextResource<Buffer>();
  region.dstOffset = next();
  region.size = next();
  source.requireRange(region.srcOffset, region.size);
  target.requireRange(region.dstOffset, region.size);
  const auto [low, high] = std::minmax(region.srcOffset, region.dstOffset);
  require(&source != &target || high - low >= region.size, "A copy's source and target overlap.");
  vk_.vkCmdCopyBuffer(commands, source.handle, target.handle, 1, &region);
}

void Batch::fill() {
  const Buffer& target = nextResource<Buffer>();
  const uint64_t offset = next();
  const uint64_t length = next();
  const auto word = static_cast<uint32_t>(next(UINT32_MAX));
  target.requireRange(offset, length);
  require((offset | length) % 4 == 0, "A fill's offset and length must be multiples of 4.");
  vk_.vkCmdFillBuffer(commands, target.handle, offset, length, word);
}

void Batch::dispatch() {
  require(queue_ == kCompute, "Only the compute queue can dispatch.");
  const VkPhysicalDeviceLimits& limits = context_.adapter.properties.limits;
  Pipeline& pipeline = nextResource<Pipeline>();
  uint32_t groups[3];
  for (int axis = 0; axis < 3; axis++) {
    groups[axis] = static_cast<uint32_t>(next(limits.maxComputeWorkGroupCount[axis]));
  }
  require(next() == pipeline.slots.size(),
          "A dispatch needs one buffer range for each of the shader's bindings.");

  const auto& sets = borrowedSets_.emplace_back(&pipeline, pipeline.takeSets()).second;
  for (const Slot& slot : pipeline.slots) {
    const bool uniform = slot.type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    const Buffer& buffer = nextResource<Buffer>();
    VkDescriptorBufferInfo range{buffer.handle};
    range.offset = next();
    range.range = next(uniform ? limits.maxUniformBufferRange : limits.maxStorageBufferRange);
    buffer.requireRange(range.offset, range.range);
    const auto alignment =
        uniform ? limits.minUniformBufferOffsetAlignment : limits.minStorageBufferOffsetAlignment;
    require(range.offset % alignment == 0,
            "A binding's offset must be a multiple of the device's alignment.");

    VkWriteDescriptorSet write{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, sets[slot.set], slot.binding};
    write.descriptorCount = 1;
    write.descriptorType = slot.type;
    write.pBufferInfo = &range;
    vk_.vkUpdateDescriptorSets(context_.device, 1, &write, 0, nullptr);
  }
  const bool alreadyBound = borrowedSets_.size() > 1 && borrowedSets_.rbegin()[1].first == &pipeline;
  if (!alreadyBound) vk_.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline.handle);
  if (!sets.empty()) {
    vk_.vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline.layout, 0,
                                static_cast<uint32_t>(sets.size()), sets.data(), 0, nullptr);
  }
  vk_.vkCmdDispatch(commands, groups[0], groups[1], groups[2]);
}

void Batch::timestamp() {
  require(queue_ == kCompute, "Only the compute queue can write timestamps.");
  Timestamps& timestamps = nextResource<Timestamps>();
  const auto index = static_cast<uint32_t>(next(timestamps.writtenBy.size() - 1));
  vk_.vkCmdResetQueryPool(commands, timestamps.pool, index, 1);
  vk_.vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, timestamps.pool, index);
  queriesWritten_.push_back(&timestamps.writtenBy[index]);
}

}  // namespace spillway
