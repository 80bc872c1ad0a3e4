// Runs the transfer family on the driver's one queue, and loses the device on request.
#include <thread>

#include "hooks.h"

namespace spillway {
namespace {

using Clock = std::chrono::steady_clock;

bool isHung(const Device& device) { return device.lostAt.load() != Clock::time_point::max(); }
bool isLost(const Device& device) { return Clock::now() >= device.lostAt.load(); }

VkResult awaitLoss(const Device& device) {
  std::this_thread::sleep_until(device.lostAt.load());
  return VK_ERROR_DEVICE_LOST;
}

// A handle of its own has the validation layer check the two queues against each other.
void GetDeviceQueue(VkDevice handle, uint32_t family, uint32_t, VkQueue* out) {
  Device& device = deviceOf(handle);
  *out = family == 0 ? device.queue : reinterpret_cast<VkQueue>(&device.transferQueue);
}

void GetDeviceQueue2(VkDevice handle, const VkDeviceQueueInfo2* info, VkQueue* out) {
  GetDeviceQueue(handle, info->queueFamilyIndex, info->queueIndex, out);
}

VkResult CreateCommandPool(VkDevice handle, const VkCommandPoolCreateInfo* info,
                           const VkAllocationCallbacks* callbacks, VkCommandPool* out) {
  VkCommandPoolCreateInfo real = *info;
  real.queueFamilyIndex = 0;
  return deviceOf(handle).CreateCommandPool(handle, &real, callbacks, out);
}

VkResult CreateBuffer(VkDevice handle, const VkBufferCreateInfo* info, const VkAllocationCallbacks* callbacks,
                      VkBuffer* out) {
  VkBufferCreateInfo real = *info;
  real.sharingMode = VK_SHARING_MODE_EXCLUSIVE;
  return deviceOf(handle).CreateBuffer(handle, &real, callbacks, out);
}

template <auto next, typename Info>
VkResult submit(VkQueue queue, uint32_t count, const Info* infos, VkFence fence) {
  Device& device = deviceOf(queue);
  const std::lock_guard lock(device.queueMutex);
  if (++device.submitCalls == device.faults.loseAtSubmit) {
    // After a loss the application may free anything, so the driver must be done with it all.
    device.QueueWaitIdle(device.queue);
    device.lostAt = Clock::now() + device.faults.lossDelay;
    device.log("lose");
  }
  if (isHung(device)) return isLost(device) ? VK_ERROR_DEVICE_LOST : VK_SUCCESS;
  device.log("submit", {{"family", queue == device.queue ? 0 : 1}});
  return (device.*next)(device.queue, count, infos, fence);
}

template <typename Handle>
VkResult waitIdle(Handle handle) {
  Device& device = deviceOf(handle);
  const std::lock_guard lock(device.queueMutex);
  return isHung(device) ? awaitLoss(device) : device.QueueWaitIdle(device.queue);
}

template <auto next, typename... Arguments>
VkResult poll(VkDevice handle, Arguments... arguments) {
  const Device& device = deviceOf(handle);
  return isLost(device) ? VK_ERROR_DEVICE_LOST : (device.*next)(handle, arguments...);
}

// On a hung device, what has not finished never will, so the driver is not allowed to block on it.
template <typename Wait>
VkResult waitOrLose(const Device& device, uint64_t timeoutNs, Wait wait) {
  if (!isHung(device)) return wait(timeoutNs);
  if (isLost(device)) return VK_ERROR_DEVICE_LOST;
  const VkResult result = wait(0);
  return result == VK_TIMEOUT && timeoutNs != 0 ? awaitLoss(device) : result;
}

VkResult WaitSemaphores(VkDevice handle, const VkSemaphoreWaitInfo* info, uint64_t timeoutNs) {
  const Device& device = deviceOf(handle);
  return waitOrLose(device, timeoutNs, [&](uint64_t ns) { return device.WaitSemaphores(handle, info, ns); });
}

VkResult WaitForFences(VkDevice handle, uint32_t count, const VkFence* fences, VkBool32 all,
                       uint64_t timeoutNs) {
  const Device& device = deviceOf(handle);
  return waitOrLose(device, timeoutNs,
                    [&](uint64_t ns) { return device.WaitForFences(handle, count, fences, all, ns); });
}

}  // namespace

std::span<const Hook> queueHooks() {
  static const Hook hooks[] = {
      SPILLWAY_HOOK(GetDeviceQueue),
      SPILLWAY_HOOK(GetDeviceQueue2),
      SPILLWAY_HOOK(CreateCommandPool),
      SPILLWAY_HOOK(CreateBuffer),
      SPILLWAY_HOOK_AS(QueueSubmit, submit<&Device::QueueSubmit>),
      SPILLWAY_HOOK_AS(QueueSubmit2, submit<&Device::QueueSubmit2>),
      SPILLWAY_HOOK_AS(QueueWaitIdle, waitIdle),
      SPILLWAY_HOOK_AS(DeviceWaitIdle, waitIdle),
      SPILLWAY_HOOK_AS(GetFenceStatus, poll<&Device::GetFenceStatus>),
      SPILLWAY_HOOK_AS(GetSemaphoreCounterValue, poll<&Device::GetSemaphoreCounterValue>),
      SPILLWAY_HOOK_AS(GetQueryPoolResults, poll<&Device::GetQueryPoolResults>),
      SPILLWAY_HOOK(WaitSemaphores),
      SPILLWAY_HOOK(WaitForFences),
  };
  return hooks;
}

}  // namespace spillway
