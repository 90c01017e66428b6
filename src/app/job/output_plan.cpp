#include "app/job/output_plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <ranges>
#include <string_view>
#include <utility>

#include "app/media/animation/timeline.hpp"
#include "likeness/error.hpp"

namespace likeness {
namespace {

namespace fs = std::filesystem;

// Throws if `pattern` has a field at `offset`, unless it is in the name of an existing directory.
void reject_unknown_field(const std::string& pattern, std::size_t offset) {
  const std::size_t end = pattern.find_first_of("}/", offset);
  if (pattern[offset] != '{' || end == std::string::npos || pattern[end] != '}') return;
  std::error_code ignored;
  if (fs::is_directory(pattern.substr(0, pattern.find('/', end)), ignored)) return;
  throw UsageError(fmt::format(
      "unknown field {} in {}; the fields are {{name}}, {{path}} and {{layers}}, and {{{{ is a "
      "literal brace",
      pattern.substr(offset, end + 1 - offset), pattern));
}

// One pass, so that braces in `relative_name` are not expanded.
fs::path expand_fields(const fs::path& pattern, const fs::path& relative_name,
                       const std::string& layers) {
  const std::array<std::pair<std::string_view, std::string>, 5> fields{
      {{"{path}", relative_name},
       {"{name}", relative_name.filename()},
       {"{layers}", layers},
       {"{{", "{"},
       {"}}", "}"}}};
  std::string path;
  for (std::string_view remainder = pattern.native(); !remainder.empty();) {
    const auto* field = std::ranges::find_if(
        fields, [&](const auto& candidate) { return remainder.starts_with(candidate.first); });
    const bool is_field = field != fields.end();
    if (!is_field)
      reject_unknown_field(pattern.native(), pattern.native().size() - remainder.size());
    path += is_field ? std::string_view(field->second) : remainder.substr(0, 1);
    remainder.remove_prefix(is_field ? field->first.size() : 1);
  }
  return path;
}

std::string get_extension(Format format) {
  const bool is_dialect = format == Format::geometrize || format == Format::forza;
  return '.' + std::string(name_of(format)) + (is_dialect ? ".json" : "");
}

fs::path strip_extension(fs::path path) {
  const bool is_json = path.extension() == ".json";
  path.replace_extension();
  for (const Format format : get_formats()) {
    if (is_json && path.extension().string() + ".json" == get_extension(format)) {
      return path.replace_extension();
    }
  }
  return path;
}

std::vector<Output> plan_layer_outputs(const Options& options, const fs::path& relative_name,
                                       int shape_count) {
  std::vector<Output> outputs;
  for (fs::path pattern : options.outputs) {
    if (std::error_code ignored; !pattern.has_filename() || fs::is_directory(pattern, ignored)) {
      throw UsageError(fmt::format("{} is a directory; name the files in it, as in -o '{}'",
                                   pattern.string(), (pattern / "{name}.png").string()));
    }
    Output output = resolve_output(pattern, options.format);
    if (!options.layers.empty() && !pattern.native().contains("{layers}") && !is_stream(pattern)) {
      pattern = insert_suffix(pattern, "-{layers}");
    }
    output.path = expand_fields(pattern, relative_name, std::to_string(shape_count));
    outputs.push_back(std::move(output));
  }
  return outputs;
}

fs::path get_output_stem(const std::vector<Output>& outputs, const fs::path& relative_name) {
  for (const Output& output : outputs) {
    if (is_stream(output.path)) continue;
    return output.is_frame_sequence ? output.path.parent_path() / relative_name.filename()
                                    : strip_extension(output.path);
  }
  return relative_name.filename();
}

}  // namespace

std::vector<Output> OutputPlan::list_outputs() const {
  return layers | std::views::join | std::ranges::to<std::vector>();
}

fs::path OutputPlan::get_unfinished_path() const {
  return output_stem.string() + ".unfinished.json";
}

fs::path OutputPlan::get_checkpoint_path() const {
  return output_stem.string() + ".checkpoint.json";
}

fs::path get_relative_name(const fs::path& input) {
  if (input == "-") return "picture";
  const fs::path name = input.lexically_normal().replace_extension();
  return name.empty() || name.is_absolute() || *name.begin() == ".." ? name.filename() : name;
}

bool has_image_field(const fs::path& pattern) {
  return pattern.native().contains("{name}") || pattern.native().contains("{path}");
}

OutputPlan plan_outputs(const Options& options, const fs::path& relative_name) {
  const std::vector<int> shape_counts =
      options.layers.empty() ? std::vector{options.settings.shape_count()} : options.layers;
  OutputPlan plan;
  for (const int shape_count : shape_counts)
    plan.layers.push_back(plan_layer_outputs(options, relative_name, shape_count));
  const std::string final_count = std::to_string(shape_counts.back());
  if (options.report) plan.report = expand_fields(*options.report, relative_name, final_count);
  if (options.log) plan.log = expand_fields(*options.log, relative_name, final_count);
  if (options.save_focus)
    plan.focus_map = expand_fields(*options.save_focus, relative_name, final_count);
  plan.output_stem = get_output_stem(plan.layers.back(), relative_name);
  return plan;
}

std::vector<fs::path> list_output_files(const Output& output, const ExportSettings& exports) {
  if (!output.is_frame_sequence) return {output.path};
  std::vector<fs::path> files;
  const int frame_count = get_frame_count(exports.seconds, exports.frame_rate);
  for (int frame = 1; frame <= frame_count; ++frame) {
    files.push_back(get_frame_output(output, frame).path);
  }
  return files;
}

void check_no_trailing_frames(const Output& output, int frame_count) {
  int last_frame = frame_count;
  std::error_code ignored;
  while (fs::exists(get_frame_output(output, last_frame + 1).path, ignored)) ++last_frame;
  if (last_frame == frame_count) return;
  throw UsageError(fmt::format(
      "{} gets {} frames, but {} to {} exist and would appear to continue them; delete those "
      "files or choose another output",
      output.path.string(), frame_count, get_frame_output(output, frame_count + 1).path.string(),
      get_frame_output(output, last_frame).path.string()));
}

void check_output(const Output& output, const ExportSettings& exports, Size image_size) {
  check_export(output, exports, image_size);
  if (output.is_frame_sequence) {
    check_no_trailing_frames(output, get_frame_count(exports.seconds, exports.frame_rate));
  }
}

std::vector<Output> make_default_outputs(const std::string& stem) {
  std::vector<Output> outputs;
  for (const Format format : {Format::png, Format::svg, Format::genome}) {
    outputs.push_back({stem + get_extension(format), format});
  }
  return outputs;
}

std::vector<fs::path> get_paths(const std::vector<Output>& outputs) {
  return outputs | std::views::transform(&Output::path) | std::ranges::to<std::vector>();
}

std::vector<fs::path> make_name_patterns(const Options& options) {
  std::vector<fs::path> patterns;
  for (const fs::path& output_pattern : options.outputs) {
    if (is_stream(output_pattern)) continue;
    const Output output = resolve_output(output_pattern, options.format);
    const std::string name = output.is_frame_sequence ? "{name}-%04d" : "{name}";
    fs::path pattern = output_pattern.parent_path() / (name + get_extension(output.format));
    if (!std::ranges::contains(patterns, pattern)) patterns.push_back(std::move(pattern));
  }
  return patterns;
}

fs::path insert_suffix(const fs::path& path, const std::string& suffix) {
  return path.string().insert(strip_extension(path).native().size(), suffix);
}

bool is_stream(const fs::path& path) {
  std::error_code ignored;
  return path == "-" || fs::is_other(path, ignored);
}

bool is_nonempty_file(const fs::path& path) {
  std::error_code ignored;
  return path != "-" && fs::is_regular_file(path, ignored) && !fs::is_empty(path, ignored);
}

bool is_newer_than(const fs::path& path, const fs::path& other) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored) && fs::is_regular_file(other, ignored) &&
         fs::last_write_time(path, ignored) > fs::last_write_time(other, ignored);
}

}  // namespace likeness
