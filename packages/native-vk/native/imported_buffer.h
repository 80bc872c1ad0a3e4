// A buffer over a SharedArrayBuffer's own pages.
#pragma once

#include "addon.h"
#include "resources.h"

namespace spillway {

class ImportedBuffer : public Buffer {
 public:
  // Throws UNSUPPORTED unless the device can take these bytes as coherent memory.
  ImportedBuffer(std::shared_ptr<Context> context, const Napi::Uint8Array& shared);

  uint32_t memoryType = 0;

 private:
  // In this order, so that the pages outlive the device's hold on them.
  Napi::Reference<Napi::Uint8Array> pages_;
  Owned<VkDeviceMemory> memory_;
  Owned<VkBuffer> buffer_;
};

}  // namespace spillway
