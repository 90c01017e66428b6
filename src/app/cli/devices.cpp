#include <fmt/core.h>

#include "app/cli/commands.hpp"
#include "app/io/output_file.hpp"
#include "engine/measure/cuda_environment.hpp"
#include "likeness/device.hpp"

namespace likeness {

int run_devices_command() {
  constexpr double gibibyte = 1 << 30;
  std::string text;
  const std::vector<DeviceInfo> devices = list_devices();
  for (const DeviceInfo& info : devices) {
    text += fmt::format("{:<8}{}, {:.1f} GiB\n", name_of(info.device), info.description,
                        static_cast<double>(info.memory_bytes) / gibibyte);
  }
  for (const std::string& error : list_gpu_errors()) {
    text += fmt::format("{} GPU: {}\n", devices.size() > 1 ? "unusable" : "no", error);
  }
  write_file("-", text);
  return 0;
}

}  // namespace likeness
