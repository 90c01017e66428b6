#include "support/genomes.hpp"

#include <cmath>

#include "engine/geometry/shape_traits.hpp"

namespace likeness::test {

using engine::ParameterType;

Shape make_random_shape(ShapeKind kind, Size canvas, engine::Random& random) {
  const auto make_channel = [&](int min_value) {
    return static_cast<std::uint8_t>(min_value + random.uniform_int(256 - min_value));
  };
  Shape shape{kind,
              static_cast<std::uint8_t>(kind == ShapeKind::polygon ? 4 + random.uniform_int(3) : 0),
              0,
              {make_channel(0), make_channel(0), make_channel(0), make_channel(60)}};
  const auto width = static_cast<float>(canvas.width);
  const auto height = static_cast<float>(canvas.height);
  const auto randomize_geometry = [&](auto traits) {
    for (int i = 0; i < traits.count(); ++i) {
      float& value = shape.geometry[i];
      if (traits.get_type(i) == ParameterType::x) value = random.uniform_real(0, width);
      if (traits.get_type(i) == ParameterType::y) value = random.uniform_real(0, height);
      if (traits.get_type(i) == ParameterType::radius)
        value = random.uniform_real(4, 4 + height / 4);
      if (traits.get_type(i) == ParameterType::angle) value = random.uniform_real(0, 360);
      if (traits.get_type(i) == ParameterType::width) value = random.uniform_real(3, 6);
      value = std::round(value * 100) / 100;
    }
    const auto geometry = traits.make_geometry(shape.geometry.data());
    return geometry.is_valid() && geometry.compute_area() > 2.5F * geometry.compute_diameter() &&
           geometry.compute_diameter() > 8;
  };
  while (!engine::dispatch_shape_kind(shape, randomize_geometry)) {
  }
  return shape;
}

Genome make_random_genome(Size canvas, int shape_count, Color background, unsigned seed,
                          std::span<const ShapeKind> kinds) {
  engine::Random random(seed);
  Genome genome{canvas, canvas, background, {}};
  for (int i = 0; i < shape_count; ++i) {
    genome.shapes.push_back(make_random_shape(kinds[i % kinds.size()], canvas, random));
  }
  return genome;
}

Genome make_sample_genome(int shape_count, std::span<const ShapeKind> kinds) {
  Genome genome = make_random_genome({96, 64}, shape_count, {40, 90, 140},
                                     static_cast<unsigned>(shape_count), kinds);
  genome.picture = {192, 128};
  return genome;
}

}  // namespace likeness::test
