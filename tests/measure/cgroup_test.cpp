#include "engine/measure/cgroup.hpp"

#include <algorithm>
#include <string>

#include "likeness/device.hpp"
#include "support/catch.hpp"
#include "support/temporary_directory.hpp"

namespace likeness::test {

TEST_CASE("cgroup v2 limits are the minimum over the process's cgroup and its ancestors") {
  const TemporaryDirectory root;
  root.write("proc/self/cgroup", "0::/system.slice/job:7.scope/task\n");
  root.write("proc/self/mountinfo",
             "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
             "30 22 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw,nsdelegate\n");
  const std::string slice = "sys/fs/cgroup/system.slice/";
  root.write(slice + "memory.max", "3000\n");
  root.write(slice + "cpu.max", "150000 100000\n");
  root.write(slice + "job:7.scope/memory.max", "2000\n");
  root.write(slice + "job:7.scope/cpu.max", "400000 100000\n");
  root.write(slice + "job:7.scope/task/memory.max", "max\n");
  root.write(slice + "job:7.scope/task/cpu.max", "max 100000\n");
  root.write(slice + "other.scope/memory.max", "1\n");
  CHECK(read_cgroup_limits(root.path()) == CgroupLimits{2000, 1.5});
}

TEST_CASE("cgroup v1 limits come from each controller's own hierarchy") {
  const TemporaryDirectory root;
  root.write("proc/self/cgroup", "5:cpuset:/x\n4:cpu,cpuacct:/docker/a/b\n3:memory:/slurm/job_1\n");
  root.write("proc/self/mountinfo",
             "31 22 0:27 / /cgroup/memory rw - cgroup cgroup rw,memory\n"
             "32 22 0:28 /docker/a /cgroup/cpu,cpuacct rw - cgroup cgroup rw,cpu,cpuacct\n");
  root.write("cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
  root.write("cgroup/memory/slurm/job_1/memory.limit_in_bytes", "5000\n");
  root.write("cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
  root.write("cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  root.write("cgroup/cpu,cpuacct/b/cpu.cfs_quota_us", "25000\n");
  root.write("cgroup/cpu,cpuacct/b/cpu.cfs_period_us", "50000\n");
  CHECK(read_cgroup_limits(root.path()) == CgroupLimits{5000, 0.5});
}

TEST_CASE("a system without cgroups has no limits") {
  CHECK(read_cgroup_limits(TemporaryDirectory().path()) == CgroupLimits{});
}

TEST_CASE("the default thread count is the CPU quota rounded up, within the affinity mask") {
  const int core_count = get_default_thread_count({});
  CHECK(get_default_thread_count({.cpu_count = 0.2}) == 1);
  CHECK(get_default_thread_count({.cpu_count = 1.5}) == std::min(core_count, 2));
  CHECK(get_default_thread_count({.cpu_count = 1e6}) == core_count);
  CHECK(static_cast<double>(describe({Device::Kind::cpu}).memory_bytes) <=
        get_cgroup_limits().memory_bytes);
}

}  // namespace likeness::test
