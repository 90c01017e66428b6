#include "engine/evolution/sizing.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/backend/backend.hpp"
#include "engine/evolution/schedule.hpp"
#include "engine/measure/cgroup.hpp"
#include "likeness/evolution.hpp"

namespace likeness::engine {
namespace {

constexpr Device cpu{Device::Kind::cpu};

bool is_gpu(Device device) { return device.kind == Device::Kind::cuda; }

/// The time of one generation on one core, from a fit to the benchmark cases.
double estimate_generation_seconds(const Settings& settings, Size canvas) {
  const auto pixel_count = static_cast<double>(canvas.area());
  const double shapes = settings.shape_count();
  const double pass_seconds =
      1.2e-9 * pixel_count + 6e-8 * std::sqrt(pixel_count * shapes) + 3e-7 * shapes;
  return pass_seconds * (is_gradient_based(settings.rates) ? settings.refine_steps + 10 : 1);
}

/// Four times the generations reduce the squared error by 3%, so a large job gets fewer. On a GPU a
/// small job gets fewer too, since it underuses the device.
int get_max_generation_count(const Settings& settings, Size canvas, Device device) {
  constexpr double small_job_seconds = 0.009;
  const double relative_cost = estimate_generation_seconds(settings, canvas) / small_job_seconds;
  const double generations = is_gpu(device) ? std::min(420 * std::sqrt(relative_cost), 900.0)
                                            : 1200 / std::cbrt(relative_cost);
  return static_cast<int>(std::clamp(generations, 200.0, 1500.0));
}

}  // namespace

int get_thread_count(const Settings& settings) {
  return settings.threads > 0 ? settings.threads : get_default_thread_count();
}

bool is_gradient_based(const OperatorRates& rates) {
  return rates.cull > 0 || rates.grow > 0 || rates.reorder > 0 || rates.refine > 0;
}

int get_population_size(const Settings& settings, Size canvas, Device device) {
  if (settings.population > 0) return settings.population;
  if (!is_gradient_based(settings.rates))
    return std::max(is_gpu(device) ? 1024 : 32, settings.elite);
  // One small image leaves most of a GPU idle. At equal time, a larger population measured no
  // better.
  constexpr int gpu_population_size = 4;
  constexpr std::size_t max_pixel_count = 200'000;
  const bool has_population =
      is_gpu(device) && settings.effort != Effort::draft && canvas.area() <= max_pixel_count;
  return std::max(has_population ? gpu_population_size : 1, settings.elite);
}

int get_generation_count(const Settings& settings, Size canvas, Device device) {
  const int stages = static_cast<int>(settings.stages.size());
  if (!is_gradient_based(settings.rates)) {
    constexpr std::array generation_counts{200, 3'000, 60'000};
    return generation_counts.at(static_cast<std::size_t>(settings.effort)) * stages;
  }
  switch (settings.effort) {
    case Effort::draft: return ceil_div(settings.instalments, 2) * stages;
    case Effort::normal:
      return (settings.instalments + (is_gpu(device) ? 64 : default_annealing_generations)) *
             stages;
    case Effort::best: break;
  }
  return (settings.instalments + get_max_generation_count(settings, canvas, device)) * stages;
}

int get_max_batch_size(const Settings& settings, Size canvas, Device device) {
  const int population_size = get_population_size(settings, canvas, device);
  if (is_gpu(device)) {
    // A batch of this many bytes fills any device, and a larger one would only take memory.
    constexpr double max_bytes = 1e9;
    constexpr double max_size = 4096;
    const bool has_table = settings.rates.grow > 0;
    const double bytes = 1200.0 * (settings.shape_count() + 32) +
                         (has_table ? 34.0 : 1.0) * static_cast<double>(canvas.area());
    return std::min(population_size,
                    static_cast<int>(std::clamp(max_bytes / bytes, 1.0, max_size)));
  }
  // Random operators need no workspace, and one large genome keeps every thread busy.
  if (!is_gradient_based(settings.rates)) return std::min(population_size, 256);
  const auto worthwhile =
      static_cast<int>(std::clamp<std::size_t>(6'000'000 / canvas.area(), 1, 16));
  return std::min({population_size, get_thread_count(settings), worthwhile});
}

}  // namespace likeness::engine

likeness::Device likeness::preferred_device(const Settings& settings, Size working_size) {
  using namespace engine;
  if (settings.device.kind != Device::Kind::automatic) return settings.device;
  constexpr double gpu_start_seconds = 0.4;
  double seconds = 1e9;
  if (settings.seconds) seconds = *settings.seconds;
  if (settings.generations || !(settings.seconds || settings.endless)) {
    // All cores are counted whatever the thread setting, which must not change the result.
    const double core_count = std::clamp(static_cast<double>(working_size.area()) / 10'000, 1.0,
                                         std::max(get_default_thread_count() * 0.75, 1.0));
    const int generations =
        settings.generations.value_or(get_generation_count(settings, working_size, cpu));
    seconds = std::min(seconds, estimate_generation_seconds(settings, working_size) * generations *
                                    get_population_size(settings, working_size, cpu) / core_count);
  }
  return seconds > gpu_start_seconds ? Device{Device::Kind::cuda, settings.device.index} : cpu;
}
