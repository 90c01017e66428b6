#include "app/job/resumption.hpp"

#include <fmt/core.h>

#include <string>
#include <utility>

#include "app/job/path_conflict_checker.hpp"
#include "app/settings/files.hpp"
#include "likeness/error.hpp"
#include "likeness/fitness.hpp"
#include "likeness/render.hpp"

namespace likeness {

namespace fs = std::filesystem;

std::optional<Genome> read_unfinished(const Options& options, const OutputPlan& plan,
                                      const Log& log) {
  const fs::path checkpoint = plan.get_unfinished_path();
  const fs::path& input = options.inputs.front();
  std::error_code ignored;
  if (!fs::exists(checkpoint, ignored) || is_newer_than(input, checkpoint)) return std::nullopt;
  try {
    Genome genome = read_genome_file(checkpoint).genome;
    if (!genome.shapes.empty()) return genome;
  } catch (const Error& error) {
    log.warn(fmt::format("restarting {}, whose checkpoint is unreadable: {}", input.string(),
                         error.what()));
  }
  return std::nullopt;
}

Options resume_unfinished(Options options, const OutputPlan& plan, const Log& log) {
  if (auto genome = read_unfinished(options, plan, log)) options.start = std::move(genome);
  return options;
}

bool is_resumed_file(const Output& output, const Options& options) {
  return options.from && !output.is_frame_sequence && is_genome_format(output.format) &&
         get_file_identity(output.path) == get_file_identity(*options.from);
}

bool is_checkpoint_file(const fs::path& path, const OutputPlan& plan) {
  // A second checkpoint for the same outputs has a suffix such as "-2".
  std::string stem = path.stem();
  if (const auto end = stem.find_last_not_of("0123456789");
      end != std::string::npos && stem[end] == '-') {
    stem.resize(end);
  }
  const std::string identity =
      get_file_identity(path.parent_path() / (stem + path.extension().string()));
  return identity == get_file_identity(plan.get_checkpoint_path()) ||
         identity == get_file_identity(plan.get_unfinished_path());
}

bool is_no_worse(const Genome& result, const Genome& start, const Image& target) {
  const auto compute_error = [&](const Genome& genome) {
    return composited_error(render(genome, target.size), target, {Device::Kind::cpu});
  };
  return result.canvas.area() >= start.canvas.area() &&
         compute_error(result) <= compute_error(start);
}

}  // namespace likeness
