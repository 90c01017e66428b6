#include "app/job/preparation.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <utility>

#include "app/job/focus_weights.hpp"
#include "app/media/export.hpp"
#include "engine/core/color.hpp"
#include "engine/core/transparency.hpp"
#include "formats/constraints.hpp"
#include "likeness/error.hpp"
#include "likeness/placeholder.hpp"

namespace likeness {
namespace {

// About two seconds of growth at the usual frame rate.
constexpr int animated_growth_generations = 48;

// The user's settings, narrowed to what every output can represent, with the last layer's count.
Settings make_run_settings(const Options& options, const OutputPlan& plan, bool is_transparent,
                           Size working_size) {
  Settings settings = options.settings;
  ExplicitSettings explicit_settings = options.get_explicit_settings();
  if (!options.layers.empty()) {
    set_shape_count(settings, options.layers.back());
    explicit_settings.shapes = true;
  }
  for (const Output& output : plan.layers.front()) {
    settings = constrain_to_format(std::move(settings), output.format, explicit_settings,
                                   is_transparent, working_size);
  }
  settings.endless = options.watch && options.layers.empty();
  if (options.exports.animate == Animation::evolution && !options.was_given("instalments")) {
    settings.instalments = std::max(settings.instalments,
                                    std::min(settings.shape_count(), animated_growth_generations));
  }
  return settings;
}

// The byte count is that of a still SVG, whose shapes the placeholder picks for itself.
void check_placeholder(const Options& options, const OutputPlan& plan) {
  if (!options.layers.empty()) throw UsageError("max-bytes and layers both set the shape count");
  for (const Output& output : plan.layers.front()) {
    if (output.format == Format::geometrize || output.format == Format::forza) {
      throw UsageError("max-bytes is for SVG, and cannot be combined with the output " +
                       output.path.string());
    }
    if (output.format == Format::svg && options.exports.animate != Animation::none) {
      throw UsageError("max-bytes is for a still SVG, and cannot be combined with animate");
    }
  }
}

// Empty if the run can't use it or the image has no alpha channel: loading it is a second decode.
AlphaMask load_source_alpha(const Options& options, const ImageFile& image_file) {
  if (!options.settings.no_spill && !options.watch && !has_pixel_grid_output(options)) return {};
  WeightMap alpha = image_file.load_alpha(limits::working_size).value_or(WeightMap{});
  return {alpha.size, std::move(alpha.weights)};
}

// primitive's shapes are translucent, so only a background can keep an opaque region opaque. An
// image that is at least 90% opaque is therefore composited over black, as primitive does.
void flatten_for_primitive(Image& image, const Options& options) {
  if (options.exports.layout != SvgLayout::primitive || options.settings.background) return;
  std::uint64_t alpha_sum = 0;
  for (const Color pixel : image.pixels) alpha_sum += pixel.a;
  if (10 * alpha_sum < 9 * image.pixels.size() * 255) return;
  for (Color& pixel : image.pixels) pixel = composite_over(pixel, black);
}

WeightMap compute_focus_weights(const Options& options, const Target& target, Device device) {
  try {
    return make_weight_map(options.focus, target, device);
  } catch (const DeviceError&) {
    if (options.settings.device.kind != Device::Kind::automatic) throw;
    return make_weight_map(options.focus, target, {Device::Kind::cpu});
  }
}

}  // namespace

std::jthread warm_up_async(Device device) {
  return device.kind == Device::Kind::cuda ? std::jthread(warm_up, device) : std::jthread();
}

Settings get_layer_settings(Settings settings, const Options& options, std::size_t layer) {
  const std::vector<int>& shape_counts = options.layers;
  if (shape_counts.empty()) return settings;
  set_shape_count(settings, shape_counts[layer]);
  // Both limits are cumulative from the construction of the Evolution.
  const double fraction =
      std::accumulate(shape_counts.begin(),
                      shape_counts.begin() + static_cast<std::ptrdiff_t>(layer) + 1, 0.0) /
      std::accumulate(shape_counts.begin(), shape_counts.end(), 0.0);
  if (const auto seconds = options.settings.seconds) settings.seconds = *seconds * fraction;
  if (const auto generations = options.settings.generations) {
    settings.generations = static_cast<int>(std::ceil(*generations * fraction));
  }
  return settings;
}

Evolution start_evolution(const Options& options, const OutputPlan& plan,
                          const ImageFile& image_file) {
  if (options.max_bytes) check_placeholder(options, plan);
  AlphaMask source_alpha = load_source_alpha(options, image_file);
  const Size working_size =
      get_working_size(options, image_file.size(), image_file.is_vector(), source_alpha);
  // Until the image is decoded, it is assumed to be opaque.
  const Settings opaque_settings = make_run_settings(options, plan, false, working_size);
  if (!options.max_bytes) require_memory(opaque_settings, working_size);
  const Device device = preferred_device(opaque_settings, working_size);
  const std::jthread warm_up_thread = warm_up_async(device);

  Target target = image_file.load(working_size);
  target.source_alpha = std::move(source_alpha);
  flatten_for_primitive(target.image, options);
  target.focus = compute_focus_weights(options, target, device);
  Settings settings =
      make_run_settings(options, plan, has_visible_transparency(target), working_size);
  if (options.max_bytes) {
    const ExplicitSettings explicit_settings = options.get_explicit_settings();
    return start_placeholder(
        std::move(target), std::move(settings),
        {*options.max_bytes, make_svg_style(options.exports, image_file.size()),
         explicit_settings.shapes, explicit_settings.kinds, explicit_settings.vertices},
        options.start);
  }
  return Evolution(std::move(target), get_layer_settings(std::move(settings), options, 0),
                   options.start);
}

}  // namespace likeness
