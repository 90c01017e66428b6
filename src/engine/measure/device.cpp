#include "likeness/device.hpp"

#include <fmt/core.h>
#include <hwy/targets.h>
#include <unistd.h>

#include <algorithm>

#include "engine/core/parallel.hpp"
#include "engine/measure/cgroup.hpp"
#include "engine/measure/cuda.hpp"
#include "likeness/error.hpp"

namespace likeness {
namespace {

/// Cached, because loading the driver is slow.
const CudaEnvironment& get_cuda_environment() {
  static const CudaEnvironment environment = cuda::query_environment();
  return environment;
}

DeviceInfo describe_cpu() {
  const int threads = std::min(get_arena_thread_count(), get_default_thread_count());
  const auto physical_bytes = static_cast<double>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  const std::string simd = hwy::TargetName(hwy::SupportedAndGeneratedTargets().front());
  return {{Device::Kind::cpu},
          fmt::format("{} thread{}, {}", threads, threads == 1 ? "" : "s",
                      simd.starts_with("AVX3") ? "AVX-512" : simd),
          static_cast<std::size_t>(std::min(physical_bytes, get_cgroup_limits().memory_bytes))};
}

struct DeviceProbe {
  std::vector<DeviceInfo> usable;
  std::vector<std::string> errors;  ///< One for each device that is not usable.
};

DeviceProbe probe_devices() {
  DeviceProbe probe;
  for (int index = 0; index < std::max(1, get_cuda_environment().usable_device_count); ++index) {
    try {
      probe.usable.push_back(describe({Device::Kind::cuda, index}));
    } catch (const DeviceError& error) {
      probe.errors.emplace_back(error.what());
    }
  }
  return probe;
}

int get_major_version(int version) { return version / 1000; }

std::string get_no_device_reason(const CudaEnvironment& environment) {
  if (environment.runtime_version == 0) {
    return "this build has no CUDA; to use an NVIDIA GPU, install the CUDA Toolkit, 12.0 or later "
           "(https://developer.nvidia.com/cuda-downloads), and build likeness again";
  }
  if (environment.driver_version == 0) {
    return fmt::format(
        "no NVIDIA driver was found; to use an NVIDIA GPU, install one that supports CUDA {}",
        get_major_version(environment.runtime_version));
  }
  if (get_major_version(environment.driver_version) <
      get_major_version(environment.runtime_version)) {
    return fmt::format(
        "the NVIDIA driver supports CUDA {0}, and this build needs CUDA {1}: install a newer "
        "driver, or build likeness with version {0} of the CUDA Toolkit",
        get_major_version(environment.driver_version),
        get_major_version(environment.runtime_version));
  }
  return fmt::format("the NVIDIA driver lists no device: {}", environment.failure);
}

}  // namespace

std::string get_unavailable_reason(const CudaEnvironment& environment, int index) {
  if (environment.usable_device_count == 0) return get_no_device_reason(environment);
  if (index >= 0 && index < environment.usable_device_count) return {};
  if (environment.usable_device_count == 1)
    return fmt::format("there is no cuda:{}, only cuda:0", index);
  return fmt::format("there is no cuda:{}, only cuda:0 to cuda:{}", index,
                     environment.usable_device_count - 1);
}

std::string name_of(Device device) {
  if (device.kind == Device::Kind::cuda) return fmt::format("cuda:{}", device.index);
  return device.kind == Device::Kind::cpu ? "cpu" : "auto";
}

std::vector<DeviceInfo> list_devices() {
  std::vector<DeviceInfo> devices = probe_devices().usable;
  devices.insert(devices.begin(), describe_cpu());
  return devices;
}

DeviceInfo describe(Device device) {
  if (device.kind != Device::Kind::cuda) return describe_cpu();
  const std::string reason = get_unavailable_reason(get_cuda_environment(), device.index);
  if (!reason.empty()) throw DeviceError(reason);
  return cuda::describe_device(device.index);
}

std::string why_no_gpu() {
  const DeviceProbe probe = probe_devices();
  return probe.usable.empty() ? probe.errors.back() : "";
}

std::vector<std::string> list_gpu_errors() { return probe_devices().errors; }

void warm_up(Device device) {
  if (device.kind != Device::Kind::cuda) return;
  try {
    cuda::initialize_device(cuda::get_checked_device_index(device));
  } catch (const DeviceError&) {
    return;  // The device's first real use reports it.
  }
}

}  // namespace likeness
