// sizing.hpp: a job's default budgets, and its device.
#pragma once
#include "likeness/settings.hpp"

namespace likeness::engine {

[[nodiscard]] int get_thread_count(const Settings& settings);
/// Whether any operator that uses the loss has a rate above 0.
[[nodiscard]] bool is_gradient_based(const OperatorRates& rates);

// These follow from the settings and the kind of device, and never from the thread count.

[[nodiscard]] int get_population_size(const Settings& settings, Size canvas, Device device);
/// The length of a schedule at the settings' effort.
[[nodiscard]] int get_generation_count(const Settings& settings, Size canvas, Device device);

/// The number of offspring that are produced at once. It does not affect the result.
[[nodiscard]] int get_max_batch_size(const Settings& settings, Size canvas, Device device);

}  // namespace likeness::engine
