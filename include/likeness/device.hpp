// device.hpp: where the work is done.
#pragma once
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace likeness {

struct Device {
  enum class Kind : std::uint8_t { automatic, cpu, cuda };

  Kind kind = Kind::automatic;
  int index = 0;  ///< Which CUDA card.

  bool operator==(const Device&) const = default;
};

struct DeviceInfo {
  Device device;
  std::string description;  ///< Such as "NVIDIA H100 80GB HBM3" or "16 threads, AVX2".
  std::size_t memory_bytes = 0;
};

// Any thread may call the functions below. Only `describe` throws.

/// "auto", "cpu" or "cuda:N".
[[nodiscard]] std::string name_of(Device device);
/// The CPU, then every usable GPU.
[[nodiscard]] std::vector<DeviceInfo> list_devices();
/// Throws DeviceError, saying why, if that GPU can't be used. `automatic` describes the CPU.
[[nodiscard]] DeviceInfo describe(Device device);
/// Why no GPU can be used, and what to install where that would help. Empty if one can.
[[nodiscard]] std::string why_no_gpu();
/// Does a GPU's slow start now, and returns when it is over. Call it on a spare thread while a
/// picture is decoded. Does nothing for the CPU, or if the GPU can't be used.
void warm_up(Device device);

}  // namespace likeness
