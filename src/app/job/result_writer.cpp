#include "app/job/result_writer.hpp"

#include <algorithm>
#include <chrono>
#include <optional>
#include <span>

#include "app/io/output_file.hpp"
#include "app/job/interruption.hpp"
#include "app/job/partial_outputs.hpp"
#include "app/job/path_conflict_checker.hpp"
#include "app/job/resumption.hpp"
#include "app/settings/files.hpp"

namespace likeness {

namespace fs = std::filesystem;

namespace {

bool supersedes_start(const RunResult& result) {
  const std::optional<Genome>& start = result.options.start;
  return start && is_no_worse(result.genome, *start, result.target);
}

// Dates `output` before the input, so that `--skip-existing` and make rebuild it. Unlike a marker
// file, this cannot outlive the output. FAT has a timestamp resolution of 2 s.
void mark_out_of_date(const Output& output, const Options& options) {
  std::error_code error;
  const auto input_time = fs::last_write_time(options.inputs.front(), error);
  if (error || is_stream(output.path)) return;
  fs::last_write_time(list_output_files(output, options.exports).front(),
                      input_time - std::chrono::seconds(2), error);
}

}  // namespace

ResultWriter::ResultWriter(const Destination& destination, OutputWriter& output_writer,
                           const JobPolicy& policy, Log log)
    : destination_(destination),
      output_writer_(output_writer),
      is_batch_job_(policy.is_batch_job),
      log_(std::move(log)),
      checkpoint_(destination.get_checkpoint_location(), policy.checkpoint_interval, log_) {}

void ResultWriter::write_final(const RunResult& result, const std::vector<Output>& outputs) {
  write(result, outputs, get_interruption_token());
}

void ResultWriter::write_partial(const RunResult& result, const std::vector<Output>& outputs) {
  const Checkpoint::Location& checkpoint = destination_.get_checkpoint_location();
  const auto is_replaceable = [&](const Output& output) {
    return (checkpoint.can_overwrite && output.path == checkpoint.path) ||
           (is_resumed_file(output, result.options) && supersedes_start(result));
  };
  std::optional<PartialOutputs> partial;
  output_writer_.try_invoke(
      [&] { partial.emplace(outputs, result.options.exports, is_replaceable); });
  if (!partial) return write_fallback_genome(result);

  // The signal that ended the run requests these exports. A second one kills the process, so the
  // genome goes to disk first.
  const bool is_interrupted = get_interruption_token().stop_requested();
  if (is_interrupted && !std::ranges::contains(outputs, Format::genome, &Output::format)) {
    checkpoint_.flush(format_genome(result.genome, result.options));
  }
  write(result, partial->get_outputs(),
        is_interrupted ? std::stop_token() : get_interruption_token());
  partial->finalize(log_);
  for (const Output& output : partial->get_outputs()) {
    if (std::ranges::contains(outputs, output) &&
        std::ranges::contains(output_writer_.get_written_paths(), output.path)) {
      mark_out_of_date(output, result.options);
    }
  }
}

void ResultWriter::write(const RunResult& result, const std::vector<Output>& outputs,
                         const std::stop_token& stop_token) {
  const std::size_t previous_count = output_writer_.get_written_paths().size();
  is_genome_saved_ = output_writer_.write(result.genome, outputs, result.options, &result.recording,
                                          &result.target, stop_token);
  const auto written_paths = std::span(output_writer_.get_written_paths()).subspan(previous_count);
  if (!written_paths.empty()) log_.note("saved " + join_paths(written_paths));
  // A batch's caller follows a cancelled export with `write_unfinished`.
  if (!is_genome_saved_ && !(is_batch_job_ && output_writer_.is_cancelled()))
    write_fallback_genome(result);
}

void ResultWriter::write_unfinished(const RunResult& result) {
  const std::optional<fs::path> checkpoint = checkpoint_.stop();
  const fs::path path = destination_.get_plan().get_unfinished_path();
  const auto previous = destination_.get_checkpoint_location().can_overwrite
                            ? std::nullopt
                            : read_unfinished(result.options, destination_.get_plan(), log_);
  bool keeps_previous = false;
  const auto write_genome = [&] {
    keeps_previous = previous && !is_no_worse(result.genome, *previous, result.target);
    if (keeps_previous) return;
    write_file(path, format_genome(result.genome, result.options),
               destination_.get_checkpoint_location().permissions_source);
  };
  if (!output_writer_.try_invoke(write_genome)) return write_fallback_genome(result);
  if (std::error_code ignored; checkpoint && *checkpoint != path) fs::remove(*checkpoint, ignored);
  log_.warn(result.options.inputs.front().string() + " is unfinished; " +
            (keeps_previous ? "the better genome of an earlier run" : "its genome") + " is in " +
            path.string());
}

void ResultWriter::write_statistics(const fs::path& path, const std::string& text,
                                    bool is_partial) {
  output_writer_.try_invoke([&] {
    const PartialOutputs partial({{path}}, {}, [&](const Output&) { return !is_partial; });
    write_file(partial.get_outputs().front().path, text, path);
    partial.finalize(log_);
  });
}

void ResultWriter::write_fallback_genome(const RunResult& result) {
  const auto fallback_path =
      write_to_fallback_directory(destination_.get_plan().output_stem.string() + ".rescued.json",
                                  format_genome(result.genome, result.options),
                                  destination_.get_checkpoint_location().permissions_source);
  is_genome_saved_ = fallback_path.has_value();
  output_writer_.add_error(fallback_path ? "the genome is kept in " + fallback_path->string() +
                                               "; `likeness render` makes any output from it"
                                         : "the genome could not be written to any directory");
}

void ResultWriter::release_output_checkpoint() {
  if (is_output(destination_.get_checkpoint_location().path)) checkpoint_.stop();
}

void ResultWriter::remove_checkpoints(const RunResult& result, bool is_complete) {
  const std::optional<fs::path> checkpoint = checkpoint_.stop();
  if (!is_genome_saved_) {
    if (checkpoint) output_writer_.add_error("the last checkpoint is in " + checkpoint->string());
    return;
  }
  const OutputPlan& plan = destination_.get_plan();
  const Options& options = result.options;
  std::vector<fs::path> obsolete_paths;
  if (checkpoint) obsolete_paths.push_back(*checkpoint);
  if (is_batch_job_) obsolete_paths.push_back(plan.get_unfinished_path());
  // With a focus, a resumed run with unchanged settings may still raise the unweighted error.
  if (is_complete && options.from && options.start && is_checkpoint_file(*options.from, plan) &&
      (result.genome.shapes.size() >= options.start->shapes.size() || supersedes_start(result))) {
    obsolete_paths.push_back(*options.from);
  }
  std::error_code ignored;
  std::erase_if(obsolete_paths, [&](const fs::path& path) {
    return !fs::exists(path, ignored) || is_output(path);
  });
  if (obsolete_paths.empty()) return;
  // Otherwise a power loss could persist the removal but not the outputs.
  for (const fs::path& path : output_writer_.get_written_paths()) {
    if (!is_stream(path)) sync_path(path);
  }
  for (const fs::path& path : obsolete_paths) fs::remove(path, ignored);
}

bool ResultWriter::is_output(const fs::path& path) const {
  return std::ranges::any_of(destination_.get_plan().list_outputs(), [&](const Output& output) {
    return get_file_identity(output.path) == get_file_identity(path);
  });
}

}  // namespace likeness
