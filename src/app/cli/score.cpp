#include <fmt/core.h>

#include <future>

#include "app/cli/commands.hpp"
#include "app/io/output_file.hpp"
#include "app/job/output_plan.hpp"
#include "app/job/path_conflict_checker.hpp"
#include "app/job/preparation.hpp"
#include "app/job/report.hpp"
#include "app/media/decoding/image_file.hpp"
#include "likeness/fitness.hpp"

namespace likeness {

int run_score_command(const Options& options) {
  // One pass over pixels in host memory finishes before a GPU has started.
  const Device requested_device = options.settings.device;
  const Device device = requested_device.kind == Device::Kind::automatic ? Device{Device::Kind::cpu}
                                                                         : requested_device;
  const std::jthread warm_up_thread = warm_up_async(device);

  const ImageFile first_file(options.inputs[0]);
  const ImageFile second_file(options.inputs[1]);
  const Size size = first_file.size();
  if (second_file.size() != size) {
    throw UsageError(fmt::format("the images differ in size: {} is {}x{}, and {} is {}x{}",
                                 options.inputs[0].string(), size.width, size.height,
                                 options.inputs[1].string(), second_file.size().width,
                                 second_file.size().height));
  }
  const auto report_path = plan_outputs(options, get_relative_name(options.inputs[0])).report;
  if (report_path) {
    PathConflictChecker checker;
    checker.add_inputs(options);
    checker.add_output(*report_path);
    check_writable(*report_path);
  }

  auto second_image = std::async(std::launch::async, [&] { return second_file.load(size).image; });
  const Image image = first_file.load(size).image;
  const std::uint64_t fitness = composited_error(image, second_image.get(), device);
  if (report_path) write_file(*report_path, format_score_json(fitness, size, device));
  if (options.report != "-") {
    write_file("-", fmt::format("fitness {}\nrmse {:.4f}\n", fitness, rmse(fitness, size)));
  }
  return 0;
}

}  // namespace likeness
