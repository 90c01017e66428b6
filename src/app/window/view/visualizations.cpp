#include "app/window/view/visualizations.hpp"

#include <array>

#include "app/window/draw/canvas.hpp"
#include "app/window/draw/theme.hpp"
#include "app/window/view/shape_geometry.hpp"

namespace likeness::window {

Color get_heat_color(int error) {
  // Luminance is monotonic, so the map is readable without hue discrimination.
  constexpr std::array<Color, 6> ramp{
      {{6, 5, 18}, {62, 18, 104}, {150, 40, 102}, {222, 82, 58}, {252, 168, 24}, {252, 250, 180}}};
  constexpr int last_index = ramp.size() - 1;
  const int position = std::min(error, max_heat_map_error) * last_index * 255 / max_heat_map_error;
  const int segment = std::min(position / 255, last_index - 1);
  return mix_colors(ramp[segment], ramp[segment + 1], position - segment * 255);
}

Image composite_over_checkerboard(Image image, int cell_size) {
  for (int y = 0; y < image.size.height; ++y) {
    for (int x = 0; x < image.size.width; ++x) {
      Color& pixel = image.at(x, y);
      if (pixel.a == 255) continue;
      const bool is_light = (x / cell_size + y / cell_size) % 2 == 0;
      pixel = mix_colors(is_light ? theme::light_check : theme::dark_check, pixel, pixel.a);
    }
  }
  return image;
}

Image make_heat_map(const Image& target, const Image& result) {
  static const std::vector<Color> lookup_table = [] {
    std::vector<Color> colors(max_heat_map_error * max_heat_map_error + 1);
    for (std::size_t i = 0; i < colors.size(); ++i)
      colors[i] = get_heat_color(round_to_int(std::sqrt(i)));
    return colors;
  }();
  const auto square = [](int value) { return value * value; };
  Image map(target.size);
  std::ranges::transform(target.pixels, result.pixels, map.pixels.begin(), [&](Color a, Color b) {
    const int mean = (square(a.r - b.r) + square(a.g - b.g) + square(a.b - b.b)) / 3;
    return lookup_table[std::min(mean, square(max_heat_map_error))];
  });
  return map;
}

Image draw_outlines(const Genome& genome, Size size, Rect region, float line_width) {
  Image image(get_size(region), theme::panel);
  const Canvas canvas(image);
  const Rect bounds = translate_rect(to_rect(size), -region.x, -region.y);
  for (const Shape& shape : genome.shapes) {
    const Color line_color = mix_colors(shape.color, theme::text, 90);
    canvas.stroke(flatten_outline(shape, genome.canvas, bounds), line_width,
                  theme::replace_alpha(line_color, 220));
  }
  return image;
}

}  // namespace likeness::window
