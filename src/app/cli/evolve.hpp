// evolve.hpp: runs one job in the terminal.
#pragma once
#include <memory>

#include "app/job/job.hpp"

namespace likeness {

/// Constructs the job on another thread, because decoding and reading a pipe can't be cancelled.
/// Returns null if it is still loading shortly after a signal. That thread is then abandoned, so
/// call `reraise_interruption` before destroying anything that `policy` refers to.
[[nodiscard]] std::unique_ptr<Job> load_job(Options options, JobPolicy policy);

/// Shows progress, stops on a signal, writes the outputs and returns the best genome.
Genome evolve_and_save(const Options& options, JobPolicy policy = {});

}  // namespace likeness
