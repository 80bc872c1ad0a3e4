#include "queue.h"

#include <algorithm>

namespace spillway {

constexpr size_t kMaxSpareBatches = 16;

Queue::Queue(const Context& context, QueueIndex index, std::function<void()> notify)
    : context_(context),
      index_(index),
      notify_(std::move(notify)),
      timeline_(context, context.vk.vkDestroySemaphore) {
  context.vk.vkGetDeviceQueue(context.device, context.families[index], 0, &handle_);
  VkSemaphoreTypeCreateInfo type{VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO};
  type.semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE;
  const VkSemaphoreCreateInfo info{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &type};
  check(context.vk.vkCreateSemaphore(context.device, &info, nullptr, timeline_.replace()),
        "create a timeline");
}

Queue::~Queue() { stop(); }

void Queue::stop() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_one();
  if (watcher_.joinable()) watcher_.join();
  context_.vk.vkQueueWaitIdle(handle_);
}

uint64_t Queue::submit(std::span<const double> words, const ResourceTable& resources, const Queue& other,
                       uint64_t after) {
  require(after <= other.submitted_, "A submission cannot wait for work that was never submitted.");
  if (spare_.empty()) poll();
  if (spare_.empty()) spare_.push_back(std::make_unique<Batch>(context_, index_));
  // If recording throws, the half-made batch is destroyed with this pointer.
  auto batch = std::move(spare_.back());
  spare_.pop_back();
  batch->record(words, resources);

  const uint64_t serial = submitted_ + 1;
  const uint32_t waits = after == 0 ? 0 : 1;
  const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  const VkTimelineSemaphoreSubmitInfo values{
      VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO, nullptr, waits, &after, 1, &serial};
  VkSubmitInfo info{VK_STRUCTURE_TYPE_SUBMIT_INFO, &values, waits, other.timeline_.address(), &stage};
  info.commandBufferCount = 1;
  info.pCommandBuffers = &batch->commands;
  info.signalSemaphoreCount = 1;
  info.pSignalSemaphores = timeline_.address();
  check(context_.vk.vkQueueSubmit(handle_, 1, &info, VK_NULL_HANDLE), "submit work");

  batch->markSubmitted(serial);
  running_.push_back(std::move(batch));
  return submitted_ = serial;
}

uint64_t Queue::poll() {
  check(watchResult_, "wait for the GPU");
  uint64_t finished = 0;
  check(context_.vk.vkGetSemaphoreCounterValue(context_.device, timeline_, &finished), "poll the GPU");
  // Some drivers report a lost device by moving every timeline to its maximum.
  if (finished > submitted_) check(VK_ERROR_DEVICE_LOST, "poll the GPU");
  for (; !running_.empty() && running_.front()->serial <= finished; running_.pop_front()) {
    running_.front()->releaseResources();
    if (spare_.size() < kMaxSpareBatches) spare_.push_back(std::move(running_.front()));
  }
  return polled_ = finished;
}

void Queue::watch(uint64_t serial) {
  require(serial > 0 && serial <= submitted_, "That serial was never submitted, so it cannot finish.");
  if (!watcher_.joinable()) watcher_ = std::thread(&Queue::runWatcher, this);
  {
    const std::lock_guard lock(mutex_);
    wanted_ = serial;
  }
  wake_.notify_one();
}

// Waits one serial at a time, so that a later request for an earlier serial is not held up.
void Queue::runWatcher() {
  uint64_t seen = 0;
  std::unique_lock lock(mutex_);
  while (true) {
    wake_.wait(lock, [&] { return stopping_ || wanted_ != 0; });
    if (stopping_) return;
    seen = std::max(seen, polled_.load());
    if (seen >= wanted_ || watchResult_ != VK_SUCCESS) {
      wanted_ = 0;
      notify_();
      continue;
    }
    seen++;
    lock.unlock();
    const VkSemaphoreWaitInfo info{
        VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO, nullptr, 0, 1, timeline_.address(), &seen};
    const VkResult result = context_.vk.vkWaitSemaphores(context_.device, &info, UINT64_MAX);
    if (result < VK_SUCCESS) watchResult_ = result;
    if (result == VK_TIMEOUT) seen--;
    lock.lock();
  }
}

}  // namespace spillway
