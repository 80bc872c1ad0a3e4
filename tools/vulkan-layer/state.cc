#include "state.h"

namespace spillway {

void Device::log(const char* event, std::initializer_list<std::pair<const char*, uint64_t>> fields) const {
  if (faults.logPath.empty()) return;
  std::string line = std::string(R"({"event":")") + event + '"';
  for (const auto& [name, value] : fields) line += std::string(",\"") + name + "\":" + std::to_string(value);
  line += "}\n";
  // One append for each line keeps the lines of several threads and processes whole.
  if (std::FILE* file = std::fopen(faults.logPath.c_str(), "a")) {
    std::fputs(line.c_str(), file);
    std::fclose(file);
  }
}

}  // namespace spillway
