// A queue with a timeline: submissions get serials from 1 up, and finish in that order.
#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "commands.h"

namespace spillway {

class Queue : Pinned {
 public:
  // `notify` is called on the watcher thread.
  Queue(const Context& context, QueueIndex index, std::function<void()> notify);
  ~Queue();

  // The work starts once `other` has finished its serial `after` (0 for no wait).
  uint64_t submit(std::span<const double> words, const ResourceTable& resources, const Queue& other,
                  uint64_t after);
  // The last finished serial. Lets go of all that the finished submissions held.
  uint64_t poll();
  // Asks for one `notify` when `serial` has finished, in place of any earlier request.
  void watch(uint64_t serial);
  // Ends the watcher, and blocks until the GPU has finished.
  void stop();

 private:
  void runWatcher();

  const Context& context_;
  const QueueIndex index_;
  const std::function<void()> notify_;
  VkQueue handle_ = VK_NULL_HANDLE;
  Owned<VkSemaphore> timeline_;
  uint64_t submitted_ = 0;
  std::deque<std::unique_ptr<Batch>> running_;
  std::vector<std::unique_ptr<Batch>> spare_;

  // A thread of its own, because libuv's pool is busy with the file reads that the waits overlap.
  std::thread watcher_;
  std::mutex mutex_;
  std::condition_variable wake_;
  uint64_t wanted_ = 0;    // guarded by mutex_
  bool stopping_ = false;  // guarded by mutex_
  std::atomic<uint64_t> polled_{0};
  std::atomic<VkResult> watchResult_{VK_SUCCESS};
};

}  // namespace spillway
