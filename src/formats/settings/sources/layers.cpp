// layers.cpp: loads included configs and the `from` genome, and orders them by precedence.
#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "formats/settings/sources/sources.hpp"

namespace likeness {
namespace syntax {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_config_count = 32;

/// An existing file takes precedence over a named config.
fs::path resolve_config_path(const Value& value, const PathResolver& resolver) {
  const fs::path path = resolver.resolve_path(value);
  const std::string name = value.to_string();
  const bool is_name = name.find_first_of("/.") == std::string::npos && !resolver.is_path(value);
  return is_name && resolver.loader->find_config ? resolver.loader->find_config(name) : path;
}

/// Appends `layer`, then the configs that it includes, in decreasing precedence.
void collect_layers(const ConfigLayer& layer, std::vector<ConfigLayer>& layers,
                    std::vector<fs::path>& parsed_files) {
  layers.push_back(layer);
  const SettingAssignment* configs = find_assignment(layer.assignments, "config");
  if (configs == nullptr) return;
  const FileLoader& loader = *layer.resolver.loader;
  for (const Value& name : std::views::reverse(configs->value.get_elements())) {
    if (layers.size() > max_config_count) {
      throw UsageError(fmt::format("{}: more than {} configs; does one include itself?",
                                   configs->location, max_config_count));
    }
    const fs::path path = with_error_location(
        configs->location, [&] { return resolve_config_path(name, layer.resolver); });
    parsed_files.push_back(path);
    const std::string text = load_file(loader, path, max_text_bytes);
    // The directory of a pipe is meaningless as a base for relative paths.
    const bool is_pipe = loader.is_file && !loader.is_file(path);
    collect_layers(parse_toml(text, path, {&loader, is_pipe ? fs::path() : path.parent_path()}),
                   layers, parsed_files);
  }
}

std::optional<GenomeFile> load_start_genome(std::span<const ConfigLayer> layers) {
  for (const ConfigLayer& layer : layers) {
    if (const SettingAssignment* from = find_assignment(layer.assignments, "from")) {
      const fs::path path = with_error_location(
          from->location, [&] { return layer.resolver.resolve_path(from->value); });
      return load_genome_file(path, *layer.resolver.loader);
    }
  }
  return std::nullopt;
}

std::set<std::string, std::less<>> list_setting_names(std::span<const ConfigLayer> layers) {
  std::set<std::string, std::less<>> names;
  const auto add_names = [&](const SettingAssignments& assignments) {
    for (const SettingAssignment& assignment : assignments) names.emplace(assignment.setting->name);
  };
  for (const ConfigLayer& layer : layers) {
    add_names(layer.assignments);
    std::ranges::for_each(layer.stages, add_names);
  }
  return names;
}

/// The count and kinds are inherited even where they equal the defaults.
bool is_inherited(const Setting& setting, const Options& options) {
  return setting.has_trait(resumed) &&
         (!setting.is_default(options) || setting.name == "shapes" || setting.name == "shape");
}

}  // namespace

Options resolve_layers(Options options, const ConfigLayer& top_layer) {
  std::vector<ConfigLayer> layers;
  collect_layers(top_layer, layers, options.parsed_files);
  const auto explicit_names = list_setting_names(layers);
  const bool has_explicit_stages =
      std::ranges::any_of(layers, [](const ConfigLayer& layer) { return !layer.stages.empty(); });

  std::optional<GenomeFile> start = load_start_genome(layers);
  if (start) {
    options.warnings.append_range(start->warnings);
    layers.push_back(make_config_layer(start->options, is_inherited));
    options.inherited = list_setting_names({&layers.back(), 1});
  }

  std::ranges::reverse(layers);
  options = apply_layers(std::move(options), layers);
  for (const std::string& name : explicit_names) options.inherited.erase(name);
  if (!start) return options;

  options.start = std::move(start->genome);
  const std::vector<Stage>& recorded_stages = start->options.settings.stages;
  if (explicit_names.contains("shapes") && !has_explicit_stages &&
      recorded_stages.size() == options.settings.stages.size()) {
    append_stage_for_added_shapes(options, recorded_stages);
  }
  return options;
}

}  // namespace syntax

Config parse_config(std::string_view text, const FileLoader& loader) {
  return syntax::resolve_layers({}, syntax::parse_toml(text, "config", {&loader}));
}

}  // namespace likeness
