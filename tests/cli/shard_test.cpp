#include <string>

#include "cli/workspace.hpp"
#include "support/catch.hpp"

namespace likeness::test {
namespace {

/// Runs `--shard auto` on 0.ppm to 5.ppm with the environment `variables`, each NAME=VALUE.
ProcessResult run_shard(const Workspace& workspace, const std::string& variables) {
  for (int i = 0; i < 6; ++i) workspace.add_image("in/" + std::to_string(i) + ".ppm");
  ProcessOptions options;
  for (const std::string& variable : split_arguments(variables)) {
    const std::size_t equals_offset = variable.find('=');
    options.environment[variable.substr(0, equals_offset)] = variable.substr(equals_offset + 1);
  }
  return workspace.run("in -n 1 --effort draft -j 1 -o out/{name}.svg --shard auto", {}, options);
}

}  // namespace

TEST_CASE("--shard auto selects one shard under MPICH and in a Slurm array") {
  const auto* variables = GENERATE(
      "PMI_RANK=1 PMI_SIZE=4", "PMI_RANK=1 PMI_SIZE=4 SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=1",
      "SLURM_ARRAY_TASK_ID=12 SLURM_ARRAY_TASK_MIN=10 SLURM_ARRAY_TASK_MAX=16 "
      "SLURM_ARRAY_TASK_STEP=2 SLURM_ARRAY_TASK_COUNT=4 SLURM_PROCID=0",
      "SLURM_ARRAY_TASK_ID=1 SLURM_ARRAY_TASK_MIN=1 SLURM_ARRAY_TASK_MAX=2 "
      "SLURM_ARRAY_TASK_COUNT=2 SLURM_PROCID=1 SLURM_STEP_NUM_TASKS=2");
  CAPTURE(variables);
  const Workspace workspace;
  REQUIRE(run_shard(workspace, variables).status == 0);
  CHECK(workspace.list_files("out") == StringSet{"1.svg", "5.svg"});
}

TEST_CASE("--shard auto rejects a Slurm array with gaps") {
  const ProcessResult result = run_shard(Workspace(),
                                         "SLURM_ARRAY_TASK_ID=1 SLURM_ARRAY_TASK_MIN=1 "
                                         "SLURM_ARRAY_TASK_MAX=7 SLURM_ARRAY_TASK_COUNT=3");
  CHECK(result.status == 2);
  CHECK_THAT(result.err, ContainsSubstring("evenly spaced"));
}

}  // namespace likeness::test
