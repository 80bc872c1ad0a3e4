// The JavaScript face of a device. src/addon.ts lists each method's arguments.
#pragma once

#include "addon.h"
#include "queue.h"

namespace spillway {

class Device : public Napi::ObjectWrap<Device> {
 public:
  static Napi::Function define(Napi::Env env);
  explicit Device(const Napi::CallbackInfo& info);
  ~Device() override;

 private:
  using Call = const Napi::CallbackInfo&;

  // The ArrayBuffer over a buffer's memory. It keeps the memory alive through `hold`, until we detach it or
  // it is collected. Where external ArrayBuffers are refused it is a plain one, and `hold` is null: flushes
  // and invalidates then copy, and it is never detached, because that would free it under a lease.
  struct Mapping {
    Napi::Reference<Napi::ArrayBuffer> bytes;
    std::shared_ptr<std::shared_ptr<AllocatedBuffer>> hold;
    Mapping(Napi::Env env, const std::shared_ptr<AllocatedBuffer>& buffer, bool external);
    void detach();
  };

  template <auto method>
  Napi::Value whileOpen(Call info);
  Queue& queueArgument(Napi::Value value);
  void shutDown();
  static void onEnvironmentExit(void* device);

  Napi::Value memoryType(Call info);
  Napi::Value allocatedBytes(Call info);
  Napi::Value createBuffer(Call info);
  Napi::Value importBuffer(Call info);
  void syncMapping(Call info);
  Napi::Value lease(Call info);
  Napi::Value createPipeline(Call info);
  Napi::Value createTimestamps(Call info);
  Napi::Value readTimestamp(Call info);
  Napi::Value submit(Call info);
  Napi::Value poll(Call info);
  void watch(Call info);
  void keepAlive(Call info);
  void release(Call info);
  void close(Call info);

  std::shared_ptr<Context> context_;  // null once closed
  std::array<std::unique_ptr<Queue>, kQueueCount> queues_;
  ResourceTable resources_;
  ResourceTable leases_;  // these outlive close()
  std::unordered_map<uint64_t, Mapping> mappings_;
  Napi::ThreadSafeFunction onProgress_;
};

}  // namespace spillway
