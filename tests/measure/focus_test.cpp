#include "likeness/focus.hpp"

#include <algorithm>
#include <climits>
#include <cmath>
#include <random>

#include "engine/measure/convolution.hpp"
#include "likeness/error.hpp"
#include "likeness/limits.hpp"
#include "simd_targets.hpp"
#include "support/images.hpp"

namespace likeness::test {
namespace {

int get_weight(const WeightMap& map, int x, int y) {
  return map.weights.at(y * map.size.width + x);
}

Plane make_noise_plane(Size size) {
  std::minstd_rand random(1);
  Plane plane(size);
  for (Sample& sample : plane.samples) sample = static_cast<Sample>(random() % sample_limit);
  return plane;
}

/// Asymmetric, to detect a mirrored or off-centre kernel. Its L1 norm is 0.9.
Kernel make_noise_kernel(Size size) {
  std::minstd_rand random(2);
  Kernel kernel{size, std::vector<float>(size.area())};
  float magnitude = 0;
  for (float& value : kernel.values) {
    value = static_cast<float>(random() % 2001) - 999.5F;
    magnitude += std::abs(value);
  }
  for (float& value : kernel.values) value *= 0.9F / magnitude;
  return kernel;
}

/// The textbook convolution, with the border repeated.
std::vector<double> compute_reference_response(const Plane& plane, const Kernel& kernel) {
  const auto [width, height] = plane.size;
  const auto [columns, rows] = kernel.size;
  std::vector<double> response;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      double sum = 0;
      for (int j = 0; j < rows; ++j) {
        const Sample* row = &plane.samples[std::clamp(y + rows / 2 - j, 0, height - 1) * width];
        for (int i = 0; i < columns; ++i) {
          sum += double{kernel.values[j * columns + i]} *
                 row[std::clamp(x + columns / 2 - i, 0, width - 1)];
        }
      }
      response.push_back(std::abs(sum));
    }
  }
  return response;
}

/// 64x48 pixels, `left` up to x = 32 and `right` from there.
Image make_step_edge_image(Color left, Color right) {
  Image image(Size{64, 48}, left);
  for (int y = 0; y < 48; ++y) std::fill_n(&image.at(32, y), 32, right);
  return image;
}

}  // namespace

TEST_ON_EACH_DEVICE("convolution matches the reference") {
  const auto [size, kernel_size] = GENERATE(table<Size, Size>({{{640, 480}, {3, 3}},
                                                               {{1283, 721}, {2, 1}},
                                                               {{201, 199}, {4, 7}},
                                                               {{17, 9}, {63, 63}},
                                                               {{1, 1}, {5, 5}},
                                                               {{1, 300}, {1, 1}}}));
  const Plane plane = make_noise_plane(size);
  const Kernel kernel = make_noise_kernel(kernel_size);
  CAPTURE(plane.size.width, plane.size.height, kernel.size.width, kernel.size.height);
  const std::vector<double> expected = compute_reference_response(plane, kernel);
  const Plane response = convolve(plane, FixedPointKernel(kernel), device);
  REQUIRE(response.samples.size() == expected.size());
  double max_error = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    max_error = std::max(max_error, std::abs(response.samples[i] - expected[i]));
  }
  // Half a step for the result's rounding, and the rest for that of the taps.
  CHECK(max_error < 1);
  for_each_simd_target(cpu, [&] {
    CHECK((convolve(plane, FixedPointKernel(kernel), cpu).samples == response.samples));
  });
}

TEST_ON_EACH_DEVICE("the largest kernel on the brightest plane does not overflow") {
  Plane plane(Size{20, 3});
  std::ranges::fill(plane.samples, sample_limit - 1);
  Kernel kernel{{limits::kernel_size, limits::kernel_size}, {}};
  kernel.values.assign(kernel.size.area(), 0.9999F / static_cast<float>(kernel.size.area()));
  const Plane response = convolve(plane, FixedPointKernel(kernel), device);
  CHECK(std::ranges::min(response.samples) > sample_limit - 10);
  CHECK(std::ranges::max(response.samples) < sample_limit);
}

TEST_ON_EACH_DEVICE("an edge gets full weight and a flat region gets the minimum") {
  // A grey or black outline against nothing is an edge too.
  const Image image = GENERATE(make_step_edge_image({40, 40, 40}, {60, 70, 60}),
                               make_step_edge_image({128, 128, 128}, {128, 128, 128, 0}),
                               make_step_edge_image({0, 0, 0}, {0, 0, 0, 0}));
  const WeightMap map = edge_focus(image, default_edge_kernel(), device);
  REQUIRE(map.size == image.size);
  for (const int y : {0, 20, 47}) {
    CHECK(get_weight(map, 31, y) > 240);
    CHECK(get_weight(map, 32, y) > 240);
    for (const int x : {0, 24, 40, 63}) CHECK(get_weight(map, x, y) == 32);
  }
}

TEST_CASE("the GPU's edge map is the CPU's", "[gpu]") {
  const Image image = make_logo_image({640, 480});
  const Kernel kernel = GENERATE(default_edge_kernel(), make_noise_kernel({9, 4}));
  CHECK((edge_focus(image, kernel, gpu) == edge_focus(image, kernel, cpu)));
}

TEST_CASE("hidden colour makes no edges") {
  const Image image = make_logo_image({80, 60});
  Image cleaned = image;
  for (Color& pixel : cleaned.pixels) {
    if (pixel.a == 0) pixel = {0, 0, 0, 0};
  }
  REQUIRE(cleaned != image);
  CHECK((edge_focus(cleaned) == edge_focus(image)));
}

TEST_CASE("one outlier does not reduce the weight of a faint edge") {
  Image image(Size{64, 400}, {20, 20, 20});
  for (int y = 0; y < 400; ++y) std::fill_n(&image.at(32, y), 32, Color{30, 30, 30});
  image.at(10, 10) = {255, 255, 255};
  CHECK(get_weight(edge_focus(image), 32, 200) > 240);
}

TEST_CASE("a flat image is weighed evenly") {
  const WeightMap map = edge_focus(Image(GENERATE(Size{1, 1}, Size{30, 20}), {200, 90, 10}));
  CHECK(map.weights == std::vector<std::uint8_t>(map.size.area(), 32));
}

TEST_CASE("a kernel decides which edges count and its scale does not") {
  const Image image = make_step_edge_image({0, 0, 0}, {255, 255, 255});
  const float scale = GENERATE(1e-30F, 1.F, 3e38F);
  CHECK(get_weight(edge_focus(image, {{3, 1}, {-scale, 0, scale}}), 32, 20) == 255);
  CHECK(get_weight(edge_focus(image, {{1, 3}, {-scale, 0, scale}}), 32, 20) == 32);
}

TEST_CASE("a bad kernel or image is rejected by name") {
  const Image image(Size{8, 8});
  CHECK_THROWS_WITH(edge_focus(image, {}), ContainsSubstring("0x0"));
  CHECK_THROWS_WITH(edge_focus(image, make_noise_kernel({64, 1})), ContainsSubstring("1 to 63"));
  CHECK_THROWS_WITH(edge_focus(image, {{2, 2}, {1, 2, 3}}), ContainsSubstring("3 values"));
  CHECK_THROWS_WITH(edge_focus(image, {{2, 1}, {1, NAN}}), ContainsSubstring("not finite"));
  CHECK_THROWS_WITH(edge_focus(image, {{2, 1}, {0, 0}}), ContainsSubstring("all zeros"));
  CHECK_THROWS_AS(edge_focus(Image{}), UsageError);
  CHECK_THROWS_AS(edge_focus(image, default_edge_kernel(), {Device::Kind::cuda, 1000}),
                  DeviceError);
}

TEST_CASE("a box has full weight inside and a little outside") {
  const WeightMap map = box_focus({10, 8}, {2, 3, 4, 2});
  CHECK(std::ranges::count(map.weights, 255) == 8);
  CHECK(std::ranges::count(map.weights, 16) == 72);
  CHECK(get_weight(map, 2, 3) == 255);
  CHECK(get_weight(map, 5, 4) == 255);
}

TEST_CASE("a box is clipped to the image and rejected if nothing is left") {
  CHECK((box_focus({10, 8}, {-5, 6, 8, INT_MAX}) == box_focus({10, 8}, {0, 6, 3, 2})));
  const Rect box = GENERATE(Rect{10, 0, 5, 5}, Rect{0, -5, 5, 5}, Rect{2, 2, 0, 3},
                            Rect{5, 5, -3, -3}, Rect{INT_MAX, 0, INT_MAX, 1});
  CHECK_THROWS_AS(box_focus({10, 8}, box), UsageError);
}

}  // namespace likeness::test
