// shard.hpp: this process's rank among those that an MPI launcher or Slurm started.
#pragma once
#include "app/io/descriptor.hpp"
#include "formats/settings/options.hpp"

namespace likeness {

/// `shard` with its index and count resolved. Throws UsageError if it is automatic and no launcher
/// started this process.
[[nodiscard]] Shard resolve_shard(Shard shard);

/// The rank among the launcher's processes on this node, or 0.
[[nodiscard]] int get_local_rank();

/// mpirun kills all ranks once one exits with a failure, so one bad image would abort every shard.
/// Each shard holds a barrier while it runs. Without Open MPI it does nothing.
class ShardExitBarrier {
 public:
  ShardExitBarrier();

  /// Releases this shard's lock, and waits until all shards on this node have released theirs.
  void wait_for_other_shards() const;

 private:
  Descriptor job_directory_;
};

}  // namespace likeness
