// resumption.hpp: which genome a run resumes, and whether its result supersedes that file.
#pragma once
#include <filesystem>
#include <optional>

#include "app/job/log.hpp"
#include "app/job/output_plan.hpp"
#include "formats/settings/options.hpp"
#include "likeness/genome.hpp"

namespace likeness {

/// The genome in `plan.get_unfinished_path()`, unless that file is unreadable, empty or older than
/// the input.
[[nodiscard]] std::optional<Genome> read_unfinished(const Options& options, const OutputPlan& plan,
                                                    const Log& log);

/// `options`, with `start` set from `read_unfinished`.
[[nodiscard]] Options resume_unfinished(Options options, const OutputPlan& plan, const Log& log);

/// Whether `output` is the `--from` file, in a format that `--from` reads.
[[nodiscard]] bool is_resumed_file(const Output& output, const Options& options);

/// Whether `path` is a checkpoint that an earlier run with the outputs of `plan` left.
[[nodiscard]] bool is_checkpoint_file(const std::filesystem::path& path, const OutputPlan& plan);

/// Whether `result` has at most the error of `start` against `target`. False if its canvas is
/// smaller, because `target` then lacks detail that `start` was fitted to.
[[nodiscard]] bool is_no_worse(const Genome& result, const Genome& start, const Image& target);

}  // namespace likeness
