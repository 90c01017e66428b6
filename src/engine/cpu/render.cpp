// render.cpp: the one renderer behind every raster export.
#include "likeness/render.hpp"

#include <fmt/core.h>

#include "engine/core/extent.hpp"
#include "engine/core/parallel.hpp"
#include "engine/cpu/kernels.hpp"
#include "engine/geometry/gene_conversion.hpp"
#include "likeness/error.hpp"

namespace likeness {
namespace {

using namespace engine;

void check_region(Size size, Rect region) {
  // Above this, float precision cannot separate a pixel's centre from its edge.
  constexpr int max_side = 1 << 22;
  if (size.width < 1 || size.height < 1 || size.longer_side() > max_side) {
    throw UsageError(fmt::format("render size is {}x{}; each side must be from 1 to {}", size.width,
                                 size.height, max_side));
  }
  check_region_bounds(size, region);
}

void prepare_scaled(RasterPrimitive& primitive, const Gene& gene, Size source_size,
                    Size output_size) {
  const Vec2<float> canvas{static_cast<float>(output_size.width),
                           static_cast<float>(output_size.height)};
  dispatch_shape_kind(gene, [&](auto traits) {
    auto geometry = traits.make_geometry(gene.geometry);
    geometry.scale({canvas.x / static_cast<float>(source_size.width),
                    canvas.y / static_cast<float>(source_size.height)});
    primitive.prepare(geometry, gene.paint, canvas, Precision::exact);
  });
}

}  // namespace

Image render(const Genome& genome, Size size, Rect region) {
  validate(genome);
  check_region(size, region);
  const cpu::TileGrid grid(region);
  cpu::TileBins bins(grid);
  bins.build(static_cast<int>(genome.shapes.size()) + 1, [&](int i, RasterPrimitive& primitive) {
    if (i == 0)
      return prepare_scaled(primitive, make_background_gene(genome.background, size), size, size);
    prepare_scaled(primitive, to_gene(genome.shapes[i - 1], 0), genome.canvas, size);
  });

  Image image({region.width, region.height});
  parallel_for(grid.count(), [&](int index) {
    const cpu::TileId tile = grid[index];
    Color pixels[cpu::tile_pixels];
    cpu::rasterize_tile(bins, tile, genome.background.a == 255, pixels);
    const int left = tile.get_left() - region.x;
    const int top = tile.get_top() - region.y;
    for (int y = std::max(top, 0); y < std::min(top + cpu::tile_side, region.height); ++y) {
      for (int x = std::max(left, 0); x < std::min(left + cpu::tile_side, region.width); ++x) {
        image.at(x, y) = pixels[cpu::get_pixel_index(x - left, y - top)];
      }
    }
  });
  return image;
}

float coverage_at(const Shape& shape, Point point) {
  CoverageFunction function{};
  dispatch_shape_kind(shape, [&](auto traits) {
    function.prepare(traits.make_geometry(shape.geometry.data()), Precision::exact);
  });
  const Vec2<float> center{point.x, point.y};
  return function.get_coverage_scale() *
         function.visit([&](const auto& active) { return active.compute_coverage(center); });
}

Image render(const Genome& genome, Size size) {
  return render(genome, size, {0, 0, size.width, size.height});
}

}  // namespace likeness
