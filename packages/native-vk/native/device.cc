#include "device.h"

#include <cstring>
#include <optional>

#include "imported_buffer.h"

namespace spillway {
namespace {

constexpr uint32_t kMaxBindings = 256;
constexpr uint32_t kMaxBindingNumber = 999;
constexpr uint32_t kMaxTimestamps = 4096;

MemoryRequest memoryArguments(const Napi::CallbackInfo& info) {
  return {static_cast<HostAccess>(wordArgument(info[0], kRandomAccess)), wordArgument(info[1], 1) == 1,
          wordArgument(info[2])};
}

// Properties are defined, not assigned, so that no setter on Object.prototype can run.
Napi::Object describeBuffer(Napi::Env env, double id, uint32_t memoryType, bool copied, Napi::Value mapped) {
  using Property = Napi::PropertyDescriptor;
  auto result = Napi::Object::New(env);
  result.DefineProperties({Property::Value("id", Napi::Number::New(env, id)),
                           Property::Value("memoryType", Napi::Number::New(env, memoryType)),
                           Property::Value("copied", Napi::Boolean::New(env, copied)),
                           Property::Value("mapped", mapped)});
  return result;
}

}  // namespace

template <auto method>
Napi::Value Device::whileOpen(Call info) {
  return guarded(info.Env(), [&]() -> Napi::Value {
    if (!context_) throw Failure("CLOSED", "The device is closed.");
    if constexpr (std::is_void_v<decltype((this->*method)(info))>) {
      (this->*method)(info);
      return info.Env().Undefined();
    } else {
      return (this->*method)(info);
    }
  });
}

Napi::Function Device::define(Napi::Env env) {
#define SPILLWAY_METHOD(name) InstanceMethod(#name, &Device::whileOpen<&Device::name>)
  return DefineClass(
      env, "Device",
      {SPILLWAY_METHOD(memoryType), SPILLWAY_METHOD(allocatedBytes), SPILLWAY_METHOD(createBuffer),
       SPILLWAY_METHOD(importBuffer), SPILLWAY_METHOD(syncMapping), SPILLWAY_METHOD(lease),
       SPILLWAY_METHOD(createPipeline), SPILLWAY_METHOD(createTimestamps), SPILLWAY_METHOD(readTimestamp),
       SPILLWAY_METHOD(submit), SPILLWAY_METHOD(poll), SPILLWAY_METHOD(watch), SPILLWAY_METHOD(keepAlive),
       InstanceMethod("release", &Device::release), InstanceMethod("close", &Device::close)});
#undef SPILLWAY_METHOD
}

Device::Device(Call info) : ObjectWrap(info) {
  const Napi::Env env = info.Env();
  guarded(env, [&] {
    const auto adapters = listAdapters(*instanceOf(env));
    const uint32_t index = wordArgument(info[0]);
    require(index < adapters.size(), "There is no adapter with that index.");
    require(info[3].IsFunction(), "Expected a function.");
    context_ = std::make_shared<Context>(instanceOf(env), adapters[index],
                                         std::array{wordArgument(info[1]), wordArgument(info[2])});
    for (const QueueIndex queue : {kCompute, kTransfer}) {
      queues_[queue] = std::make_unique<Queue>(*context_, queue, [this] { onProgress_.NonBlockingCall(); });
    }
  });
  onProgress_ = Napi::ThreadSafeFunction::New(env, info[3].As<Napi::Function>(), "spillway:vulkan", 0, 1);
  onProgress_.Unref(env);
  // Hooks run newest first, so the watchers stop before Node tears down the function that they call.
  napi_add_env_cleanup_hook(env, onEnvironmentExit, this);
}

Device::~Device() {
  if (context_) napi_remove_env_cleanup_hook(Env(), onEnvironmentExit, this);
  shutDown();
}

void Device::onEnvironmentExit(void* device) { static_cast<Device*>(device)->shutDown(); }

void Device::shutDown() {
  if (!context_) return;
  // Each queue's work may wait on the other's timeline, so both stop before either is destroyed.
  for (auto& queue : queues_) queue->stop();
  queues_ = {};
  onProgress_.Abort();
  resources_.clear();
  context_.reset();
}

void Device::close(Call info) {
  if (!context_) return;
  napi_remove_env_cleanup_hook(info.Env(), onEnvironmentExit, this);
  shutDown();
  for (auto& entry : mappings_) entry.second.detach();
  mappings_.clear();
}

Queue& Device::queueArgument(Napi::Value value) { return *queues_[wordArgument(value, kTransfer)]; }

Device::Mapping::Mapping(Napi::Env env, const std::shared_ptr<AllocatedBuffer>& buffer, bool external) {
  using Hold = decltype(hold);
  auto finalizerHold = std::make_unique<Hold>(std::make_shared<Hold::element_type>(buffer));
  const auto finalize = [](auto, void*, void* hint) {
    (*std::unique_ptr<Hold>(static_cast<Hold*>(hint)))->reset();
  };
  napi_value value = nullptr;
  const napi_status status =
      external ? napi_create_external_arraybuffer(env, buffer->placement.pMappedData, buffer->size, finalize,
                                                  finalizerHold.get(), &value)
               : napi_no_external_buffers_allowed;
  if (status == napi_no_external_buffers_allowed) {
    value = Napi::ArrayBuffer::New(env, buffer->size);
  } else {
    // Node may have called the finalizer even though it failed, so the hint is its from here on.
    const Hold* given = finalizerHold.release();
    if (status != napi_ok) throw Napi::Error::New(env);
    hold = *given;
  }
  bytes = Napi::Persistent(Napi::ArrayBuffer(env, value));
}

// If `transfer()` has moved the bytes to an ArrayBuffer that we cannot reach, the hold stays with that one.
void Device::Mapping::detach() {
  if (!hold || bytes.Value().IsDetached()) return;
  bytes.Value().Detach();
  hold->reset();
}

Napi::Value Device::memoryType(Call info) {
  return Napi::Number::New(info.Env(), findMemoryType(*context_, memoryArguments(info)));
}

Napi::Value Device::allocatedBytes(Call info) {
  for (auto& queue : queues_) queue->poll();
  VmaBudget heaps[VK_MAX_MEMORY_HEAPS]{};
  vmaGetHeapBudgets(context_->allocator, heaps);
  VkDeviceSize total = 0;
  for (const VmaBudget& heap : heaps) total += heap.statistics.blockBytes;
  return Napi::Number::New(info.Env(), static_cast<double>(total));
}

Napi::Value Device::createBuffer(Call info) {
  const Napi::Env env = info.Env();
  const MemoryRequest request = memoryArguments(info);
  const bool external = wordArgument(info[4], 1) == 1;
  const auto buffer = std::make_shared<AllocatedBuffer>(context_, numberArgument(info[3]), request);
  std::optional<Mapping> mapping;
  if (request.access != kNoHostAccess) mapping.emplace(env, buffer, external);

  const double id = resources_.add(buffer);
  auto result = describeBuffer(env, id, buffer->placement.memoryType, mapping && !mapping->hold,
                               mapping ? mapping->bytes.Value() : env.Undefined());
  if (mapping) mappings_.emplace(wholeNumber(id), std::move(*mapping));
  return result;
}

Napi::Value Device::importBuffer(Call info) {
  arrayArgument<uint8_t>(info[0], napi_uint8_array);
  const auto buffer = std::make_shared<ImportedBuffer>(context_, info[0].As<Napi::Uint8Array>());
  return describeBuffer(info.Env(), resources_.add(buffer), buffer->memoryType, false,
                        info.Env().Undefined());
}

void Device::syncMapping(Call info) {
  const uint64_t id = numberArgument(info[0]);
  const uint64_t offset = numberArgument(info[2]);
  const uint64_t length = numberArgument(info[3]);
  resources_.get<Buffer>(id)->requireRange(offset, length);
  const auto mapping = mappings_.find(id);
  require(mapping != mappings_.end(), "The buffer is not mapped.");
  const auto buffer = resources_.get<AllocatedBuffer>(id);

  auto* memory = static_cast<uint8_t*>(buffer->placement.pMappedData) + offset;
  uint8_t* copy = nullptr;
  if (!mapping->second.hold) {
    auto bytes = mapping->second.bytes.Value();
    require(bytes.ByteLength() == buffer->size, "The buffer's ArrayBuffer was detached.");
    copy = static_cast<uint8_t*>(bytes.Data()) + offset;
  }
  if (wordArgument(info[1], 1) == 0) {
    if (copy) std::memcpy(memory, copy, length);
    check(vmaFlushAllocation(context_->allocator, buffer->allocation, offset, length), "flush mapped memory");
  } else {
    check(vmaInvalidateAllocation(context_->allocator, buffer->allocation, offset, length),
          "invalidate mapped memory");
    if (copy) std::memcpy(copy, memory, length);
  }
}

Napi::Value Device::lease(Call info) {
  return Napi::Number::New(info.Env(), leases_.add(resources_.get<Buffer>(numberArgument(info[0]))));
}

void Device::release(Call info) {
  const uint64_t id = guarded(info.Env(), [&] { return numberArgument(info[0]); });
  if (auto entry = mappings_.extract(id)) entry.mapped().detach();
  resources_.remove(id);
  leases_.remove(id);
}

Napi::Value Device::createPipeline(Call info) {
  const auto spirv = arrayArgument<uint32_t>(info[0], napi_uint32_array);
  const auto triples = arrayArgument<uint32_t>(info[2], napi_uint32_array);
  require(spirv.size() > 5 && info[1].IsString(), "Expected SPIR-V and the name of its entry point.");
  require(triples.size() / 3 <= kMaxBindings, "A shader can bind at most 256 buffers.");
  std::vector<Slot> slots;
  for (size_t i = 0; i + 2 < triples.size(); i += 3) {
    slots.push_back({triples[i], static_cast<uint32_t>(wholeNumber(triples[i + 1], kMaxBindingNumber)),
                     triples[i + 2] ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER});
  }
  auto pipeline = std::make_shared<Pipeline>(context_, std::vector(spirv.begin(), spirv.end()),
                                             info[1].As<Napi::String>(), std::move(slots));
  return Napi::Number::New(info.Env(), resources_.add(std::move(pipeline)));
}

Napi::Value Device::createTimestamps(Call info) {
  auto timestamps = std::make_shared<Timestamps>(context_, wordArgument(info[0], kMaxTimestamps));
  return Napi::Number::New(info.Env(), resources_.add(std::move(timestamps)));
}

Napi::Value Device::readTimestamp(Call info) {
  const auto timestamps = resources_.get<Timestamps>(numberArgument(info[0]));
  const auto index = static_cast<uint32_t>(numberArgument(info[1], timestamps->writtenBy.size() - 1));
  const uint64_t serial = timestamps->writtenBy[index];
  require(serial != 0 && serial <= queues_[kCompute]->poll(), "No finished submission wrote that timestamp.");
  uint64_t ticks = 0;
  check(context_->vk.vkGetQueryPoolResults(context_->device, timestamps->pool, index, 1, sizeof ticks, &ticks,
                                           sizeof ticks, VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
        "read a timestamp");
  return Napi::BigInt::New(info.Env(), ticks);
}

Napi::Value Device::submit(Call info) {
  const uint32_t index = wordArgument(info[0], kTransfer);
  const uint64_t serial = queues_[index]->submit(arrayArgument<double>(info[1], napi_float64_array),
                                                 resources_, *queues_[1 - index], numberArgument(info[2]));
  return Napi::Number::New(info.Env(), static_cast<double>(serial));
}

Napi::Value Device::poll(Call info) {
  return Napi::Number::New(info.Env(), static_cast<double>(queueArgument(info[0]).poll()));
}

void Device::watch(Call info) { queueArgument(info[0]).watch(numberArgument(info[1])); }

void Device::keepAlive(Call info) {
  if (wordArgument(info[0], 1) == 1) {
    onProgress_.Ref(info.Env());
  } else {
    onProgress_.Unref(info.Env());
  }
}

}  // namespace spillway
