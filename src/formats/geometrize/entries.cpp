// entries.cpp: bounded-memory parsing of the JSON that all dialects have in common.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <nlohmann/json.hpp>
#include <utility>

#include "formats/geometrize/geometrize.hpp"
#include "likeness/error.hpp"
#include "likeness/limits.hpp"

namespace likeness {
namespace {

using nlohmann::json;
using Entry = GeometrizeEntry;

constexpr int max_depth = 8;
constexpr int max_json_values = 4096;  ///< Per entry, and in total outside entries.
constexpr std::size_t max_data_values = 8UZ * limits::shapes;
constexpr int min_game_shape_code = 1 << 20;

std::optional<float> parse_number(const json& value) {
  if (!value.is_number() || std::abs(value.get<double>()) > limits::coordinate) return {};
  return value.get<float>();
}

/// Empty unless the member is a list of numbers within the limit.
std::vector<float> parse_numbers(const json& object, const char* key) {
  const auto list = object.find(key);
  if (list == object.end() || !list->is_array()) return {};
  std::vector<float> numbers;
  for (const json& value : *list) {
    const auto number = parse_number(value);
    if (!number) return {};
    numbers.push_back(*number);
  }
  return numbers;
}

Entry parse_entry(const json& object, std::size_t index) {
  if (object.contains("type") && object["type"].is_number() &&
      object["type"] >= min_game_shape_code) {
    throw_entry_error(
        index, fmt::format("has type {}, a Forza in-game shape code: that dialect refers to the "
                           "game's own vinyl shapes and is not supported",
                           object["type"].get<double>()));
  }
  const auto type = object.contains("type") ? parse_number(object["type"]) : std::nullopt;
  if (!type) throw_entry_error(index, "needs a number as its \"type\"");
  std::vector<float> data = parse_numbers(object, "data");
  if (data.empty()) {
    throw_entry_error(
        index, fmt::format("needs \"data\": numbers within {:.0f} of zero", limits::coordinate));
  }
  const std::vector<float> color = parse_numbers(object, "color");
  if (color.size() != 4 || std::ranges::min(color) < 0 || std::ranges::max(color) > 255) {
    throw_entry_error(index, "needs a \"color\" of four numbers from 0 to 255");
  }
  const auto score = object.find("score");
  return {*type,
          std::move(data),
          {color[0], color[1], color[2], color[3]},
          score != object.end() && score->is_number() && *score > 0};
}

/// A parser callback that removes each entry from the DOM once it is parsed, to bound memory.
struct EntryCollector {
  std::vector<Entry> entries;
  std::optional<int> entry_depth;  ///< Set while inside the list.
  int entry_value_count = 0;
  int other_value_count = 0;
  std::size_t data_value_count = 0;

  bool operator()(int depth, json::parse_event_t event, const json& parsed) {
    using enum json::parse_event_t;
    if (depth == 0 && event == array_start) entry_depth = 1;
    if (depth == 1 && event == key) {
      entry_depth = parsed == "shapes" ? std::optional(2) : std::nullopt;
    }
    const bool in_entry = entry_depth && depth >= *entry_depth;
    if (depth > max_depth)
      throw UsageError(fmt::format("the Geometrize file is nested over {} levels deep", max_depth));
    if (++(in_entry ? entry_value_count : other_value_count) > max_json_values) {
      throw UsageError(fmt::format(
          "the Geometrize file has more than {} JSON values in one entry or outside 'shapes'",
          max_json_values));
    }
    if (depth != entry_depth || event == object_start) return true;
    if (event != object_end) throw_entry_error(entries.size(), "is not an object in a list");
    add_entry(parsed);
    return false;
  }

  void add_entry(const json& object) {
    entries.push_back(parse_entry(object, entries.size()));
    entry_value_count = 0;
    data_value_count += entries.back().data.size();
    if (entries.size() > limits::shapes + 1 || data_value_count > max_data_values) {
      throw UsageError(fmt::format("the Geometrize file has more than {} shapes", limits::shapes));
    }
  }
};

std::optional<Size> find_declared_size(const json& root) {
  for (const auto& [width_key, height_key] : {std::pair{"canvas_w", "canvas_h"},
                                              {"width", "height"},
                                              {"image_width", "image_height"},
                                              {"imageWidth", "imageHeight"}}) {
    if (!root.contains(width_key) || !root.contains(height_key)) continue;
    const auto width = parse_number(root[width_key]);
    const auto height = parse_number(root[height_key]);
    if (width && height) return Size{static_cast<int>(*width), static_cast<int>(*height)};
  }
  return {};
}

}  // namespace

GeometrizeEntries parse_entries(std::string_view text) {
  if (text.size() > max_geometrize_bytes) {
    throw UsageError(
        fmt::format("the Geometrize file is larger than {} MB", max_geometrize_bytes >> 20));
  }
  EntryCollector collector;
  json root;
  try {
    root = json::parse(text, std::ref(collector));
  } catch (const json::exception& error) {
    // The message starts with a code in brackets, and may end by quoting any amount of the text.
    const std::string_view message = error.what();
    throw UsageError(fmt::format("the Geometrize file is not JSON: {}",
                                 message.substr(message.find(' ') + 1, 200)));
  }
  if (collector.entries.empty()) {
    throw UsageError("the Geometrize file has no list of shapes, or an empty one");
  }
  return {std::move(collector.entries), find_declared_size(root), root.is_array()};
}

void throw_entry_error(std::size_t index, std::string_view message) {
  throw UsageError(fmt::format("Geometrize entry {} {}", index + 1, message));
}

}  // namespace likeness
