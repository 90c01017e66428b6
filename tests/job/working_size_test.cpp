#include "app/job/working_size.hpp"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "support/catch.hpp"

namespace likeness::test {
namespace {

TEST_CASE("the default working size of an elongated image has the area of a 3:2 image") {
  const Options options;
  CHECK(get_working_size(options, {3000, 3000}) == Size{367, 367});
  CHECK(get_working_size(options, {3000, 2000}) == Size{367, 245});
  const Size image_size = GENERATE(Size{20000, 300}, Size{1080, 12000});
  CHECK(static_cast<double>(get_working_size(options, image_size).area()) ==
        Approx(367 * 245).epsilon(0.06));
}

TEST_CASE("only an output size, a pixel grid or a vector image enlarges the working size") {
  Options options;
  CHECK(get_working_size(options, {16, 16}) == Size{16, 16});
  CHECK(get_working_size(options, {16, 16}, true) == Size{367, 367});
  options.exports.output_size = 64;
  CHECK(get_working_size(options, {16, 16}) == Size{64, 64});
  options.outputs = {"a.forza.json"};
  CHECK(get_working_size(options, {16, 16}) == Size{352, 352});
}

TEST_CASE("a thin feature of the mask raises the working size of a decal") {
  Options options;
  options.settings.no_spill = true;
  constexpr Size image_size{1500, 1000};
  const auto get_size_for_bar = [&](int row_count) {
    AlphaMask mask{image_size, std::vector<std::uint8_t>(image_size.area())};
    std::fill_n(mask.values.begin(), row_count * image_size.width, 255);
    return get_working_size(options, image_size, false, mask);
  };
  CHECK(get_size_for_bar(200).width == 1024);
  CHECK(get_size_for_bar(4) == image_size);
}

}  // namespace
}  // namespace likeness::test
