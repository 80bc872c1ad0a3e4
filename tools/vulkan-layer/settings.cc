#include "settings.h"

#include <bit>
#include <charconv>
#include <cstdlib>
#include <stdexcept>
#include <vector>

namespace spillway {
namespace {

class Variable {
 public:
  explicit Variable(const char* suffix) : name_(std::string("SPILLWAY_LAYER_") + suffix) {
    if (const char* value = std::getenv(name_.c_str())) text_ = value;
  }

  const std::string& text() const { return text_; }

  void require(bool condition, const char* expected) const {
    if (!condition) throw std::invalid_argument(name_ + " must be " + expected + ", not \"" + text_ + "\".");
  }

  std::vector<uint64_t> numbers() const {
    std::vector<uint64_t> values;
    const char* end = text_.data() + text_.size();
    for (const char* at = text_.data(); at < end;) {
      const auto [stop, error] = std::from_chars(at, end, values.emplace_back());
      require(error == std::errc() && (stop == end || *stop == ',' || *stop == ':'), "in whole numbers");
      at = stop + 1;
    }
    return values;
  }

  std::optional<uint64_t> number() const {
    const auto values = numbers();
    require(values.size() <= 1, "one number");
    return values.empty() ? std::nullopt : std::optional(values[0]);
  }

  std::optional<uint64_t> powerOfTwo() const {
    const auto value = number();
    require(!value || (std::has_single_bit(*value) && *value <= 256), "a power of two up to 256");
    return value;
  }

 private:
  std::string name_;
  std::string text_;
};

std::optional<VkPhysicalDeviceMemoryProperties> readMemory() {
  const Variable heapList("HEAPS");
  const Variable typeList("TYPES");
  const auto heaps = heapList.numbers();
  const auto types = typeList.numbers();
  if (heaps.empty() && types.empty()) return std::nullopt;
  heapList.require(!heaps.empty() && heaps.size() % 2 == 0 && heaps.size() / 2 <= VK_MAX_MEMORY_HEAPS,
                   "1 to 16 pairs of bytes:flags");
  typeList.require(!types.empty() && types.size() % 2 == 0 && types.size() / 2 <= VK_MAX_MEMORY_TYPES,
                   "1 to 32 pairs of heap:flags");

  VkPhysicalDeviceMemoryProperties memory{};
  for (size_t i = 0; i < heaps.size(); i += 2) {
    memory.memoryHeaps[memory.memoryHeapCount++] = {heaps[i], static_cast<uint32_t>(heaps[i + 1])};
  }
  for (size_t i = 0; i < types.size(); i += 2) {
    typeList.require(types[i] < memory.memoryHeapCount, "in heaps that exist");
    memory.memoryTypes[memory.memoryTypeCount++] = {static_cast<uint32_t>(types[i + 1]),
                                                    static_cast<uint32_t>(types[i])};
  }
  return memory;
}

}  // namespace

Profile readProfile() {
  Profile profile;
  profile.name = Variable("NAME").text();
  const Variable deviceType("DEVICE_TYPE");
  if (const auto value = deviceType.number()) {
    deviceType.require(*value <= VK_PHYSICAL_DEVICE_TYPE_CPU, "a VkPhysicalDeviceType from 0 to 4");
    profile.deviceType = static_cast<VkPhysicalDeviceType>(*value);
  }
  profile.memory = readMemory();
  profile.atomBytes = Variable("ATOM").powerOfTwo();
  profile.alignmentBytes = Variable("ALIGNMENT").powerOfTwo();
  profile.transferQueue = Variable("TRANSFER_QUEUE").number().value_or(0) != 0;
  return profile;
}

Faults readFaults() {
  return {
      .failAllocation = Variable("FAIL_ALLOCATION").number().value_or(0),
      .failureCount = Variable("FAILURE_COUNT").number().value_or(1),
      .loseAtSubmit = Variable("LOSE_AT_SUBMIT").number().value_or(0),
      .lossDelay = std::chrono::milliseconds(Variable("LOSS_DELAY_MS").number().value_or(0)),
      .logPath = Variable("LOG").text(),
  };
}

}  // namespace spillway
