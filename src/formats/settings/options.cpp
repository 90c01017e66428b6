#include "formats/settings/options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>

#include "formats/text.hpp"
#include "likeness/error.hpp"

namespace likeness {

bool FocusSource::has_edge_region() const {
  return std::ranges::contains(regions, FocusRegion{EdgeFocus{}});
}

ExplicitSettings Options::get_explicit_settings() const {
  return {.shapes = was_given("shapes"),
          .kinds = was_given("shape"),
          .no_spill = was_given("no-spill"),
          .vertices = was_given("vertices"),
          .inherited_kinds = inherited.contains("shape")};
}

void set_shape_count(Settings& settings, int shape_count) {
  const int old_count = settings.shape_count();
  if (shape_count >= old_count) {
    settings.stages.back().shapes += shape_count - old_count;
    return;
  }
  const int stage_count = static_cast<int>(settings.stages.size());
  if (shape_count < stage_count) {
    throw UsageError(
        fmt::format("the shape count {} is below the stage count {}", shape_count, stage_count));
  }
  // Each stage keeps one shape. Rounding the prefix sums of the remainder makes the total exact.
  std::int64_t prefix_sum = 0;
  std::int64_t assigned_count = 0;
  for (Stage& stage : settings.stages) {
    prefix_sum += stage.shapes - 1;
    const std::int64_t scaled_sum =
        prefix_sum * (shape_count - stage_count) / (old_count - stage_count);
    stage.shapes = 1 + static_cast<int>(scaled_sum - assigned_count);
    assigned_count = scaled_sum;
  }
}

void validate(const Options& options) {
  validate(options.settings);
  if (options.save_focus && options.save_focus->has_extension() &&
      to_lower_case(options.save_focus->extension().native()) != ".pgm") {
    throw UsageError(fmt::format("the weight map is a PGM image, so {} must end in .pgm",
                                 options.save_focus->string()));
  }
  if (options.focus.kernel && !options.focus.regions.empty() && !options.focus.has_edge_region()) {
    throw UsageError("focus-kernel with a focus mask or box also requires focus 'edges'");
  }
}

std::vector<Output> list_output_formats(const Options& options) {
  if (options.outputs.empty()) return {{{}, Format::png}, {{}, Format::svg}, {{}, Format::genome}};
  std::vector<Output> outputs;
  for (const std::filesystem::path& path : options.outputs) {
    try {
      outputs.push_back(resolve_output(path, options.format));
    } catch (const UsageError&) {
      continue;
    }
  }
  return outputs;
}

}  // namespace likeness
