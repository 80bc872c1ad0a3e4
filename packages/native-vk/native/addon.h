// State held per JavaScript environment, and the border that arguments and errors cross.
#pragma once

#include <napi.h>

#include <memory>
#include <span>

#include "api.h"

namespace spillway {

struct AddonState {
  std::shared_ptr<Instance> instance;  // made on first use
  Napi::FunctionReference errorClass;
};

const std::shared_ptr<Instance>& instanceOf(Napi::Env env);

// Runs `body`, and turns a Failure into JavaScript's VulkanError.
template <typename Body>
auto guarded(Napi::Env env, Body body) {
  try {
    return body();
  } catch (const Failure& failure) {
    const auto& errorClass = env.GetInstanceData<AddonState>()->errorClass;
    if (errorClass.IsEmpty()) throw;
    throw Napi::Error(
        env, errorClass.New({Napi::String::New(env, failure.code), Napi::String::New(env, failure.what())}));
  }
}

// Arguments are primitives and typed arrays only, so reading one never runs JavaScript.
inline uint64_t numberArgument(Napi::Value value, uint64_t max = (1ULL << 53) - 1) {
  require(value.IsNumber(), "Expected a number.");
  return wholeNumber(value.As<Napi::Number>().DoubleValue(), max);
}

inline uint32_t wordArgument(Napi::Value value, uint32_t max = UINT32_MAX) {
  return static_cast<uint32_t>(numberArgument(value, max));
}

template <typename Element>
std::span<const Element> arrayArgument(Napi::Value value, napi_typedarray_type type) {
  require(value.IsTypedArray() && value.As<Napi::TypedArray>().TypedArrayType() == type,
          "Expected another kind of typed array.");
  const auto array = value.As<Napi::TypedArrayOf<Element>>();
  return {array.Data(), array.ElementLength()};
}

}  // namespace spillway
