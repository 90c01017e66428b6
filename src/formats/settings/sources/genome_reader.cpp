// genome_reader.cpp: JSON text as a genome. Each shape is converted and discarded as soon as it is
// parsed, so memory use is proportional to the genome and not to its JSON tree.
#include <fmt/format.h>

#include <algorithm>
#include <istream>
#include <limits>
#include <map>
#include <nlohmann/json.hpp>

#include "formats/geometrize/geometrize.hpp"
#include "formats/settings/sources/sources.hpp"
#include "formats/settings/values/color_text.hpp"

namespace likeness {
namespace syntax {
namespace {

using Json = nlohmann::json;

constexpr int max_depth = 8;
constexpr int max_retained_values = 4096 + limits::palette;
constexpr int max_int = std::numeric_limits<int>::max();

std::string get_json_text(const Json& value) {
  return value.is_string() ? value.get<std::string>() : value.dump();
}

/// Any other type becomes its JSON text, for the error message.
Value convert_json_scalar(const Json& value) {
  if (value.is_boolean()) return {value.get<bool>()};
  if (value.is_number_float()) return {value.get<double>()};
  const bool overflows = value.is_number_unsigned() && value.get<std::uint64_t>() > INT64_MAX;
  if (value.is_number() && !overflows) return {value.get<std::int64_t>()};
  return {get_json_text(value)};
}

int parse_json_integer(const Json& value, int min, int max) {
  return parse_integer(convert_json_scalar(value), min, max);
}

const Json& get_member(const Json& object, const char* name) {
  const auto member = object.find(name);
  if (member == object.end()) throw UsageError(fmt::format("'{}' is missing", name));
  return *member;
}

Size parse_json_size(const Json& value) {
  if (!value.is_array() || value.size() != 2) throw UsageError("expected [width, height]");
  return {parse_json_integer(value[0], 1, max_int), parse_json_integer(value[1], 1, max_int)};
}

Color parse_json_color(const Json& value) {
  if (value.is_string()) return parse_color(get_json_text(value));
  if (!value.is_array() || value.size() != 4)
    throw UsageError("expected a colour as [r, g, b, a] or a string");
  const auto parse_component = [&](std::size_t i) {
    return static_cast<std::uint8_t>(parse_json_integer(value[i], 0, 255));
  };
  return {parse_component(0), parse_component(1), parse_component(2), parse_component(3)};
}

float parse_coordinate(const Json& value) {
  if (!value.is_number() || std::abs(value.get<double>()) > limits::coordinate) {
    throw UsageError(fmt::format("{0} is not a number from -{1} to {1}",
                                 quote_for_message(value.dump()), limits::coordinate));
  }
  return value.get<float>();
}

Shape parse_shape(const Json& object) {
  Shape shape{.kind = parse_kind(get_json_text(get_member(object, "kind"))),
              .color = parse_json_color(get_member(object, "color"))};
  if (const auto stage = object.find("stage"); stage != object.end()) {
    shape.stage = static_cast<std::uint8_t>(parse_json_integer(*stage, 0, limits::stages - 1));
  }
  const Json& geometry = get_member(object, "geometry");
  if (shape.kind == ShapeKind::polygon) {
    shape.vertices = static_cast<std::uint8_t>(
        std::clamp<std::size_t>(geometry.size() / 2, 3, limits::vertices));
  }
  if (!geometry.is_array() || std::ssize(geometry) != parameter_count(shape)) {
    throw UsageError(fmt::format("this {} needs {} numbers in its geometry, not {}",
                                 name_of(shape.kind), parameter_count(shape), geometry.size()));
  }
  std::ranges::transform(geometry, shape.geometry.begin(), parse_coordinate);
  return shape;
}

/// A stream buffer that reports the line number of its read position.
class LineCountingBuffer : public std::streambuf {
 public:
  explicit LineCountingBuffer(std::string_view text) : scan_position_(text.data()) {
    char* const begin = const_cast<char*>(text.data());  // Never written.
    setg(begin, begin, begin + text.size());
  }

  std::string get_location() {
    const char* const read_position = gptr();
    line_number_ += std::count(scan_position_, read_position, '\n');
    scan_position_ = read_position;
    return fmt::format("line {}", line_number_);
  }

 private:
  const char* scan_position_;
  std::ptrdiff_t line_number_ = 1;
};

class GenomeReader {
 public:
  explicit GenomeReader(std::string_view text) : buffer_(text) {}

  /// The genome, and the layer of settings that it records.
  std::pair<Genome, ConfigLayer> read_genome() && {
    const Json root = parse_json();
    check_version(root);
    if (!shape_error_.empty()) throw UsageError(shape_error_);
    const auto parse_field = [&](const char* name, auto convert) {
      const Json& value = get_member(root, name);
      return with_error_location(key_locations_[name] + ": " + name,
                                 [&] { return convert(value); });
    };
    genome_.canvas = parse_field("canvas", parse_json_size);
    genome_.picture = parse_field("picture", parse_json_size);
    genome_.background = parse_field("background", parse_json_color);
    parse_field("shapes", [](const Json& remainder) {
      if (remainder != Json::array()) throw UsageError("expected an array");
    });
    validate(genome_);
    return {std::move(genome_), parse_settings(root.value("settings", Json::object()))};
  }

 private:
  Json parse_json() {
    std::istream stream(&buffer_);
    try {
      const auto callback = [this](int depth, Json::parse_event_t event, const Json& value) {
        return handle_event(depth, event, value);
      };
      return Json::parse(stream, callback, /*allow_exceptions=*/true, /*ignore_comments=*/true);
    } catch (const Json::exception& error) {
      // Omit the library's error code and its copy of the input.
      const std::string_view message = error.what();
      const std::string_view cause = message.substr(message.find("] ") + 2, 200);
      throw UsageError(fmt::format("{}: invalid JSON ({})", buffer_.get_location(),
                                   cause.substr(0, cause.find("; last read"))));
    }
  }

  /// Returns whether to retain the value in the tree.
  bool handle_event(int depth, Json::parse_event_t event, const Json& value) {
    if (depth > max_depth) {
      throw UsageError(
          fmt::format("{}: JSON nesting depth exceeds {}", buffer_.get_location(), max_depth));
    }
    if (++retained_value_count_ > max_retained_values) {
      throw UsageError(fmt::format("{}: more than {} JSON values outside 'shapes' or in one shape",
                                   buffer_.get_location(), max_retained_values));
    }
    using Event = Json::parse_event_t;
    if (depth == 1 && event == Event::key) {
      top_level_key_ = get_json_text(value);
      if (!key_locations_.emplace(top_level_key_, buffer_.get_location()).second) {
        throw UsageError(fmt::format("{}: duplicate key {}", buffer_.get_location(),
                                     quote_for_message(top_level_key_)));
      }
      section_start_value_count_ = retained_value_count_;
    } else if (depth == 2 && event == Event::key) {
      if (top_level_key_ == "shapes")
        throw UsageError(buffer_.get_location() + ": shapes must be an array");
      if (top_level_key_ == "settings")
        key_locations_["settings/" + get_json_text(value)] = buffer_.get_location();
    } else if (depth == 2 && event != Event::object_start && event != Event::array_start &&
               top_level_key_ == "shapes") {
      add_shape(value);
      retained_value_count_ = section_start_value_count_;
      return false;
    }
    return true;
  }

  void add_shape(const Json& object) {
    if (++shape_count_ > limits::shapes) {
      throw UsageError(fmt::format("there are more than {} shapes", limits::shapes));
    }
    if (!shape_error_.empty()) return;
    try {
      genome_.shapes.push_back(parse_shape(object));
    } catch (const UsageError& error) {
      // Deferred, because an unsupported version takes precedence and may come later.
      shape_error_ =
          fmt::format("{}: shape {}: {}", buffer_.get_location(), shape_count_, error.what());
    }
  }

  void check_version(const Json& root) {
    if (!root.is_object() ||
        normalize_name(get_json_text(root.value("format", Json()))) != "likeness") {
      throw UsageError("this is neither a likeness genome nor a Geometrize file");
    }
    const Json& version_value = get_member(root, "version");
    const int version = with_error_location(key_locations_["version"] + ": version", [&] {
      return parse_json_integer(version_value, 1, max_int);
    });
    if (version > genome_format_version) {
      throw UsageError(fmt::format(
          "this genome is in format version {}, but this likeness reads up to version {}", version,
          genome_format_version));
    }
  }

  static void add_recorded_setting(SettingAssignments& assignments, const std::string& name,
                                   const Json& value, const std::string& location) {
    // A genome file must not control paths or devices.
    const Setting* setting = find_setting(name);
    if (setting != nullptr && !setting->has_trait(recorded)) return;
    Value::Array elements;
    for (const Json& element : value.is_array() ? value : Json::array({value})) {
      elements.push_back(convert_json_scalar(element));
    }
    add_assignment(assignments, name, location).value = {std::move(elements)};
  }

  ConfigLayer parse_settings(const Json& settings) {
    if (!settings.is_object())
      throw UsageError(key_locations_["settings"] + ": settings must be an object");
    ConfigLayer layer;
    for (const auto& [name, value] : settings.items()) {
      const std::string location = key_locations_["settings/" + name];
      if (name != "stage") {
        add_recorded_setting(layer.assignments, name, value, location);
        continue;
      }
      for (const Json& object : value) {
        const auto stage_location = fmt::format("{}: stage {}", location, layer.stages.size() + 1);
        if (!object.is_object()) throw UsageError(stage_location + " is not an object");
        SettingAssignments stage;
        for (const auto& [key, stage_value] : object.items())
          add_recorded_setting(stage, key, stage_value, stage_location);
        add_stage(layer, std::move(stage), stage_location);
      }
    }
    return layer;
  }

  LineCountingBuffer buffer_;
  Genome genome_;
  std::string top_level_key_;                         ///< The top-level key being read.
  std::map<std::string, std::string> key_locations_;  ///< Of top-level keys and of settings.
  std::string shape_error_;
  int shape_count_ = 0;
  int retained_value_count_ = 0;
  int section_start_value_count_ = 0;
};

/// The JSON library copies a token, with its leading whitespace, several times for an error.
void reject_long_tokens(std::string_view text) {
  const auto is_quote = [](char previous, char character) {
    return character == '"' && previous != '\\';
  };
  for (std::size_t start = 0; start + max_text_bytes < text.size(); start += max_text_bytes) {
    const std::string_view block = text.substr(start, max_text_bytes);
    if (std::ranges::adjacent_find(block, is_quote) == block.end()) {
      throw UsageError("this is neither a likeness genome nor a Geometrize file");
    }
  }
}

/// Settings that allow all of `shapes`, for a file that records none.
Options infer_options(const std::vector<Shape>& shapes) {
  Options options;
  if (shapes.empty()) return options;
  Stage& stage = options.settings.stages.front();
  stage.shapes = static_cast<int>(shapes.size());
  stage.kinds.clear();
  for (const ShapeKind kind : shape_kinds()) {
    const auto first_shape = std::ranges::find(shapes, kind, &Shape::kind);
    if (first_shape == shapes.end()) continue;
    stage.kinds.push_back(kind);
    if (first_shape->vertices > 0) stage.vertices = first_shape->vertices;
  }
  return options;
}

GenomeFile parse_genome_file(std::string_view text, std::string_view file_name) try {
  if (trim(text).empty()) throw UsageError("the file is empty");
  check_text_encoding(text);
  reject_long_tokens(text);
  if (is_geometrize(text)) {
    auto [genome, warnings] = parse_geometrize(text, file_name);
    Options options = infer_options(genome.shapes);
    return {std::move(genome), std::move(options), std::move(warnings)};
  }
  auto [genome, recorded_layer] = GenomeReader(text).read_genome();
  Options options = apply_layers(infer_options(genome.shapes), {&recorded_layer, 1});
  return {std::move(genome), std::move(options)};
} catch (const UsageError& error) {
  throw Error(error.what());  // A malformed file is not a usage error.
}

}  // namespace

GenomeFile load_genome_file(const std::filesystem::path& path, const FileLoader& loader) {
  const std::string text = load_file(loader, path, max_geometrize_bytes);
  const std::string name = path.string();
  GenomeFile file = with_error_location(name, [&] { return parse_genome_file(text, name); });
  for (std::string& warning : file.warnings) warning.insert(0, name + ": ");
  return file;
}

}  // namespace syntax

ParsedGenome parse_genome(std::string_view text, std::string_view file_name) {
  auto [genome, options, warnings] = syntax::parse_genome_file(text, file_name);
  return {std::move(genome), std::move(options), std::move(warnings)};
}

}  // namespace likeness
