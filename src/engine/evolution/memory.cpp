#include "engine/evolution/memory.hpp"

#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>

#include "engine/evolution/sizing.hpp"
#include "engine/optimizer/gradient.hpp"
#include "engine/optimizer/least_squares.hpp"
#include "engine/raster/raster_primitive.hpp"
#include "likeness/error.hpp"
#include "likeness/evolution.hpp"

namespace likeness::engine {
namespace {

double get_memory_limit() {
  auto bytes = static_cast<double>(describe({Device::Kind::cpu}).memory_bytes);
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0) {
    bytes = std::min(bytes, static_cast<double>(limit.rlim_cur));
  }
  return bytes;
}

}  // namespace

void check_memory(const Settings& settings, Size canvas, Device device) {
  const auto pixel_count = static_cast<double>(canvas.area());
  const double gene_count = settings.shape_count() + 1;
  const double population_size = get_population_size(settings, canvas, device);
  // The pool holds offspring and parents, and a batch needs two more copies of each genome.
  const double genome_count =
      2 * population_size + 2.0 * get_max_batch_size(settings, canvas, device);
  double bytes = 20 * pixel_count +
                 (device.kind == Device::Kind::cuda ? 4 : genome_count) * gene_count * sizeof(Gene);
  if (device.kind != Device::Kind::cuda && is_gradient_based(settings.rates)) {
    const double accumulator_bytes =
        1.0 * get_thread_count(settings) * gradient_sum_count * sizeof(std::int64_t);
    bytes += get_max_batch_size(settings, canvas, device) *
             (pixel_count * moment_count * sizeof(float) +
              gene_count * (2 * sizeof(RasterPrimitive) + accumulator_bytes));
  }
  if (const double limit_bytes = get_memory_limit(); bytes > limit_bytes) {
    throw Error(fmt::format(
        "this job needs {:.1f} GB of memory; the limit is {:.1f} GB. Reduce size, shapes "
        "or population",
        bytes / 1e9, limit_bytes / 1e9));
  }
}

}  // namespace likeness::engine

void likeness::require_memory(const Settings& settings, Size working_size) {
  engine::check_memory(settings, working_size, preferred_device(settings, working_size));
}
