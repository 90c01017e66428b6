#include "likeness/fitness.hpp"

#include <cstring>
#include <future>
#include <memory>

#include "likeness/error.hpp"
#include "simd_targets.hpp"
#include "support/images.hpp"
#include "surface.hpp"

namespace likeness::test {
namespace {

constexpr Color black{0, 0, 0};
constexpr Color white{255, 255, 255};
constexpr std::uint64_t max_pixel_error = 3 * 255 * 255;

std::uint64_t compute_reference_error(const Image& a, const Image& b) {
  std::uint64_t sum = 0;
  for (std::size_t i = 0; i < a.pixels.size(); ++i) {
    const Color p = a.pixels[i];
    const Color q = b.pixels[i];
    sum += (p.r - q.r) * (p.r - q.r) + (p.g - q.g) * (p.g - q.g) + (p.b - q.b) * (p.b - q.b);
  }
  return sum;
}

Image composite_image(Image image, int background) {
  for (Color& pixel : image.pixels) {
    for (std::uint8_t* channel : {&pixel.r, &pixel.g, &pixel.b}) {
      *channel = (*channel * pixel.a + background * (255 - pixel.a) + 127) / 255;
    }
    pixel.a = 255;
  }
  return image;
}

std::uint64_t compute_reference_composited_error(const Image& a, const Image& b) {
  return (compute_reference_error(composite_image(a, 0), composite_image(b, 0)) +
          compute_reference_error(composite_image(a, 255), composite_image(b, 255))) /
         2;
}

/// Memory for an 8K image, filled by whole rows to keep unoptimised tests quick.
struct Image8k {
  static constexpr Size size{7680, 4320};
  static constexpr std::size_t pitch = 4 * size.width;

  [[nodiscard]] std::uint8_t* get_row(int y) const { return bytes.get() + y * pitch; }
  [[nodiscard]] ImageView view(PixelOrder order) const { return {get_row(0), size, pitch, order}; }

  std::unique_ptr<std::uint8_t[]> bytes =
      std::make_unique_for_overwrite<std::uint8_t[]>(pitch * size.height);
};

}  // namespace

TEST_ON_EACH_DEVICE("the squared error equals a plain sum at every size") {
  const Size size = GENERATE(Size{1, 1}, Size{150, 150}, Size{201, 199}, Size{640, 480},
                             Size{1, 5000}, Size{20'001, 2});
  CAPTURE(size.width, size.height);
  const Image a = make_noise_image(size, 1);
  const Image b = make_noise_image(size, 2);
  const Surface packed_a(a, rgb, 0);
  const Surface packed_b(b, rgb, 1);
  const std::uint64_t expected = compute_reference_error(a, b);
  for_each_simd_target(device, [&] {
    CHECK(squared_error(a.view(), b.view(), device) == expected);
    CHECK(squared_error(packed_a.view(), packed_b.view(), device) == expected);
    CHECK(squared_error(a.view(), packed_a.view(), device) == 0);
  });
}

TEST_ON_EACH_DEVICE("no pixel is missed or counted twice at the end of a row") {
  for (int width = 1; width <= 40; ++width) {
    CAPTURE(width);
    const Image a = make_noise_image({width, 3}, 1);
    const Image b = make_noise_image({width, 3}, 2);
    const Surface packed(b, rgb, 0);
    for_each_simd_target(device, [&] {
      CHECK(squared_error(a.view(), b.view(), device) == compute_reference_error(a, b));
      CHECK(squared_error(a.view(), packed.view(), device) == compute_reference_error(a, b));
      CHECK(composited_error(a, b, device) == compute_reference_composited_error(a, b));
    });
  }
}

TEST_ON_EACH_DEVICE("byte order and pitch and garbage in padding or alpha change nothing") {
  const Image a = make_noise_image({67, 9}, 1);
  const Image b = make_noise_image({67, 9}, 2);
  const std::uint64_t expected = compute_reference_error(a, b);
  for (const PixelFormat& first : pixel_formats) {
    for (const PixelFormat& second : pixel_formats) {
      CAPTURE(first.bytes, second.bytes);
      const Surface p(a, first, 5);
      const Surface q(b, second, 64);
      for_each_simd_target(device,
                           [&] { CHECK(squared_error(p.view(), q.view(), device) == expected); });
    }
  }
}

TEST_ON_EACH_DEVICE("a sub-rectangle is scored without its surroundings") {
  const Image a = make_noise_image({201, 199}, 1);
  const Image b = make_noise_image({150, 150}, 2);
  const Rect region_a{13, 7, 101, 53};
  const Rect region_b{49, 97, 101, 53};
  const std::uint64_t expected =
      compute_reference_error(Image(a.view().crop(region_a)), Image(b.view().crop(region_b)));
  const Surface p(a, GENERATE(rgb, bgra), 3);
  const Surface q(b, GENERATE(rgb, bgra), 0);
  for_each_simd_target(device, [&] {
    CHECK(squared_error(p.view().crop(region_a), q.view().crop(region_b), device) == expected);
  });
}

TEST_ON_EACH_DEVICE("black against white at 8K passes 32 bits and stays exact") {
  const Image8k dark;
  const Image8k light;
  std::memset(dark.get_row(0), 0, Image8k::pitch * Image8k::size.height);
  std::memset(light.get_row(0), 255, Image8k::pitch * Image8k::size.height);
  for (const PixelOrder order : {PixelOrder::rgba, PixelOrder::bgr}) {
    const std::uint64_t error = squared_error(dark.view(order), light.view(order), device);
    CHECK(error == 6'472'120'320'000);
    CHECK(rmse(error, Image8k::size) == 255);
  }
}

TEST_ON_EACH_DEVICE("every row of an 8K image counts") {
  // Seven rows of noise repeat, and the last row alone is equal in both.
  constexpr int period = 7;
  static_assert((Image8k::size.height - 1) % period == 0);
  const Image band_a = make_noise_image({Image8k::size.width, period}, 1);
  const Image band_b = make_noise_image({Image8k::size.width, period}, 2);
  const Image8k a;
  const Image8k b;
  const int last = Image8k::size.height - 1;
  for (int y = 0; y <= last; ++y) {
    std::memcpy(a.get_row(y), &band_a.at(0, y % period), Image8k::pitch);
    std::memcpy(b.get_row(y), &(y < last ? band_b : band_a).at(0, y % period), Image8k::pitch);
  }
  b.get_row(last)[Image8k::pitch - 2] ^= 1;  // But for one level in the very last pixel.
  CHECK(squared_error(a.view(PixelOrder::rgba), b.view(PixelOrder::rgba), device) ==
        last / period * compute_reference_error(band_a, band_b) + 1);
}

TEST_ON_EACH_DEVICE("the worst error in one long row does not overflow") {
  const Size size{50'000, 1};
  const Image dark(size, black);
  const Image light(size, white);
  for_each_simd_target(device, [&] {
    CHECK(squared_error(dark.view(), light.view(), device) == max_pixel_error * size.area());
    CHECK(composited_error(dark, light, device) == max_pixel_error * size.area());
  });
}

TEST_ON_EACH_DEVICE("the composited error is the mean of the errors over black and over white") {
  const Size size = GENERATE(Size{1, 1}, Size{201, 199}, Size{640, 480});
  const Image a = make_noise_image(size, 1);
  const Image b = make_noise_image(size, 2);
  const std::uint64_t expected = compute_reference_composited_error(a, b);
  for_each_simd_target(device, [&] { CHECK(composited_error(a, b, device) == expected); });
}

TEST_ON_EACH_DEVICE("compositing ignores hidden colour and leaves opaque images as they are") {
  const Size size{50, 40};
  CHECK(composited_error(Image(size, {9, 99, 199, 0}), Image(size, {255, 0, 7, 0}), device) == 0);
  const Image a = make_scene_image(size, 1);
  const Image b = make_scene_image(size, 2);
  CHECK(composited_error(a, b, device) == compute_reference_error(a, b));
}

TEST_ON_EACH_DEVICE("several threads can score at once") {
  const Image a = make_noise_image({300, 300}, 1);
  const Image b = make_noise_image({300, 300}, 2);
  std::array<std::future<std::uint64_t>, 4> errors;
  for (auto& error : errors) {
    error =
        std::async(std::launch::async, [&] { return squared_error(a.view(), b.view(), device); });
  }
  for (auto& error : errors) CHECK(error.get() == compute_reference_error(a, b));
}

TEST_ON_EACH_DEVICE("a wrong or zero size is an error") {
  const Image image(Size{4, 3});
  const ImageView valid = image.view();
  for (const ImageView& invalid :
       {ImageView{valid.pixels, {3, 4}, 12}, ImageView{valid.pixels, {4, 2}, 16},
        ImageView{valid.pixels, {0, 3}, 16}, ImageView{valid.pixels, {4, -3}, 16},
        ImageView{valid.pixels, {4, 3}, 4}, ImageView{nullptr, {4, 3}, 16}}) {
    CHECK_THROWS_AS(squared_error(valid, invalid, device), UsageError);
    CHECK_THROWS_AS(squared_error(invalid, valid, device), UsageError);
  }
  CHECK_THROWS_AS(squared_error({}, {}, device), UsageError);

  Image truncated = image;
  truncated.pixels.pop_back();
  CHECK_THROWS_AS(composited_error(image, truncated, device), UsageError);
  CHECK_THROWS_AS(composited_error({}, {}, device), UsageError);
  CHECK_THROWS_WITH(composited_error(image, Image(Size{3, 4}), device),
                    ContainsSubstring("4x3 and 3x4"));
}

TEST_CASE("a GPU that can't be used is an error and not a quiet run on the CPU") {
  const Image image(Size{4, 3});
  const Device missing{Device::Kind::cuda, 1000};
  CHECK_THROWS_AS(squared_error(image.view(), image.view(), missing), DeviceError);
  CHECK_THROWS_AS(composited_error(image, image, missing), DeviceError);
}

TEST_CASE("a difference of one level in every channel is an RMSE of one") {
  const Size size{7, 5};
  CHECK(rmse(composited_error(Image(size, {1, 2, 3}), Image(size, {2, 1, 4})), size) == 1);
}

}  // namespace likeness::test
