// result_writer.hpp: writes a job's checkpoints, outputs and report without losing earlier work.
#pragma once
#include <filesystem>
#include <stop_token>
#include <string>
#include <utility>
#include <vector>

#include "app/job/checkpoint.hpp"
#include "app/job/destination.hpp"
#include "app/job/output_writer.hpp"

namespace likeness {

/// The state of a run, as needed to write its outputs.
struct RunResult {
  const Genome& genome;
  Options options;
  const Image& target;
  const Recording& recording;
};

/// Records failures rather than throwing them: see `OutputWriter::throw_if_failed`.
class ResultWriter {
 public:
  /// `destination` and `output_writer` must outlive it.
  ResultWriter(const Destination& destination, OutputWriter& output_writer, const JobPolicy& policy,
               Log log);

  /// See `Checkpoint::offer`.
  void submit_checkpoint(Checkpoint::Serializer serialize) {
    checkpoint_.submit(std::move(serialize));
  }

  /// Writes `outputs` after a normal end. A signal cancels slow exports.
  void write_final(const RunResult& result, const std::vector<Output>& outputs);
  /// Writes `outputs` after a signal or a failure, beside those that exist.
  void write_partial(const RunResult& result, const std::vector<Output>& outputs);
  /// Writes only the genome, for `--skip-existing` to resume. Keeps an earlier run's better one.
  void write_unfinished(const RunResult& result);
  /// Writes a report or a log. If `is_partial`, an existing file stays.
  void write_statistics(const std::filesystem::path& path, const std::string& text,
                        bool is_partial);

  /// Call before the last write: a checkpoint that is also an output must not overwrite it.
  void release_output_checkpoint();
  /// Call after the last write. Removes this run's checkpoint if the result was saved and, with
  /// `is_complete`, an earlier run's checkpoint that the result supersedes.
  void remove_checkpoints(const RunResult& result, bool is_complete);

 private:
  void write(const RunResult& result, const std::vector<Output>& outputs,
             const std::stop_token& stop_token);
  void write_fallback_genome(const RunResult& result);
  [[nodiscard]] bool is_output(const std::filesystem::path& path) const;

  const Destination& destination_;
  OutputWriter& output_writer_;
  bool is_batch_job_;
  Log log_;
  bool is_genome_saved_ = false;
  Checkpoint checkpoint_;
};

}  // namespace likeness
