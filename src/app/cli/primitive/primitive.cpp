#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <filesystem>
#include <ranges>

#include "app/cli/commands.hpp"
#include "app/cli/evolve.hpp"
#include "app/cli/primitive/primitive_flags.hpp"
#include "app/cli/primitive/step_log.hpp"
#include "app/io/output_file.hpp"
#include "app/job/interruption.hpp"
#include "app/job/log.hpp"
#include "app/job/path_conflict_checker.hpp"
#include "formats/settings/setting.hpp"
#include "likeness/error.hpp"

namespace likeness {
namespace {

// primitive's GIF shows two frames per second, and holds the last for two more seconds.
constexpr double gif_frame_rate = 2;
constexpr double gif_hold_seconds = 2;
constexpr int max_gif_frames = 60;

void check_required_flags(const PrimitiveFlags& flags) {
  const auto require = [](bool condition, std::string_view message) {
    if (!condition) throw Error(fmt::format("{}\n{}", message, primitive_usage));
  };
  require(!flags.input.empty(), "input argument required");
  require(!flags.outputs.empty(), "output argument required");
  require(!flags.stages.empty(), "number argument required");
  for (const PrimitiveStage& stage : flags.stages) {
    require(stage.step_count > 0, "number argument must be > 0");
  }
}

std::int64_t get_shapes_per_step(const PrimitiveStage& stage) {
  return std::int64_t{1} + std::max(stage.repeat_count, 0);
}

int check_flag_range(std::string_view flag, std::int64_t value, int min, int max) {
  if (value >= min && value <= max) return static_cast<int>(value);
  throw UsageError(fmt::format("{} must be from {} to {}, not {}", flag, min, max, value));
}

Stage make_stage(const PrimitiveStage& flags) {
  using enum ShapeKind;
  // Modes 1 to 8. Any other mode selects all filled kinds.
  constexpr std::array mode_kinds{triangle,          rectangle, ellipse,         circle,
                                  rotated_rectangle, curve,     rotated_ellipse, polygon};
  Stage stage;
  stage.shapes = check_flag_range("the shape count, -n x (1 + -rep),",
                                  flags.step_count * get_shapes_per_step(flags), 1, limits::shapes);
  stage.kinds = shape_kinds() | std::views::filter(is_filled) | std::ranges::to<std::vector>();
  if (flags.mode >= 1 && flags.mode <= std::ssize(mode_kinds))
    stage.kinds = {mode_kinds[flags.mode - 1]};
  if (const int alpha = check_flag_range("-a", flags.alpha, 0, 255)) stage.alpha = {alpha, alpha};
  return stage;
}

// The cumulative shape count after each step.
std::vector<std::size_t> compute_shape_counts(const PrimitiveFlags& flags) {
  std::vector<std::size_t> counts;
  std::size_t shape_count = 0;
  for (const PrimitiveStage& stage : flags.stages) {
    for (int step = 0; step < stage.step_count; ++step)
      counts.push_back(shape_count += get_shapes_per_step(stage));
  }
  return counts;
}

Options make_options(const PrimitiveFlags& flags) {
  Options options;
  options.inputs = {flags.input};
  options.quiet = !flags.verbose;
  options.settings.stages.resize(flags.stages.size());
  std::ranges::transform(flags.stages, options.settings.stages.begin(), make_stage);
  options.given = {"shapes", "shape", "alpha", "output-size"};
  const bool is_downscaled = flags.input_size > 0 && flags.input_size < limits::working_size;
  options.size = is_downscaled ? flags.input_size : limits::working_size;
  options.exports.output_size = check_flag_range("-s", flags.output_size, 1, limits::output_size);
  options.settings.threads =
      check_flag_range("-j", std::max(flags.thread_count, 0), 0, limits::threads);
  if (!flags.background.empty()) apply_setting(options, "background", flags.background);
  options.exports.layout = SvgLayout::primitive;
  validate(options.settings);
  return options;
}

struct Frame {
  Output output;
  std::size_t shape_count = 0;
};

// Adds the last step of each output to `options`, and returns the frames of the earlier steps.
std::vector<Frame> plan_frames(const PrimitiveFlags& flags, Options& options) {
  const std::vector<std::size_t> shape_counts = compute_shape_counts(flags);
  const int step_count = static_cast<int>(shape_counts.size());
  options.exports.frame_rate = gif_frame_rate;
  options.exports.seconds =
      std::min(step_count, max_gif_frames) / gif_frame_rate + gif_hold_seconds;

  std::vector<Frame> frames;
  PathConflictChecker checker;
  checker.add_inputs(options);
  for (const std::string& path : flags.outputs) {
    if (path == "-") options.format = Format::svg;
    const Output output = path == "-" ? Output{path, Format::svg} : resolve_output(path);
    options.outputs.push_back(output.is_frame_sequence ? get_frame_output(output, step_count).path
                                                       : output.path);
    if (!output.is_frame_sequence || output.format == Format::gif) continue;
    if (flags.frame_interval < 1) throw UsageError("-nth must be at least 1");
    check_no_trailing_frames(output, step_count);
    for (int step = flags.frame_interval; step < step_count; step += flags.frame_interval) {
      frames.push_back({get_frame_output(output, step), shape_counts[step - 1]});
      checker.add_output(frames.back().output.path);
    }
  }
  return frames;
}

}  // namespace

int run_primitive_command(std::span<const std::string> arguments) {
  const PrimitiveFlags flags = parse_primitive_flags(arguments);
  if (flags.help) {
    write_file("-", primitive_usage);
    return 0;
  }
  check_required_flags(flags);
  Options options = make_options(flags);
  const std::vector<Frame> frames = plan_frames(flags, options);

  if (!flags.first_ignored_argument.empty()) {
    Log(false).warn(fmt::format("'{}' is not a flag, so it and all later arguments are ignored",
                                flags.first_ignored_argument));
  }

  StepLog log(flags, compute_shape_counts(flags));
  log.print_line("reading " + flags.input);
  const Genome genome = evolve_and_save(
      options, {.may_replace_input = true,
                .on_generation = [&](const Progress& progress) { log.print_progress(progress); }});
  const bool was_interrupted = get_interruption_token().stop_requested();
  if (!was_interrupted) {
    log.print_remaining_steps();
    for (const auto& path : options.outputs) log.print_line("writing " + path.string());
  }
  for (const Frame& frame : frames) {
    if (was_interrupted && std::filesystem::exists(frame.output.path)) continue;
    log.print_line("writing " + frame.output.path.string());
    Genome prefix_genome = genome;
    prefix_genome.shapes.resize(std::min(frame.shape_count, genome.shapes.size()));
    write_export(prefix_genome, frame.output, options.exports);
  }
  return 0;
}

}  // namespace likeness
