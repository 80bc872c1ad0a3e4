// Turns the numbers written by src/commands.ts into a command buffer, checking each of them.
#pragma once

#include <span>

#include "resources.h"

namespace spillway {

// One submission's command buffer and all that must outlive it. Reused once the GPU has finished.
class Batch : Pinned {
 public:
  Batch(const Context& context, QueueIndex queue);
  ~Batch() { releaseResources(); }

  void record(std::span<const double> words, const ResourceTable& resources);
  void markSubmitted(uint64_t serial);
  void releaseResources();

  VkCommandBuffer commands = VK_NULL_HANDLE;
  uint64_t serial = 0;

 private:
  uint64_t next(uint64_t max = (1ULL << 53) - 1);
  template <typename Kind>
  Kind& nextResource();

  void barrier();
  void copy();
  void fill();
  void dispatch();
  void timestamp();

  const Context& context_;
  const Instance& vk_;
  const QueueIndex queue_;
  Owned<VkCommandPool> pool_;
  std::vector<std::pair<Pipeline*, Pipeline::Sets>> borrowedSets_;  // of pipelines in held_
  std::vector<std::shared_ptr<Resource>> held_;
  std::vector<uint64_t*> queriesWritten_;

  // Set only while recording.
  std::span<const double> words_;
  const ResourceTable* resources_ = nullptr;
};

}  // namespace spillway
