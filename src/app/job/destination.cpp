#include "app/job/destination.hpp"

#include <algorithm>
#include <utility>

#include "app/io/output_file.hpp"
#include "app/job/path_conflict_checker.hpp"
#include "app/job/resumption.hpp"

namespace likeness {
namespace {

namespace fs = std::filesystem;

void check_path_conflicts(Options options, const OutputPlan& plan, const JobPolicy& policy) {
  // An output may replace the `--from` genome. A second writer of that file still conflicts.
  const auto is_resumed = [&](const Output& output) { return is_resumed_file(output, options); };
  if (std::ranges::any_of(plan.list_outputs(), is_resumed)) options.from.reset();
  if (policy.may_replace_input) options.inputs.clear();
  PathConflictChecker checker;
  checker.add_inputs(options);
  checker.add_outputs(plan, options.exports);
  if (!policy.is_batch_job) return;
  for (const Output& output : plan.list_outputs()) {
    if (output.path.native().ends_with(".unfinished.json")) {
      throw UsageError(output.path.string() + ": a batch reserves the suffix .unfinished.json");
    }
  }
}

// The existing genome output or, without one, the first existing output.
fs::path find_permissions_source(const OutputPlan& plan) {
  std::vector<Output> outputs = plan.list_outputs();
  std::erase_if(outputs, [](const Output& output) { return !is_nonempty_file(output.path); });
  const auto genome = std::ranges::find(outputs, Format::genome, &Output::format);
  if (genome != outputs.end()) return genome->path;
  return outputs.empty() ? fs::path() : outputs.front().path;
}

Checkpoint::Location select_checkpoint_location(const Options& options, const OutputPlan& plan,
                                                const JobPolicy& policy) {
  if (policy.is_batch_job) {
    // A run that does not resume an existing checkpoint must not overwrite it.
    return {plan.get_unfinished_path(),
            options.skip_existing || !is_nonempty_file(plan.get_unfinished_path()),
            find_permissions_source(plan)};
  }
  for (const Output& output : plan.layers.front()) {
    if (std::error_code ignored; plan.layers.size() == 1 && output.format == Format::genome &&
                                 !is_stream(output.path) && !fs::exists(output.path, ignored)) {
      return {output.path, true};
    }
  }
  return {plan.get_checkpoint_path(), false, find_permissions_source(plan)};
}

}  // namespace

void check_max_bytes_output(const Options& options) {
  const auto is_genome = [&](const fs::path& path) {
    return resolve_output(path, options.format).format == Format::genome;
  };
  if (options.max_bytes && !options.outputs.empty() &&
      std::ranges::all_of(options.outputs, is_genome)) {
    throw UsageError("--max-bytes limits the size of an SVG, but no output is one: " +
                     join_paths(options.outputs));
  }
}

Destination::Destination(const Options& options, const JobPolicy& policy, Size image_size) {
  const fs::path relative_name = policy.relative_name.empty()
                                     ? get_relative_name(options.inputs.front())
                                     : policy.relative_name;
  if (options.outputs.empty() || policy.naming == Naming::unique) {
    lock_unused_names(options, policy, relative_name);
  } else {
    plan_ = plan_outputs(options, relative_name);
  }
  check_max_bytes_output(options);
  check_path_conflicts(options, plan_, policy);
  for (const Output& output : plan_.list_outputs())
    check_output(output, options.exports, image_size);
  for (const auto& path : {plan_.report, plan_.log, plan_.focus_map}) {
    if (path) check_writable(*path);
  }
  checkpoint_location_ = select_checkpoint_location(options, plan_, policy);
}

void Destination::lock_unused_names(Options options, const JobPolicy& policy,
                                    const fs::path& relative_name) {
  options.outputs = make_name_patterns(options);
  if (options.outputs.empty()) {
    options.outputs = get_paths(
        make_default_outputs(policy.relative_name.empty() ? "output/{name}" : "output/{path}"));
  }
  // The last callback is for the suffix that gets locked.
  name_lock_.emplace([&](const std::string& suffix) {
    plan_ = plan_outputs(options, relative_name.string() + suffix);
    std::vector<fs::path> files;
    for (const Output& output : plan_.list_outputs()) {
      files.push_back(list_output_files(output, options.exports).front());
    }
    files.push_back(plan_.get_unfinished_path());
    return files;
  });
}

}  // namespace likeness
