#include "app/window/run/config_io.hpp"

#include <fmt/core.h>
#include <strings.h>

#include <vector>

#include "app/io/output_file.hpp"
#include "app/job/filename_lock.hpp"
#include "app/job/job.hpp"
#include "app/job/output_plan.hpp"
#include "app/media/decoding/image_file.hpp"
#include "app/settings/files.hpp"
#include "likeness/error.hpp"

namespace likeness::window {
namespace {

namespace fs = std::filesystem;

/// Inherits only the device, the thread count, `quiet` and the outputs from `current`.
Options load_config(const Options& current, const fs::path& file) {
  Options options;
  options.settings.device = current.settings.device;
  options.settings.threads = current.settings.threads;
  options.quiet = current.quiet;
  options = apply_config(std::move(options), file);
  options.watch = true;
  if (options.outputs.empty()) {
    options.outputs = current.outputs;
    options.format = current.format;
  }
  return options;
}

}  // namespace

void require_single_input(const Options& options) {
  if (options.inputs.size() <= 1) return;
  throw UsageError(fmt::format("--watch takes one input image; got {}", options.inputs.size()));
}

Options apply_dropped_files(const Options& current, std::span<const fs::path> files) {
  std::vector<fs::path> configs;
  std::vector<fs::path> images;
  for (const fs::path& file : files) {
    (strcasecmp(file.extension().c_str(), ".toml") == 0 ? configs : images).push_back(file);
  }
  if (configs.size() > 1 || images.size() > 1) {
    throw UsageError(fmt::format("drop at most one image and one config; got {} and {}",
                                 images.size(), configs.size()));
  }
  Options options = configs.empty() ? current : load_config(current, configs.front());
  if (options.inputs.empty()) {
    options.inputs = images.empty() ? current.inputs : images;
  } else if (!images.empty()) {
    options = retarget_options(std::move(options), images.front());
  }
  require_single_input(options);
  return options;
}

fs::path save_config(Options options, const WeightMap* painted_focus) {
  const fs::path input_name =
      options.inputs.empty() ? "likeness" : get_relative_name(options.inputs.front()).filename();
  const fs::path directory = options.outputs.empty()
                                 ? "output"
                                 : plan_outputs(options, input_name).output_stem.parent_path();
  const std::string stem = (directory / input_name).string() + "-settings";
  const auto make_paths = [&stem](const std::string& suffix) {
    return std::vector<fs::path>{stem + suffix + ".toml", stem + suffix + "-focus.pgm"};
  };
  const FilenameLock lock(make_paths);
  const std::vector<fs::path> paths = make_paths(lock.get_suffix());
  if (painted_focus) {
    options.focus = {};
    for (const char* name : {"focus", "focus-kernel"}) options.given.erase(name);
    if (!painted_focus->weights.empty()) {
      write_pgm(*painted_focus, paths.back());
      options.focus.regions = {paths.back()};
    }
  }
  options.outputs.clear();
  options.format.reset();
  options.report.reset();
  options.log.reset();
  options.save_focus.reset();
  options.from.reset();
  options.watch = false;
  for (const char* name : {"output", "format", "report", "log", "save-focus", "from", "watch"}) {
    options.given.erase(name);
  }
  write_file(paths.front(), format_config(options, paths.front().parent_path()));
  return paths.front();
}

}  // namespace likeness::window
