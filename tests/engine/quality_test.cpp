// quality_test.cpp: the error that the default settings reach on a photograph and on faint images.
#include <algorithm>
#include <cmath>

#include "fixtures.hpp"
#include "support/devices.hpp"
#include "support/images.hpp"
#include "support/process.hpp"

namespace likeness::test {
namespace {

/// The photograph in the left panel of the README's image, box-filtered to 128 x 128.
Image load_photograph() {
  constexpr Size size{128, 128};
  const ProcessResult raw = run_process(
      {"convert", std::string(LIKENESS_SOURCE_DIR) + "/docs/images/result.webp", "-crop",
       "512x512+0+0", "+repage", "-scale", "128x128", "-depth", "8", "rgba:-"});
  REQUIRE(raw.out.size() == size.area() * sizeof(Color));
  return Image(ImageView{raw.out.data(), size, size.width * sizeof(Color)});
}

/// An opaque square with a soft shadow, over a white or a transparent background.
Image make_shadow_image(bool is_opaque) {
  Image image({96, 96});
  for (int y = 0; y < 96; ++y) {
    for (int x = 0; x < 96; ++x) {
      const double distance =
          std::hypot(std::max(std::abs(x - 48) - 20, 0), std::max(std::abs(y - 52) - 20, 0));
      const auto alpha = static_cast<std::uint8_t>(60 * std::exp(-distance * distance / 100));
      const auto gray = static_cast<std::uint8_t>(255 - alpha);
      image.at(x, y) = is_opaque ? Color{gray, gray, gray} : Color{0, 0, 0, alpha};
      if (std::max(std::abs(x - 48), std::abs(y - 48)) < 24) image.at(x, y) = {40, 90, 200};
    }
  }
  return image;
}

}  // namespace

TEST_CASE("the default search keeps its error on a photograph") {
  // Over 32 seeds the mean is 17.13 and the standard deviation 0.25, so a mean of 12 has a standard
  // error of 0.07. The bound is 3.5 standard errors from both 17.13 and 3% more.
  Settings settings = make_quick_settings(cpu, 100);
  settings.generations.reset();
  CHECK(compute_mean_rmse(load_photograph(), settings, 12) < 17.38);
}

TEST_ON_EACH_DEVICE("automatic alpha fits faint regions as well as the full range") {
  Image faint = make_scene_image({96, 72});
  for (Color& pixel : faint.pixels) pixel.a = 40;
  const int index = GENERATE(0, 1, 2);
  CAPTURE(index);
  const Image image = index == 0 ? faint : make_shadow_image(index == 2);
  Settings settings = make_quick_settings(device, 60);
  settings.generations.reset();
  // On the transparent shadow, one run's RMSE has a standard deviation of 10 to 15%.
  const int seed_count = index == 1 ? 32 : 6;
  const double automatic_rmse = compute_mean_rmse(image, settings, seed_count);
  settings.stages[0].alpha = AlphaRange{1, 255};
  CHECK(automatic_rmse < 1.1 * compute_mean_rmse(image, settings, seed_count));
}

}  // namespace likeness::test
