#include "addon.h"

#include "device.h"

namespace spillway {
namespace {

Napi::Value describeAdapters(const Napi::CallbackInfo& info) {
  return guarded(info.Env(), [&] {
    auto list = Napi::Array::New(info.Env());
    for (const Adapter& adapter : listAdapters(*instanceOf(info.Env()))) {
      list[list.Length()] = adapter.describe(info.Env());
    }
    return list;
  });
}

void setErrorClass(const Napi::CallbackInfo& info) {
  require(info[0].IsFunction(), "Expected a class.");
  info.Env().GetInstanceData<AddonState>()->errorClass = Napi::Persistent(info[0].As<Napi::Function>());
}

Napi::Object initialize(Napi::Env env, Napi::Object exports) {
  env.SetInstanceData(new AddonState());
  exports["adapters"] = Napi::Function::New<describeAdapters>(env);
  exports["setErrorClass"] = Napi::Function::New<setErrorClass>(env);
  exports["Device"] = Device::define(env);
  return exports;
}

}  // namespace

const std::shared_ptr<Instance>& instanceOf(Napi::Env env) {
  auto& instance = env.GetInstanceData<AddonState>()->instance;
  if (!instance) instance = std::make_shared<Instance>();
  return instance;
}

NODE_API_MODULE(native_vk, initialize)

}  // namespace spillway
