// SVG exports as Chromium shows them. Each test case is one page and one launch.
#include <fmt/core.h>
#include <unistd.h>

#include <cmath>
#include <string>
#include <vector>

#include "app/media/animation/timeline.hpp"
#include "app/media/band_renderer.hpp"
#include "app/media/export.hpp"
#include "engine/core/color.hpp"
#include "support/catch.hpp"
#include "support/external_tools.hpp"
#include "support/genomes.hpp"
#include "support/images.hpp"
#include "support/temporary_directory.hpp"

namespace likeness::test {
namespace {

constexpr Size cell_size{240, 160};
constexpr int column_count = 6;
/// For anti-aliasing and blur kernels that differ from ours.
constexpr double max_rmse = 3;

/// A grid of cells, each with the image that it must show, centred on white.
class HtmlPage {
 public:
  /// Returns the path of an SVG export.
  std::filesystem::path export_svg(const Genome& genome, const ExportSettings& settings,
                                   const Recording* recording = nullptr) {
    const auto path = directory_ / fmt::format("{}.svg", file_count_++);
    write_export(genome, resolve_output(path), settings, recording);
    return path;
  }

  void add_cell(const std::string& label, const std::string& html, const Genome& expected,
                bool blur, Size size) {
    const Rect cell = get_cell(cells_.size());
    html_ += fmt::format(R"(<div style="left:{}px;top:{}px;width:{}px;height:{}px">{}</div>)",
                         cell.x, cell.y, cell.width, cell.height, html);
    const Image image = BandRenderer(expected, {size, blur}).render_image();
    Image padded(cell_size, white);
    for (int y = 0; y < size.height; ++y) {
      for (int x = 0; x < size.width; ++x) {
        padded.at(x + (cell.width - size.width) / 2, y + (cell.height - size.height) / 2) =
            composite_over(image.at(x, y), white);
      }
    }
    cells_.emplace_back(label, std::move(padded));
  }

  void check_screenshot(const std::string& script = "") {
    const auto page = directory_.write(
        "page.html",
        "<!doctype html><style>div{position:absolute;display:grid;place-items:center}</style>" +
            html_ + "<script>" + script + "</script>");
    std::vector<std::string> command{
        "chromium",
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--hide-scrollbars",
        "--force-device-scale-factor=1",
        fmt::format("--window-size={},{}", column_count * cell_size.width,
                    get_cell(cells_.size()).y + 2 * cell_size.height),
        "--user-data-dir=" + (directory_ / "profile").string(),
        "--screenshot=" + (directory_ / "page.png").string(),
        "file://" + page.string()};
    if (geteuid() == 0) command.emplace_back("--no-sandbox");
    capture_output(command);
    const Image screenshot = read_with_external_tool(directory_ / "page.png");
    for (std::size_t i = 0; i < cells_.size(); ++i) {
      const auto& [label, expected] = cells_[i];
      CAPTURE(i, label);
      CHECK(compute_rmse(Image(screenshot.view().crop(get_cell(i))), expected) < max_rmse);
    }
  }

 private:
  static Rect get_cell(std::size_t index) {
    return {static_cast<int>(index) % column_count * cell_size.width,
            static_cast<int>(index) / column_count * cell_size.height, cell_size.width,
            cell_size.height};
  }

  TemporaryDirectory directory_;
  int file_count_ = 0;
  std::string html_;
  std::vector<std::pair<std::string, Image>> cells_;
};

/// Triangles that overhang the canvas. As a placeholder: whole numbers and short colours.
Genome make_overhanging_genome(Size canvas, Color background, bool placeholder, unsigned seed) {
  Genome genome = make_random_genome(canvas, 8, background, seed, std::array{ShapeKind::triangle});
  genome.picture = {192, 128};
  for (Shape& shape : genome.shapes) {
    for (float& coordinate : std::span(shape.geometry).first(6)) {
      coordinate = std::round(2 * coordinate - static_cast<float>(canvas.height) / 2);
    }
    if (!placeholder) continue;
    for (std::uint8_t* level : {&shape.color.r, &shape.color.g, &shape.color.b, &shape.color.a}) {
      *level -= *level % 17;
    }
  }
  return genome;
}

TEST_CASE("in Chromium an SVG is clipped, undistorted and independent of others on the page") {
  HtmlPage page;
  unsigned seed = 0;
  // The first canvas has the image's aspect ratio, and the second was rounded.
  for (const Size canvas : {Size{96, 64}, Size{50, 33}}) {
    for (const std::string variant : {"plain", "placeholder", "primitive"}) {
      for (const bool blur : {false, true}) {
        for (const Color background : {Color{34, 85, 136, 255}, clear_color}) {
          const Genome genome =
              make_overhanging_genome(canvas, background, variant == "placeholder", ++seed);
          const auto path = page.export_svg(
              genome,
              {.blur = blur,
               .layout = variant == "primitive" ? SvgLayout::primitive : SvgLayout::compact});
          const std::string label = fmt::format("{} width={} blur={} alpha={}", variant,
                                                canvas.width, blur, background.a);
          const auto make_img = [&](Size size) {
            return fmt::format(R"(<img src="{}" width="{}" height="{}">)", path.filename().string(),
                               size.width, size.height);
          };
          page.add_cell("inline " + label, read_contents(path), genome, blur, genome.picture);
          page.add_cell("wide " + label, make_img({240, 120}), genome, blur, {180, 120});
          page.add_cell("tall " + label, make_img({180, 160}), genome, blur, {180, 120});
        }
      }
    }
  }
  page.check_screenshot();
}

TEST_CASE("in Chromium an animated SVG shows each keyframe at its time, and loops") {
  const Genome result = make_overhanging_genome({96, 64}, {34, 85, 136, 255}, false, 1);
  Recording recording;
  for (const unsigned seed : {2, 3, 4})
    recording.add(make_overhanging_genome({96, 64}, {200, 85, 0, 255}, false, seed));
  HtmlPage page;
  for (const Animation animate : {Animation::shapes, Animation::evolution}) {
    for (const bool blur : {false, true}) {
      // So slow that the <img>, whose clock can't be set, stays on its first frame.
      const ExportSettings settings{
          .blur = blur, .animate = animate, .seconds = 3000, .frame_rate = 1.0 / 300};
      const Timeline timeline =
          animate == Animation::shapes
              ? make_build_up_timeline(result, settings.seconds, settings.frame_rate)
              : make_replay_timeline(recording.get_genomes(), result, settings.seconds,
                                     settings.frame_rate);
      const auto path = page.export_svg(result, settings, &recording);
      page.add_cell("img", fmt::format(R"(<img src="{}">)", path.filename().string()),
                    timeline.keyframes.front().to_genome(), blur, result.picture);
      for (const Keyframe& keyframe : timeline.keyframes) {
        // Odd frames are sampled in the second loop.
        const double seconds =
            (keyframe.begin + 0.5) / settings.frame_rate + keyframe.begin % 2 * settings.seconds;
        page.add_cell(
            fmt::format("at {} s, blur={}", seconds, blur),
            fmt::format(R"(<div data-seconds="{}">{}</div>)", seconds, read_contents(path)),
            keyframe.to_genome(), blur, result.picture);
      }
    }
  }
  page.check_screenshot(R"(
    for (const cell of document.querySelectorAll("[data-seconds]")) {
      cell.firstChild.pauseAnimations();
      cell.firstChild.setCurrentTime(cell.dataset.seconds);
    })");
}

}  // namespace
}  // namespace likeness::test
