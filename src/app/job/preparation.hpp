// preparation.hpp: creates an Evolution whose result every output format can represent.
#pragma once
#include <cstddef>
#include <thread>

#include "app/job/output_plan.hpp"
#include "app/job/working_size.hpp"
#include "app/media/decoding/image_file.hpp"
#include "formats/settings/options.hpp"
#include "likeness/evolution.hpp"

namespace likeness {

/// Starts a GPU on a background thread. For any other device there is no thread.
[[nodiscard]] std::jthread warm_up_async(Device device);

/// `settings` with one layer's shape count and fraction of the limits. Unchanged without layers.
[[nodiscard]] Settings get_layer_settings(Settings settings, const Options& options,
                                          std::size_t layer);

/// Decodes the image, computes its weight map and starts the first layer. Throws UsageError for a
/// setting that an output format cannot represent.
[[nodiscard]] Evolution start_evolution(const Options& options, const OutputPlan& plan,
                                        const ImageFile& image_file);

}  // namespace likeness
