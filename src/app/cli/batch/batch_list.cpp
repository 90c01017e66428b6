#include "app/cli/batch/batch_list.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "app/cli/batch/shard.hpp"
#include "app/job/destination.hpp"
#include "app/job/log.hpp"
#include "app/job/output_plan.hpp"
#include "app/job/path_conflict_checker.hpp"
#include "app/media/decoding/image_file.hpp"
#include "likeness/error.hpp"

namespace likeness {
namespace {

namespace fs = std::filesystem;

bool is_existing_directory(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

// Lists images in sorted order, so that all shards agree.
class DirectoryWalker {
 public:
  explicit DirectoryWalker(const Options& options) {
    for (fs::path directory : options.outputs) {
      do {
        directory = directory.parent_path();
      } while (has_image_field(directory));
      output_directories_.push_back(directory);
    }
    if (options.outputs.empty()) output_directories_.emplace_back("output");
    for (const fs::path& input : options.inputs) {
      if (is_existing_directory(input)) {
        visit_directory(input, {});
      } else {
        entries.push_back({input, get_relative_name(input)});
      }
    }
  }

  std::vector<BatchEntry> entries;
  std::vector<std::string> errors;

  [[nodiscard]] std::string format_skip_notice() const {
    std::string counts;
    if (svg_count_ > 0) counts = format_count(svg_count_, "SVG file") + " (name an SVG to read it)";
    if (svg_count_ > 0 && raw_count_ > 0) counts += " and ";
    if (raw_count_ > 0) counts += format_count(raw_count_, "camera RAW file");
    return counts.empty() ? counts : "skipped " + counts;
  }

 private:
  void visit_directory(const fs::path& directory, const fs::path& relative_name) {
    for (const fs::directory_entry& entry : list_sorted_entries(directory)) {
      const fs::path name = entry.path().filename();
      std::error_code ignored;
      if (name.native().starts_with('.')) continue;
      if (entry.is_directory(ignored)) {
        // A symbolic link may form a cycle, and outputs are not inputs.
        if (!entry.is_symlink(ignored) && !is_output_directory(entry))
          visit_directory(entry, relative_name / name);
      } else if (!entry.is_other(ignored)) {
        switch (classify_file(entry)) {
          case FileKind::raster_image:
            entries.push_back({entry, relative_name / name.stem()});
            break;
          case FileKind::svg: ++svg_count_; break;
          case FileKind::camera_raw: ++raw_count_; break;
          case FileKind::other: break;
        }
      }
    }
  }

  std::set<fs::directory_entry> list_sorted_entries(const fs::path& directory) {
    try {
      return {fs::directory_iterator(directory), fs::directory_iterator()};
    } catch (const fs::filesystem_error& error) {
      errors.push_back(fmt::format("{}: {}", directory.string(), error.code().message()));
      return {};
    }
  }

  [[nodiscard]] bool is_output_directory(const fs::path& directory) const {
    return std::ranges::any_of(output_directories_, [&](const fs::path& output_directory) {
      std::error_code ignored;
      return fs::equivalent(directory, output_directory, ignored);
    });
  }

  std::vector<fs::path> output_directories_;
  int svg_count_ = 0;
  int raw_count_ = 0;
};

std::vector<fs::path> list_entry_outputs(const Options& options, const BatchEntry& entry) {
  std::vector<fs::path> files;
  for (const Output& output : plan_outputs(options, entry.relative_name).list_outputs()) {
    files.append_range(list_output_files(output, options.exports));
  }
  return files;
}

// A batch that writes beside its inputs finds its own outputs when it is resumed. Removes them
// from `entries`, and returns their identities.
std::set<std::string> remove_previous_outputs(const Options& options,
                                              std::vector<BatchEntry>& entries) {
  std::set<std::string> output_identities;
  for (const BatchEntry& entry : entries) {
    for (const fs::path& file : list_entry_outputs(options, entry)) {
      // An image that is only its own output stays, and `check_path_conflicts` rejects it.
      const std::string identity = get_file_identity(file);
      if (identity != get_file_identity(entry.image_path)) output_identities.insert(identity);
    }
  }
  std::set<std::string> removed_identities;
  std::erase_if(entries, [&](const BatchEntry& entry) {
    const std::string identity = get_file_identity(entry.image_path);
    if (output_identities.contains(identity)) removed_identities.insert(identity);
    return output_identities.contains(identity);
  });
  return removed_identities;
}

void check_path_conflicts(Options options, const std::vector<BatchEntry>& entries,
                          const std::optional<fs::path>& report_path) {
  PathConflictChecker checker;
  checker.add_inputs(options);
  for (const BatchEntry& entry : entries) checker.add_input(entry.image_path);
  if (report_path) {
    checker.add_output(*report_path);
    options.report.reset();
  }
  for (const BatchEntry& entry : entries) {
    const OutputPlan plan = plan_outputs(options, entry.relative_name);
    checker.add_outputs(plan, options.exports, entry.image_path);
    if (!options.outputs.empty()) checker.add_output(plan.get_unfinished_path(), entry.image_path);
  }
}

bool has_checkpoint(const Options& options, const BatchEntry& entry) {
  std::error_code ignored;
  return fs::exists(plan_outputs(options, entry.relative_name).get_unfinished_path(), ignored);
}

bool is_up_to_date(const Options& options, const BatchEntry& entry) {
  // Existing outputs may predate the interrupted batch that was going to replace them.
  if (has_checkpoint(options, entry)) return false;
  return std::ranges::all_of(list_entry_outputs(options, entry), [&](const fs::path& file) {
    return is_nonempty_file(file) && !is_newer_than(entry.image_path, file);
  });
}

// An output that is also among the inputs may be an original image and not an earlier result. Only
// a checkpoint shows that a batch was writing it.
std::optional<fs::path> find_input_among_outputs(const Options& options, const BatchEntry& entry,
                                                 const std::set<std::string>& input_identities) {
  if (input_identities.empty() || has_checkpoint(options, entry)) return std::nullopt;
  for (const fs::path& file : list_entry_outputs(options, entry)) {
    if (is_nonempty_file(file) && input_identities.contains(get_file_identity(file))) return file;
  }
  return std::nullopt;
}

std::optional<fs::path> get_batch_report_path(const Options& options, Shard shard) {
  std::optional<fs::path> report = plan_outputs(options, "picture").report;
  if (!report || !options.report || has_image_field(*options.report)) return std::nullopt;
  if (shard.count == 1 || is_stream(*report)) return report;
  return insert_suffix(*report, fmt::format("-{}", shard.index + 1));
}

}  // namespace

bool is_batch(const Options& options) {
  return options.inputs.size() > 1 || options.skip_existing || options.shard ||
         std::ranges::any_of(options.inputs, is_existing_directory);
}

BatchList list_batch(const Options& options) {
  if (options.skip_existing && options.outputs.empty()) {
    throw UsageError("--skip-existing needs -o, such as -o 'out/{path}.svg'");
  }
  const Shard shard = resolve_shard(options.shard.value_or(Shard{}));
  DirectoryWalker walker(options);
  const std::string skip_notice = walker.format_skip_notice();
  if (walker.entries.empty() && walker.errors.empty()) {
    throw UsageError("there are no images in " + join_paths(options.inputs) +
                     (skip_notice.empty() ? "" : "; " + skip_notice));
  }
  BatchList list{.errors = std::move(walker.errors),
                 .skip_notice = skip_notice,
                 .report_path = get_batch_report_path(options, shard)};
  check_max_bytes_output(options);
  std::set<std::string> removed_identities;
  if (options.skip_existing) removed_identities = remove_previous_outputs(options, walker.entries);
  check_path_conflicts(options, walker.entries, list.report_path);

  // Partition before skipping, or shards that start later would disagree.
  for (std::size_t i = shard.index; i < walker.entries.size(); i += shard.count) {
    if (options.skip_existing && is_up_to_date(options, walker.entries[i])) {
      ++list.up_to_date_count;
    } else if (const auto input =
                   find_input_among_outputs(options, walker.entries[i], removed_identities)) {
      list.errors.push_back(fmt::format(
          "{} is not done, but its output would overwrite the input {}; if that file is an earlier "
          "result, delete it",
          walker.entries[i].image_path.string(), input->string()));
    } else {
      list.pending.push_back(std::move(walker.entries[i]));
    }
  }
  return list;
}

}  // namespace likeness
