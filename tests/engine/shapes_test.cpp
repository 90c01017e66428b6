// shapes_test.cpp: properties that every shape kind must have.
#include "engine/geometry/gene_conversion.hpp"
#include "engine/optimizer/gradient.hpp"
#include "engine/raster/raster_primitive.hpp"
#include "fixtures.hpp"
#include "support/catch.hpp"

namespace likeness::test {
namespace {

using namespace engine;

constexpr Size canvas{48, 40};
constexpr Vec2<float> extent{48, 40};

RasterPrimitive make_primitive(const Shape& shape, Precision precision) {
  RasterPrimitive primitive{};
  dispatch_shape_kind(shape, [&](auto traits) {
    primitive.prepare(traits.make_geometry(shape.geometry.data()), to_paint(shape.color), extent,
                      precision);
  });
  return primitive;
}

template <class Visit>
void for_each_pixel(const Visit& visit) {
  for (int y = 0; y < canvas.height; ++y) {
    for (int x = 0; x < canvas.width; ++x) {
      visit(x, y, Vec2<float>{static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F});
    }
  }
}

/// A smooth stand-in for ∂error/∂coverage.
float evaluate_field(Vec2<float> p) { return 1 + 0.05F * p.x - 0.03F * p.y + 0.001F * p.x * p.y; }

double integrate_field(const Shape& shape, Precision precision) {
  double sum = 0;
  make_primitive(shape, precision).coverage_function.visit([&](const auto& coverage_function) {
    for_each_pixel([&](int, int, Vec2<float> p) {
      sum += coverage_function.compute_coverage(p) * evaluate_field(p);
    });
  });
  return sum;
}

}  // namespace

TEST_CASE("coverage is the fraction of a pixel inside the outline") {
  const ShapeKind kind = GENERATE(from_range(get_all_kinds()));
  CAPTURE(name_of(kind));
  Random random(1);
  for (int trial = 0; trial < 3; ++trial) {
    const Shape shape = make_random_shape(kind, canvas, random);
    float max_error = 0;
    for_each_pixel([&](int x, int y, Vec2<float> p) {
      if ((x + 3 * y) % 7 != 0) return;
      max_error = max(max_error,
                      abs(coverage_at(shape, {p.x, p.y}) - compute_sampled_coverage(shape, x, y)));
    });
    // The samples are good to 1/32, and a ramp is off by up to 0.05 on a slanted edge.
    CHECK(max_error < 0.1F);
  }
}

TEST_CASE("spans cover what the coverage function covers") {
  const ShapeKind kind = GENERATE(from_range(get_all_kinds()));
  CAPTURE(name_of(kind));
  Random random(2);
  for (int checked = 0; checked < 8;) {
    const Shape shape = make_random_shape(kind, canvas, random);
    dispatch_shape_kind(shape, [&](auto traits) {
      const auto geometry = traits.make_geometry(shape.geometry.data());
      if (!geometry.supports_span_sampling()) return;
      ++checked;
      double sum = 0;
      int pixels = 0;
      int uncovered_count = 0;
      auto add_span = [&](float row, float begin, float end) {
        for (auto x = static_cast<int>(begin); x < static_cast<int>(end); ++x) {
          const Vec2<float> p{static_cast<float>(x) + 0.5F, row + 0.5F};
          sum += evaluate_field(p);
          ++pixels;
          uncovered_count += coverage_at(shape, {p.x, p.y}) == 0 ? 1 : 0;
        }
      };
      const float weight = geometry.sample_spans(Sampling{96, extent}, add_span);
      // A stroke's sample may fall in the very corner of a pixel.
      CHECK(uncovered_count <= (is_filled(kind) ? 0 : pixels / 50));
      // Spans end on whole pixels, which matters most to a small rectangle.
      CHECK(sum * weight == Approx(integrate_field(shape, Precision::exact)).epsilon(0.2));
    });
  }
}

TEST_CASE("block classification and the bounding box are conservative") {
  const ShapeKind kind = GENERATE(from_range(get_all_kinds()));
  const Precision precision = GENERATE(Precision::quick, Precision::exact);
  CAPTURE(name_of(kind), precision);
  Random random(3);
  for (int trial = 0; trial < 6; ++trial) {
    const RasterPrimitive primitive =
        make_primitive(make_random_shape(kind, canvas, random), precision);
    float max_error = 0;
    float max_outside_box = 0;
    primitive.coverage_function.visit([&](const auto& coverage_function) {
      for_each_pixel([&](int x, int y, Vec2<float> p) {
        const float pixel_coverage = coverage_function.compute_coverage(p);
        for (const int side : {4, 32}) {
          const float half = static_cast<float>(side - 1) / 2;
          const Vec2<float> block_center{static_cast<float>(x - x % side) + half + 0.5F,
                                         static_cast<float>(y - y % side) + half + 0.5F};
          const BlockClassification<float> block_class =
              coverage_function.classify_block(block_center, Vec2<float>{half, half});
          if (block_class.outside) max_error = max(max_error, pixel_coverage);
          if (block_class.inside) max_error = max(max_error, 1 - pixel_coverage);
        }
        const PixelBox box = primitive.box;
        if (x < box.left || x >= box.right || y < box.top || y >= box.bottom) {
          max_outside_box = max(max_outside_box, pixel_coverage);
        }
      });
    });
    CHECK(max_error < 0.01F);
    if (precision == Precision::exact) CHECK(max_outside_box < 0.01F);
  }
}

TEST_CASE("a long thin curve reaches the blocks along it, and few others") {
  const float span = GENERATE(300.0F, 8000.0F);
  const float curvature = GENERATE(0.0F, 1e-6F, 1e-3F, 0.1F, 0.8F);
  CAPTURE(span, curvature);
  Random random(5);
  for (int trial = 0; trial < 20; ++trial) {
    const Vec2<float> start{span * random.uniform(), span * random.uniform()};
    const float angle = 2 * pi * random.uniform();
    const Vec2<float> along = Vec2<float>{std::cos(angle), std::sin(angle)} * span;
    const Vec2<float> control = start + along * (0.3F + 0.4F * random.uniform()) +
                                Vec2<float>{-along.y, along.x} * curvature;
    const Vec2<float> end = start + along;
    const Stroke<float> stroke{{start.x, start.y, control.x, control.y, end.x, end.y, 2}};
    StrokeCoverage<4, 2> coverage_function{};
    coverage_function.prepare(stroke);

    const float t = random.uniform();
    const Vec2<float> tangent = stroke.get_path().get_tangent(t);
    const Vec2<float> normal = Vec2<float>{-tangent.y, tangent.x} * (1 / length(tangent));
    const auto is_outside = [&](float offset) {
      return coverage_function
          .classify_block(stroke.get_path().at(t) + normal * offset, Vec2<float>{1.5F, 1.5F})
          .outside;
    };
    // A block's corner pixel is 2.1 px from its middle, and the stroke's ramp ends at 1.5 px.
    for (const float offset : {-3.4F, 0.0F, 3.4F}) CHECK_FALSE(is_outside(offset));
    // Past the ends of a nearly straight curve, its parabola turns back and runs close beside it.
    if (curvature < 0.1F) continue;
    for (const float offset : {-5.0F, 5.0F}) CHECK(is_outside(offset));
  }
}

TEST_CASE("gradients match finite differences") {
  const ShapeKind kind = GENERATE(from_range(get_all_kinds()));
  const Precision precision = GENERATE(Precision::quick, Precision::exact);
  CAPTURE(name_of(kind), precision);
  Random random(4);
  for (int trial = 0; trial < 4; ++trial) {
    const Shape shape = make_random_shape(kind, canvas, random);
    float sums[CoverageFunction::max_sum_count] = {};
    make_primitive(shape, precision).coverage_function.visit([&](const auto& coverage_function) {
      for_each_pixel([&](int, int, Vec2<float> p) {
        coverage_function.accumulate_gradient(p, coverage_function.compute_coverage(p),
                                              evaluate_field(p), sums);
      });
    });
    float gradients[max_parameters] = {};
    dispatch_shape_kind(shape, [&](auto traits) {
      compute_parameter_gradient(traits, shape.geometry.data(), sums, gradients);
    });

    double residual = 0;
    double norm = 0;
    for (int i = 0; i < parameter_count(shape); ++i) {
      constexpr float step = 0.02F;
      const auto integrate_perturbed = [&](float delta) {
        Shape other = shape;
        other.geometry[i] += delta;
        return integrate_field(other, precision);
      };
      const double difference =
          (integrate_perturbed(step) - integrate_perturbed(-step)) / (2 * step);
      residual += square(gradients[i] - difference);
      norm += square(difference);
    }
    // A difference straddles the ramps' kinks, and an ellipse's gradient is only first order.
    CHECK(std::sqrt(residual / norm) < 0.1);
  }
}

}  // namespace likeness::test
