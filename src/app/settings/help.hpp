// help.hpp: descriptions of commands and settings, for --help and the manuals.
#pragma once
#include <array>
#include <string>
#include <string_view>

#include "app/settings/command_line.hpp"
#include "formats/settings/table.hpp"

namespace likeness::syntax {

struct Usage {
  Command command;
  std::string_view subcommand;  ///< Empty for the main command.
  std::string_view arguments;
  std::string_view summary;

  [[nodiscard]] std::string format_name() const {
    return subcommand.empty() ? "likeness" : "likeness " + std::string(subcommand);
  }
};

inline constexpr std::array<Usage, 4> usages{{
    {Command::evolve, "", "IMAGE... [FLAGS]",
     "Evolves translucent shapes to approximate an image."},
    {Command::render, "render", "GENOME.json -o FILE [FLAGS]",
     "Renders a saved genome or a Geometrize file, at any size and in any format."},
    {Command::score, "score", "A B [FLAGS]", "Measures the error between two images."},
    {Command::devices, "devices", "", "Lists the CPU and the GPUs that can be used."},
}};

struct Example {
  std::string_view arguments;
  std::string_view description;
};

inline constexpr std::array<Example, 4> examples{{
    {"photo.jpg --watch", "see it evolve"},
    {"photo.jpg -n 500 --shape mix -o art.svg", "500 shapes of any kind"},
    {"photo.jpg --config placeholder -o tiny.svg", "a 1,000-byte preview"},
    {"photos/ -o 'out/{name}.png'", "a whole directory"},
}};

[[nodiscard]] inline bool accepts_setting(Command command, const Setting& setting) {
  return command == Command::evolve ||
         (command == Command::render && setting.has_trait(for_render)) ||
         (command == Command::score && setting.has_trait(for_score));
}

/// `help`, `details`, and the choices, range and default.
[[nodiscard]] std::string describe_setting(const Setting& setting);

/// The main command's help lists only the common flags, unless `list_all` is set.
[[nodiscard]] std::string format_help(const Usage& usage, bool list_all);

}  // namespace likeness::syntax
