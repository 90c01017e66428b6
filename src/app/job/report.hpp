// report.hpp: a run's statistics, as text and as JSON.
#pragma once
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "likeness/evolution.hpp"

namespace likeness {

struct Report {
  std::filesystem::path image_path;
  std::vector<std::filesystem::path> outputs;
  Progress progress;
  DeviceInfo device;
  std::uint64_t seed = 0;
  Size working_size;
  bool finished = false;     ///< False if the run was stopped, or `--time` left it short of shapes.
  bool is_complete = false;  ///< Whether the run reached its limit, which may be `--time`.
};

/// Such as "RMSE 12.34 at 256x171". An RMSE is comparable only with others at that working size.
[[nodiscard]] std::string format_rmse(const Report& report);
/// Such as "200 shapes, RMSE 12.34 at 256x171, 50 generations in 0.52 s".
[[nodiscard]] std::string format_summary(const Report& report);
/// Such as "auto picked cpu (16 threads, AVX2)".
[[nodiscard]] std::string format_device_message(Device requested, const DeviceInfo& selected);

[[nodiscard]] std::string format_report_json(const Report& report);
/// An array, for a batch. It starts with the rows of `previous_json`, if that is such an array. A
/// new row replaces the previous one for its image, unless only the previous one has outputs.
[[nodiscard]] std::string format_report_json(std::span<const Report> reports,
                                             std::string_view previous_json = {});
/// The report of `likeness score`.
[[nodiscard]] std::string format_score_json(std::uint64_t fitness, Size size, Device device);

}  // namespace likeness
