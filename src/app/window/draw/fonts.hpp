// fonts.hpp: text as masks, in the system's DejaVu Sans.
#pragma once
#include <cstdint>
#include <memory>
#include <string>

#include "app/window/draw/canvas.hpp"

namespace likeness::window {

enum class Font : std::uint8_t { caption, body, strong, headline };

class Fonts {
 public:
  /// Throws Error if the system has no font.
  Fonts();
  ~Fonts();

  /// Pixels to a layout unit. Call it before each frame: it ends the life of the masks below.
  void prepare(float scale);
  /// One line, which ends in an ellipsis if it would be wider than `width`.
  [[nodiscard]] const Mask& line(const std::string& text, Font font, int width);
  /// As many lines as it takes.
  [[nodiscard]] const Mask& paragraph(const std::string& text, Font font, int width);

 private:
  class Typesetter;
  std::unique_ptr<Typesetter> typesetter_;
};

}  // namespace likeness::window
