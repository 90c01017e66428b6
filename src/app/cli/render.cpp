#include <algorithm>

#include "app/cli/commands.hpp"
#include "app/job/interruption.hpp"
#include "app/job/log.hpp"
#include "app/job/output_plan.hpp"
#include "app/job/output_writer.hpp"
#include "app/job/path_conflict_checker.hpp"
#include "app/settings/files.hpp"
#include "likeness/error.hpp"

namespace likeness {

int run_render_command(const Options& options) {
  if (options.exports.animate == Animation::evolution) {
    throw UsageError(
        "--animate evolution needs the run history, which a genome file does not store; use "
        "--animate shapes");
  }
  GenomeFile file = read_genome_file(options.inputs.front());
  for (const std::string& warning : file.warnings) Log(false).warn(warning);
  file.options.exports = options.exports;
  file.options.outputs = options.outputs;
  file.options.format = options.format;
  const OutputPlan plan = plan_outputs(file.options, get_relative_name(options.inputs.front()));
  PathConflictChecker checker;
  checker.add_inputs(options);
  checker.add_outputs(plan, options.exports);
  const std::vector<Output> outputs = plan.list_outputs();
  for (const Output& output : outputs) check_output(output, options.exports, file.genome.picture);

  // Any other output is one atomic rename, so a signal may terminate the process.
  if (std::ranges::any_of(outputs, &Output::is_frame_sequence)) catch_interruptions();
  OutputWriter writer;
  writer.write(file.genome, outputs, file.options, nullptr, nullptr, get_interruption_token());
  if (!writer.get_written_paths().empty())
    Log(options.quiet).note("saved " + join_paths(writer.get_written_paths()));
  writer.throw_if_failed();
  return 0;
}

}  // namespace likeness
