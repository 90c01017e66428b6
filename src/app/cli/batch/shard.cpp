#include "app/cli/batch/shard.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <optional>
#include <thread>

#include "app/job/interruption.hpp"
#include "likeness/error.hpp"

namespace likeness {
namespace {

struct LauncherVariables {
  const char* rank;
  const char* count;
  const char* local_rank;
};

constexpr LauncherVariables open_mpi{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE",
                                     "OMPI_COMM_WORLD_LOCAL_RANK"};
// SLURM_NTASKS would be wrong: a batch script that never calls srun has it too, and would process
// only one shard.
constexpr LauncherVariables slurm{"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_LOCALID"};
// MPICH's mpiexec, which Intel MPI and MVAPICH also use.
constexpr LauncherVariables mpich{"PMI_RANK", "PMI_SIZE", "MPI_LOCALRANKID"};
// MPI launchers come first: inside a Slurm job, they start their per-node daemons with srun.
constexpr std::array launchers{open_mpi, mpich, slurm};

std::optional<int> read_environment_integer(const char* variable) {
  const char* text = std::getenv(variable);
  if (text == nullptr) return std::nullopt;
  const char* end = text + std::strlen(text);
  int number = -1;
  if (std::from_chars(text, end, number).ptr != end || number < 0) return std::nullopt;
  return number;
}

std::optional<Shard> find_launcher_shard() {
  for (const LauncherVariables& launcher : launchers) {
    const auto rank = read_environment_integer(launcher.rank);
    const auto count = read_environment_integer(launcher.count);
    if (rank && count && *rank < *count) return Shard{.index = *rank, .count = *count};
  }
  return std::nullopt;
}

std::optional<Shard> find_job_array_shard() {
  const auto task_id = read_environment_integer("SLURM_ARRAY_TASK_ID");
  if (!task_id) return std::nullopt;
  const int count = read_environment_integer("SLURM_ARRAY_TASK_COUNT").value_or(0);
  const int step = std::max(1, read_environment_integer("SLURM_ARRAY_TASK_STEP").value_or(1));
  const int min_id = read_environment_integer("SLURM_ARRAY_TASK_MIN").value_or(0);
  const std::int64_t max_id = min_id + std::int64_t{step} * (count - 1);
  const auto stated_max_id = read_environment_integer("SLURM_ARRAY_TASK_MAX");
  if (*task_id < min_id || *task_id > max_id || (*task_id - min_id) % step != 0 ||
      (stated_max_id && *stated_max_id != max_id)) {
    throw UsageError(
        "--shard auto needs a Slurm array with evenly spaced task IDs, such as --array=0-7, and "
        "SLURM_ARRAY_TASK_COUNT; otherwise use --shard I/N");
  }
  return Shard{.index = (*task_id - min_id) / step, .count = count};
}

}  // namespace

Shard resolve_shard(Shard shard) {
  if (!shard.automatic) return shard;
  const std::optional<Shard> array_shard = find_job_array_shard();
  const std::optional<Shard> launcher_shard = find_launcher_shard();
  if (!array_shard && !launcher_shard) {
    throw UsageError(
        "--shard auto needs mpirun, mpiexec, srun or a Slurm array; otherwise use --shard I/N");
  }
  // Each task of an array may launch several ranks.
  const Shard task = array_shard.value_or(Shard{});
  const Shard rank = launcher_shard.value_or(Shard{});
  return {.index = task.index * rank.count + rank.index, .count = task.count * rank.count};
}

int get_local_rank() {
  for (const LauncherVariables& launcher : launchers) {
    if (const auto rank = read_environment_integer(launcher.local_rank)) return *rank;
  }
  return 0;
}

// The lock is on Open MPI's job directory. The kernel releases it if the process dies.
ShardExitBarrier::ShardExitBarrier() {
  const char* directory = std::getenv("PMIX_SERVER_TMPDIR");
  if (directory == nullptr || !read_environment_integer(open_mpi.rank)) return;
  job_directory_.reset(open(directory, O_RDONLY | O_CLOEXEC));
  flock(job_directory_.get(), LOCK_SH);
}

void ShardExitBarrier::wait_for_other_shards() const {
  if (flock(job_directory_.get(), LOCK_UN) != 0) return;
  // The first sleep also lets a shard that starts late acquire its lock.
  do {
    std::this_thread::sleep_for(std::chrono::seconds(1));
  } while (!get_interruption_token().stop_requested() &&
           flock(job_directory_.get(), LOCK_EX | LOCK_NB) != 0);
}

}  // namespace likeness
