// cgroup.hpp: the memory limit and CPU quota of this process's control groups.
#pragma once
#include <filesystem>
#include <limits>

namespace likeness {

struct CgroupLimits {
  double memory_bytes = std::numeric_limits<double>::infinity();
  double cpu_count = std::numeric_limits<double>::infinity();  ///< Quota divided by period.

  bool operator==(const CgroupLimits&) const = default;
};

/// The minimum over the process's cgroups, v1 and v2, and all their visible ancestors. `root` is
/// the directory that contains proc/self and the cgroup mounts.
[[nodiscard]] CgroupLimits read_cgroup_limits(const std::filesystem::path& root);

/// This process's limits, read once.
[[nodiscard]] const CgroupLimits& get_cgroup_limits();

/// The number of CPUs in the affinity mask, capped at the CPU quota rounded up.
[[nodiscard]] int get_default_thread_count(const CgroupLimits& cgroup = get_cgroup_limits());

}  // namespace likeness
