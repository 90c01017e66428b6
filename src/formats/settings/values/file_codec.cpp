// file_codec.cpp: the codecs of values that may be paths.
#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "formats/settings/values/codec.hpp"
#include "formats/settings/values/color_text.hpp"
#include "formats/settings/values/kernel_text.hpp"

namespace likeness::syntax {
namespace {

namespace fs = std::filesystem;

template <class T>
T parse_file(const Value& value, const ParseContext& context, T (*parse)(std::string_view)) {
  const fs::path path = context.resolver.resolve_path(value);
  const std::string text = load_file(*context.resolver.loader, path, max_text_bytes);
  T result = with_error_location(path, [&] { return parse(text); });
  context.parsed_files.push_back(path);
  return result;
}

Rect parse_box(const Value& value) {
  constexpr int max_coordinate = 1'000'000'000;
  const Value::Array parts = value.split_elements(", ");
  if (parts.size() != 4) {
    throw UsageError(quote_for_message(value.to_string()) +
                     " is not an image file, a box X,Y,W,H, 'edges' or 'none'");
  }
  const auto parse_pixels = [&](std::size_t index, int min) {
    return parse_integer(parts[index], min, max_coordinate, "px");
  };
  return {parse_pixels(0, 0), parse_pixels(1, 0), parse_pixels(2, 1), parse_pixels(3, 1)};
}

}  // namespace

fs::path PathResolver::resolve_path(const Value& value) const {
  if (value.get_elements().size() != 1) throw UsageError("expected one path; got a list");
  const std::string text = value.to_string();
  if (loader == nullptr) {
    throw UsageError("file paths are not allowed in this source; got " + quote_for_message(text));
  }
  if (text.empty()) throw UsageError("the path is empty");
  if (text.contains('\0')) throw UsageError(quote_for_message(text) + " contains a null byte");
  // Paths in a config have had no shell expansion.
  if (text.starts_with("~/") && !loader->home_directory.empty()) {
    return loader->home_directory.string() + text.substr(1);
  }
  return text == "-" ? fs::path(text) : directory / text;
}

bool PathResolver::is_path(const Value& value) const {
  if (value.get_elements().size() != 1) return false;
  const std::string text = value.to_string();
  const std::string extension = fs::path(text).extension();
  return text == "-" || text.starts_with('/') || text.starts_with("./") ||
         (extension.size() > 1 && std::isalpha(static_cast<unsigned char>(extension[1])) != 0) ||
         (loader != nullptr && loader->is_file && loader->is_file(directory / text));
}

std::string load_file(const FileLoader& loader, const fs::path& path, std::size_t max_bytes) {
  if (loader.read_file) return loader.read_file(path, max_bytes);
  throw UsageError(fmt::format("cannot read {}: FileLoader::read_file is unset", path.string()));
}

void decode_value(const Value& value, const ParseContext& context, fs::path& result) {
  result = context.resolver.resolve_path(value);
}

void decode_value(const Value& value, const ParseContext& context, std::vector<fs::path>& result) {
  for (const Value& path : value.get_elements())
    result.push_back(context.resolver.resolve_path(path));
}

void decode_value(const Value& value, const ParseContext& context, PaletteChoice& result) {
  constexpr int max_generated_colors = 256;
  const std::string text = value.to_string();
  const bool is_hex_color = text.size() == 6 && text.find_first_of(".-") == std::string::npos;
  if (value.to_number() && !is_hex_color) {
    result.size = parse_integer(value, 1, max_generated_colors);
  } else {
    result.colors = context.resolver.is_path(value) ? parse_file(value, context, parse_palette_file)
                                                    : parse_color_list(text);
  }
}

/// Each element is a region, except that an array of numbers is one box.
void decode_value(const Value& value, const ParseContext& context,
                  std::vector<FocusRegion>& result) {
  const auto is_number = [](const Value& element) {
    return !std::holds_alternative<Value::Array>(element.data) && element.to_number();
  };
  const bool is_one_region = std::ranges::all_of(value.get_elements(), is_number);
  for (const Value& region : is_one_region ? std::span(&value, 1) : value.get_elements()) {
    const auto* text = std::get_if<std::string>(&region.data);
    if (region.is_keyword("edges")) {
      result.emplace_back(EdgeFocus{});
    } else if (context.resolver.is_path(region)) {
      result.emplace_back(context.resolver.resolve_path(region));
    } else if (text != nullptr && text->contains(';')) {
      for (const Value& box : region.split_elements(";")) result.emplace_back(parse_box(box));
    } else {
      result.emplace_back(parse_box(region));
    }
  }
}

void decode_value(const Value& value, const ParseContext& context, Kernel& result) {
  result = context.resolver.is_path(value) ? parse_file(value, context, parse_kernel_csv)
                                           : parse_kernel(value);
}

Tokens encode_value(const fs::path& value, const FormatContext& context) {
  return context.path_formatter ? Tokens{context.path_formatter(value)} : Tokens{};
}

Tokens encode_value(const std::vector<fs::path>& value, const FormatContext& context) {
  Tokens tokens;
  for (const fs::path& path : value) tokens.append_range(encode_value(path, context));
  return tokens;
}

Tokens encode_value(const PaletteChoice& value, const FormatContext&) {
  if (value.colors.empty()) return {std::to_string(value.size)};
  Tokens tokens(value.colors.size());
  std::ranges::transform(value.colors, tokens.begin(), format_color);
  return tokens;
}

Tokens encode_value(const std::vector<FocusRegion>& value, const FormatContext& context) {
  Tokens tokens;
  for (const FocusRegion& region : value) {
    if (const auto* box = std::get_if<Rect>(&region)) {
      tokens.push_back(fmt::format("{},{},{},{}", box->x, box->y, box->width, box->height));
    } else if (const auto* mask = std::get_if<fs::path>(&region)) {
      tokens.append_range(encode_value(*mask, context));
    } else {
      tokens.emplace_back("edges");
    }
  }
  return tokens;
}

Tokens encode_value(const Kernel& value, const FormatContext&) { return {format_kernel(value)}; }

}  // namespace likeness::syntax
