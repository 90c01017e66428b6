#include "engine/evolution/posterize.hpp"

#include <algorithm>
#include <vector>

#include "engine/core/parallel.hpp"
#include "engine/evolution/palette.hpp"
#include "engine/measure/pixel_error.hpp"

namespace likeness::engine {

bool needs_posterizing(const Settings& settings) {
  const auto is_solid = [](const Stage& stage) {
    return stage.alpha == AlphaRange{255, 255} && stage.min_thickness.value_or(Length{1}).value > 0;
  };
  return (!settings.palette.empty() || settings.palette_size > 0) &&
         std::ranges::all_of(settings.stages, is_solid);
}

Target posterize_target(Target target, const Settings& settings) {
  if (!needs_posterizing(settings)) return target;
  const Image source = target.image;
  std::vector<Color> colors =
      settings.palette.empty() ? choose_palette(source, settings.palette_size) : settings.palette;
  if (settings.background && settings.background->a == 255) colors.push_back(*settings.background);
  if (colors.empty()) return target;
  const Size size = source.size;
  parallel_for(size.height, [&](int y) {
    for (int x = 0; x < size.width; ++x) {
      const Color pixel = source.at(x, y);
      const auto get_distance = [&](Color other) { return squared_error(pixel, other); };
      const Color nearest = std::ranges::min(colors, {}, get_distance);
      // A pixel that differs more from a neighbour than from `nearest` is on an edge, where its
      // colour gives the edge's sub-pixel position.
      const auto contrast =
          std::max({get_distance(source.at(std::max(x - 1, 0), y)),
                    get_distance(source.at(std::min(x + 1, size.width - 1), y)),
                    get_distance(source.at(x, std::max(y - 1, 0))),
                    get_distance(source.at(x, std::min(y + 1, size.height - 1)))});
      if (pixel.a == 255 && get_distance(nearest) > contrast) {
        target.image.at(x, y) = {nearest.r, nearest.g, nearest.b};
      }
    }
  });
  return target;
}

}  // namespace likeness::engine
