#include "app/media/export.hpp"

#include <cmath>
#include <csignal>
#include <stop_token>

#include "app/io/output_file.hpp"
#include "app/media/band_renderer.hpp"
#include "likeness/render.hpp"
#include "support/catch.hpp"
#include "support/external_tools.hpp"
#include "support/genomes.hpp"
#include "support/images.hpp"
#include "support/temporary_directory.hpp"

namespace likeness::test {
namespace {

TEST_CASE("PNG and WebP store exactly the rendered pixels") {
  const TemporaryDirectory directory;
  const std::string name = GENERATE("a.png", "a.webp");
  Genome genome = make_sample_genome(20);
  genome.background.a = static_cast<std::uint8_t>(GENERATE(0, 255));
  write_export(genome, resolve_output(directory / name));
  CHECK(compute_rmse(read_with_external_tool(directory / name), render(genome, genome.picture)) ==
        0);
}

TEST_CASE("an image of several bands has no seam") {
  const TemporaryDirectory directory;
  const Genome genome = make_sample_genome(12);
  const Size size{2700, 1800};
  REQUIRE(BandRenderer(genome, {size}).render_band(0).size.height < size.height);
  write_export(genome, resolve_output(directory / "a.png"), {.output_size = size.width});
  capture_output(
      {"convert", directory / "a.png", "-crop", "2700x400+0+1400", directory / "foot.ppm"});
  CHECK(compute_rmse(read_with_external_tool(directory / "foot.ppm"),
                     render(genome, size, {0, 1400, 2700, 400})) < 0.1);
}

TEST_CASE("a JPEG of a transparent result is composited over white") {
  const TemporaryDirectory directory;
  Genome genome = make_sample_genome(5);
  genome.background = {0, 0, 0, 0};
  write_export(genome, resolve_output(directory / "a.jpg"));
  genome.background = {255, 255, 255};
  CHECK(compute_rmse(read_with_external_tool(directory / "a.jpg"), render(genome, genome.picture)) <
        2.5);
}

TEST_CASE("a blurred raster matches the blurred SVG") {
  const TemporaryDirectory directory;
  Genome genome = make_sample_genome(40);
  genome.background.a = static_cast<std::uint8_t>(GENERATE(0, 255));
  for (const char* name : {"a.png", "a.svg"}) {
    write_export(genome, resolve_output(directory / name), {.blur = true});
  }
  const Image raster = read_with_external_tool(directory / "a.png");
  // librsvg fades a transparent picture's edges further than a true Gaussian does.
  CHECK(compute_rmse(raster, read_with_external_tool(directory / "a.svg")) <
        (genome.background.a == 0 ? 6 : 4));
  CHECK(compute_rmse(raster, render(genome, genome.picture)) > 15);
}

TEST_CASE("a failed write is reported in every format") {
  std::signal(SIGPIPE, SIG_IGN);
  for (const Format format : {Format::png, Format::jpeg, Format::webp, Format::svg, Format::gif,
                              Format::mp4, Format::webm}) {
    CAPTURE(name_of(format));
    CHECK_THROWS_WITH(write_export(make_sample_genome(3), {"/dev/full", format}, {.seconds = 0.1}),
                      ContainsSubstring("No space left"));
  }
}

TEST_CASE("a cancelled animation or large raster leaves the existing file") {
  const TemporaryDirectory directory;
  const auto [name, settings] = GENERATE(table<std::string, ExportSettings>({
      {"a.png", {.output_size = 2700}},
      {"a.gif", {}},
      {"a.webp", {.animate = Animation::shapes}},
      {"a.svg", {.animate = Animation::evolution}},
      {"a.mp4", {}},
      {"%d.png", {}},
  }));
  CAPTURE(name);
  const Output output = resolve_output(directory / name);
  const auto path = directory.write(get_frame_output(output, 1).path.filename(), "finished");
  Recording recording;
  recording.add(make_sample_genome(2));
  std::stop_source stop_source;
  stop_source.request_stop();
  CHECK_THROWS_AS(write_export(make_sample_genome(3), output, settings, &recording, nullptr,
                               stop_source.get_token()),
                  ExportCancelled);
  CHECK(read_contents(path) == "finished");
  CHECK_NOTHROW(write_export(make_sample_genome(3), resolve_output(directory / "small.png"), {},
                             nullptr, nullptr, stop_source.get_token()));
}

TEST_CASE("unsupported export settings are rejected before the run") {
  const TemporaryDirectory directory;
  const auto check_output = [&](const char* name, const ExportSettings& settings) {
    check_export(resolve_output(directory / name), settings, {4000, 3000});
  };
  CHECK_NOTHROW(check_output("a.png", {.output_size = 32768}));
  CHECK_THROWS_AS(check_output("a.png", {.output_size = 32769}), UsageError);
  CHECK_THROWS_AS(check_output("a.svg", {.output_size = 0}), UsageError);
  CHECK_THROWS_WITH(check_output("a.webp", {.output_size = 20000}), ContainsSubstring("16383"));
  CHECK_THROWS_WITH(check_output("a.gif", {.frame_rate = 60}), ContainsSubstring("at most 50"));
  CHECK_THROWS_AS(check_output("a.mp4", {.seconds = NAN}), UsageError);
  CHECK_THROWS_AS(check_output("a%d.mp4", {}), UsageError);
  CHECK_THROWS_WITH(check_output("a.forza.json", {.blur = true}), ContainsSubstring("blur"));
  CHECK(std::filesystem::is_empty(directory.path()));
}

}  // namespace
}  // namespace likeness::test
