#include "app/job/focus_weights.hpp"

#include "helpers.hpp"
#include "support/images.hpp"

namespace likeness::test {
namespace {

Target make_downscaled_target() { return {make_scene_image({40, 30}), {400, 300}}; }

WeightMap make_map_from_flags(const std::vector<std::string>& flags) {
  return make_weight_map(parse_flags(flags).focus, make_downscaled_target(), {Device::Kind::cpu});
}

TEST_CASE("a focus box is in pixels of the source image, and covers all that it touches") {
  CHECK(make_map_from_flags({"--focus", "105,50,100,1"}) == box_focus({40, 30}, {10, 5, 11, 1}));
  CHECK(make_map_from_flags({"--focus", "390,0,999999999,10"}) ==
        box_focus({40, 30}, {39, 0, 1, 1}));
  CHECK_THAT(get_error_message([] { make_map_from_flags({"--focus", "400,0,5,5"}); }),
             ContainsSubstring("400x300"));
  CHECK_THAT(get_error_message([] { make_map_from_flags({"--focus", "1,2,3"}); }),
             ContainsSubstring("X,Y,W,H"));
}

TEST_CASE("every focus region counts, in flags, configs and saved configs") {
  const WeightMap map = make_map_from_flags({"--focus", "0,0,50,50", "--focus", "300,200,100,100"});
  CHECK(map.weights.front() == 255);
  CHECK(map.weights.back() == 255);
  CHECK(std::ranges::count(map.weights, 255) == 5 * 5 + 10 * 10);

  const std::vector<FocusRegion> boxes{Rect{1, 2, 3, 4}, Rect{5, 6, 7, 8}};
  CHECK(parse_config_file("focus = [[1, 2, 3, 4], [5, 6, 7, 8]]").focus.regions == boxes);
  const Options options = parse_flags(
      {"--focus", "1,2,3,4", "--focus", "edges", "--focus", "5,6,7,8", "--focus-kernel", "1,-1"});
  CHECK(options.focus.regions == std::vector<FocusRegion>{boxes[0], EdgeFocus{}, boxes[1]});
  CHECK(parse_config_file(format_config(options, ".")).focus == options.focus);
  CHECK(make_map_from_flags({"--focus", "0,0,50,50", "--focus", "none"}).weights.empty());
}

TEST_CASE("a kernel implies edges, and no choice gives no map") {
  const Image image = make_downscaled_target().image;
  CHECK(make_map_from_flags({"--focus", "Edges"}) == edge_focus(image));
  CHECK(make_map_from_flags({"--focus-kernel", "1,0,-1"}) ==
        edge_focus(image, {{3, 1}, {1, 0, -1}}));
  CHECK(make_map_from_flags({}).weights.empty());
}

TEST_CASE("a mask is scaled to the working size, whatever its name") {
  Image mask({8, 2}, {0, 0, 0});
  for (int x = 4; x < 8; ++x) mask.at(x, 0) = mask.at(x, 1) = {255, 255, 255};
  const TemporaryDirectory directory;
  const WeightMap map =
      make_map_from_flags({"--focus", directory.write("1,2,3,4", encode_ppm(mask))});
  REQUIRE(map.size == Size{40, 30});
  CHECK(map.weights.front() == 0);
  CHECK(map.weights.back() == 255);
}

}  // namespace
}  // namespace likeness::test
