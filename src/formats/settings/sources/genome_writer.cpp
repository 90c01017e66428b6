// genome_writer.cpp: a genome as JSON text, one shape per line.
#include <fmt/compile.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "formats/settings/sources/sources.hpp"

namespace likeness {
namespace {

/// Recorded values are numbers and keywords, never user text, so nothing needs escaping.
std::string quote_json_string(const std::string& text) { return '"' + text + '"'; }

std::string format_settings(const Config& config) {
  using namespace syntax;
  Options options;
  static_cast<Config&>(options) = config;
  const ConfigLayer layer = make_config_layer(
      options, [](const Setting& setting, const Options&) { return setting.has_trait(recorded); });
  const Notation notation{R"("{}": {})", quote_json_string};
  Tokens members = notation.format_pairs(layer.assignments);
  Tokens stages;
  for (const SettingAssignments& stage : layer.stages) {
    stages.push_back(fmt::format("{{{}}}", fmt::join(notation.format_pairs(stage), ", ")));
  }
  if (!stages.empty()) {
    members.push_back(fmt::format("\"stage\": [\n      {}\n    ]", fmt::join(stages, ",\n      ")));
  }
  return fmt::format("{{\n    {}\n  }}", fmt::join(members, ",\n    "));
}

void append_shape(fmt::memory_buffer& json, const Shape& shape) {
  const fmt::appender out(json);
  const Color color = shape.color;
  fmt::format_to(out, FMT_COMPILE(R"({{"kind":"{}","stage":{},"color":[{},{},{},{}],"geometry":[)"),
                 name_of(shape.kind), shape.stage, color.r, color.g, color.b, color.a);
  const int value_count = parameter_count(shape);
  for (int i = 0; i < value_count; ++i) {
    // The shortest representation that round-trips. Adding 0 turns -0 into 0.
    fmt::format_to(out, FMT_COMPILE("{}"), shape.geometry[static_cast<std::size_t>(i)] + 0.0F);
    json.push_back(i + 1 < value_count ? ',' : ']');
  }
  json.push_back('}');
}

}  // namespace

std::string format_genome(const Genome& genome, const Config& config) {
  fmt::memory_buffer json;
  const Color background = genome.background;
  fmt::format_to(fmt::appender(json), R"({{
  "format": "likeness",
  "version": {},
  "canvas": [{}, {}],
  "picture": [{}, {}],
  "background": [{}, {}, {}, {}],
  "settings": {},
  "shapes": [)",
                 genome_format_version, genome.canvas.width, genome.canvas.height,
                 genome.picture.width, genome.picture.height, background.r, background.g,
                 background.b, background.a, format_settings(config));
  std::string_view separator = "\n    ";
  for (const Shape& shape : genome.shapes) {
    json.append(separator);
    append_shape(json, shape);
    separator = ",\n    ";
  }
  json.append(std::string_view("\n  ]\n}\n"));
  return fmt::to_string(json);
}

}  // namespace likeness
