// cuda_environment.hpp: the CUDA runtime, driver and devices that are available.
#pragma once
#include <string>
#include <vector>

namespace likeness {

/// Versions are in CUDA's encoding: 12040 is 12.4, and 0 is absent.
struct CudaEnvironment {
  int runtime_version = 0;  ///< In this build.
  int driver_version = 0;
  int usable_device_count = 0;
  std::string failure;  ///< CUDA's reason for listing no devices.
};

/// Why device `index` can't be used, and what to install where that would help. Empty if it can.
[[nodiscard]] std::string get_unavailable_reason(const CudaEnvironment& environment, int index);

/// The reason for each GPU that can't be used, or the reason why there is none.
[[nodiscard]] std::vector<std::string> list_gpu_errors();

}  // namespace likeness
