#include "engine/measure/cgroup.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <sstream>
#include <string>

#include "engine/core/parallel.hpp"

namespace likeness {
namespace {

namespace fs = std::filesystem;

/// A file that is missing, or holds "max" or -1, sets no limit.
void apply_directory_limits(CgroupLimits& cgroup, const fs::path& directory) {
  for (const char* name : {"memory.max", "memory.limit_in_bytes"}) {
    if (double bytes = 0; std::ifstream(directory / name) >> bytes) {
      cgroup.memory_bytes = std::min(cgroup.memory_bytes, bytes);
    }
  }
  double quota = 0;
  double period = 0;
  if (!(std::ifstream(directory / "cpu.max") >> quota >> period)) {
    std::ifstream(directory / "cpu.cfs_quota_us") >> quota;
    std::ifstream(directory / "cpu.cfs_period_us") >> period;
  }
  if (quota > 0 && period > 0) cgroup.cpu_count = std::min(cgroup.cpu_count, quota / period);
}

/// The process's cgroup in the hierarchy that is mounted with `mount_options`, or empty. Each line
/// of /proc/self/cgroup is ID:CONTROLLERS:PATH, and v2 lists no controllers.
fs::path find_cgroup_path(const fs::path& root, bool is_v2, const std::string& mount_options) {
  const std::string delimited_options = ',' + mount_options + ',';
  std::ifstream file(root / "proc/self/cgroup");
  for (std::string id, controllers, path; std::getline(file, id, ':') &&
                                          std::getline(file, controllers, ':') &&
                                          std::getline(file, path);) {
    if (is_v2 ? controllers.empty() : delimited_options.contains(',' + controllers + ',')) {
      return path;
    }
  }
  return {};
}

}  // namespace

CgroupLimits read_cgroup_limits(const fs::path& root) {
  CgroupLimits cgroup;
  std::ifstream mounts(root / "proc/self/mountinfo");
  // ID PARENT DEVICE ROOT MOUNT_POINT ... - TYPE SOURCE OPTIONS
  for (std::string line; std::getline(mounts, line);) {
    const std::size_t separator = line.find(" - cgroup");
    if (separator == std::string::npos) continue;
    std::string unused, mount_root, mount_point, type, options;
    std::istringstream(line) >> unused >> unused >> unused >> mount_root >> mount_point;
    std::istringstream(line.substr(separator)) >> unused >> type >> unused >> options;

    fs::path directory = root / fs::path(mount_point).relative_path();
    apply_directory_limits(cgroup, directory);
    // In a container, the mount's root is already part of the way down the hierarchy.
    const fs::path path = find_cgroup_path(root, type == "cgroup2", options);
    for (const fs::path& component : path.lexically_relative(mount_root)) {
      if (component == ".." || component == ".") break;
      apply_directory_limits(cgroup, directory /= component);
    }
  }
  return cgroup;
}

const CgroupLimits& get_cgroup_limits() {
  static const CgroupLimits cgroup = read_cgroup_limits("/");
  return cgroup;
}

int get_default_thread_count(const CgroupLimits& cgroup) {
  return static_cast<int>(
      std::min<double>(get_hardware_thread_count(), std::ceil(cgroup.cpu_count)));
}

}  // namespace likeness
