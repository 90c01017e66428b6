#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "app/media/animation/timeline.hpp"
#include "app/media/export.hpp"
#include "engine/core/color.hpp"
#include "likeness/error.hpp"
#include "likeness/render.hpp"
#include "support/catch.hpp"
#include "support/external_tools.hpp"
#include "support/genomes.hpp"
#include "support/images.hpp"
#include "support/temporary_directory.hpp"
#include "support/text.hpp"

namespace likeness::test {
namespace {

constexpr ExportSettings two_second_animation{
    .animate = Animation::shapes, .seconds = 2, .frame_rate = 5};

std::string probe_media(const std::filesystem::path& file, const std::string& entries) {
  return capture_output({"ffprobe", "-v", "error", "-count_packets", "-show_entries", entries,
                         "-of", "csv=p=0", file});
}

/// Decodes a GIF or WebP once, and returns the image at each multiple of 0.2 seconds.
std::vector<Image> decode_frames(const std::filesystem::path& file, Size size) {
  const std::filesystem::path strip_path = file.parent_path() / "frames.png";
  capture_output({"vips", "copy", file.string() + "[n=-1]", strip_path});
  const Image strip = read_with_external_tool(strip_path);
  std::istringstream delays(capture_output({"identify", "-format", "%T ", file}));
  std::vector<Image> frames;
  for (int top = 0, delay = 0; delays >> delay; top += size.height) {
    frames.insert(frames.end(), delay / 20,
                  Image(strip.view().crop({0, top, size.width, size.height})));
  }
  return frames;
}

Image make_background_image(const Genome& genome) {
  return Image(genome.picture, genome.background);
}

TEST_CASE("a build-up timeline is contiguous, monotonic and ends with all shapes") {
  const Genome genome = make_sample_genome(GENERATE(0, 1, 7, 500));
  const int frame_count = GENERATE(1, 2, 125);
  const Timeline timeline = make_build_up_timeline(genome, frame_count / 25.0, 25);
  CHECK(timeline.get_frame_count() == frame_count);
  CHECK(timeline.keyframes.front().begin == 0);
  CHECK(timeline.keyframes.back().to_genome() == genome);
  const auto is_discontinuous = [](const Keyframe& a, const Keyframe& b) {
    return a.end != b.begin || a.shape_count >= b.shape_count;
  };
  CHECK(std::ranges::adjacent_find(timeline.keyframes, is_discontinuous) ==
        timeline.keyframes.end());
}

TEST_CASE("a long run is recorded evenly, in bounded memory") {
  Recording recording;
  Genome genome = make_sample_genome(1);
  for (int generation = 0; generation < 20'000; ++generation) {
    genome.shapes[0].geometry[0] = static_cast<float>(generation);
    recording.add(genome);
  }
  const auto& samples = recording.get_genomes();
  REQUIRE(samples.size() == 1250);
  CHECK(samples.front().shapes[0].geometry[0] == 0);
  CHECK(samples[1000].shapes[0].geometry[0] == 16'000);
}

TEST_CASE("video has the requested duration, frame rate, size and colours") {
  const TemporaryDirectory directory;
  const std::string name = GENERATE("a.mp4", "a.webm");
  const Genome genome = make_sample_genome(20);
  write_export(genome, resolve_output(directory / name), two_second_animation);
  CHECK(probe_media(directory / name, "stream=width,height,r_frame_rate,nb_read_packets") ==
        "192,128,5/1,10\n");
  CHECK_THAT(probe_media(directory / name,
                         "stream=color_range,color_space,color_transfer,color_primaries"),
             StartsWith("tv,bt709,iec61966-2-1,bt709"));
  capture_output({"ffmpeg", "-i", directory / name, directory / "%d.png"});
  CHECK(compute_rmse(read_with_external_tool(directory / "1.png"), make_background_image(genome)) <
        2.5);
  CHECK(compute_rmse(read_with_external_tool(directory / "10.png"),
                     render(genome, genome.picture)) < 9);
}

TEST_CASE("video is at most 1080p by default, and has even sides") {
  const TemporaryDirectory directory;
  Genome genome = make_sample_genome(2);
  genome.picture = {3001, 4001};
  write_export(genome, resolve_output(directory / "a.mp4"), {.seconds = 0.04});
  CHECK(probe_media(directory / "a.mp4", "stream=width,height") == "810,1080\n");
  write_export(genome, resolve_output(directory / "a.mp4"), {.output_size = 101, .seconds = 0.04});
  CHECK(probe_media(directory / "a.mp4", "stream=width,height") == "76,100\n");
}

TEST_CASE("a missing ffmpeg is reported before the run") {
  const TemporaryDirectory directory;
  const std::string path = std::getenv("PATH");
  setenv("PATH", directory.path().c_str(), 1);
  CHECK_THROWS_WITH(check_export(resolve_output(directory / "a.webm"), {}, {64, 64}),
                    ContainsSubstring("install ffmpeg"));
  setenv("PATH", path.c_str(), 1);
}

TEST_CASE("an ffmpeg without the format's encoder is rejected before the run") {
  const TemporaryDirectory directory;
  permissions(directory.write("ffmpeg",
                              "#!/bin/sh\necho ' V....D libx264rgb  libx264-based'\n"
                              "echo ' V....D libvpx-vp9  VP9'\n"),
              std::filesystem::perms::owner_all);
  const std::string path = std::getenv("PATH");
  setenv("PATH", directory.path().c_str(), 1);
  CHECK_NOTHROW(check_export(resolve_output(directory / "a.webm"), {}, {64, 64}));
  CHECK_THROWS_WITH(check_export(resolve_output(directory / "a.mp4"), {}, {64, 64}),
                    ContainsSubstring("encoder libx264"));
  setenv("PATH", path.c_str(), 1);
}

TEST_CASE("GIF and WebP have the requested duration, from the background to the result") {
  const TemporaryDirectory directory;
  const std::string name = GENERATE("a.gif", "a.webp");
  const Genome genome = make_sample_genome(40);
  write_export(genome, resolve_output(directory / name), two_second_animation);
  CHECK(capture_output({"identify", "-format", "%T ", directory / name}) ==
        "20 20 20 20 20 20 20 20 40 ");
  capture_output({"convert", directory / name, "-coalesce", directory / "%d.png"});
  CHECK(compute_rmse(read_with_external_tool(directory / "0.png"), make_background_image(genome)) <
        1);
  CHECK(compute_rmse(read_with_external_tool(directory / "8.png"), render(genome, genome.picture)) <
        5);
}

TEST_CASE("each delta frame of a GIF or WebP decodes to its keyframe") {
  const TemporaryDirectory directory;
  const std::string name = GENERATE("a.gif", "a.webp");
  const int alpha = GENERATE(0, 128, 255);
  CAPTURE(name, alpha);
  Genome genome = make_sample_genome(8);
  genome.background.a = static_cast<std::uint8_t>(alpha);
  genome.shapes[3].color.a = 0;  // Its frame changes nothing.
  write_export(genome, resolve_output(directory / name), two_second_animation);

  const bool is_gif = name == "a.gif";
  if (is_gif) genome.background = composite_over(genome.background, white);
  const Timeline timeline =
      make_build_up_timeline(genome, two_second_animation.seconds, two_second_animation.frame_rate);
  const std::vector<Image> frames = decode_frames(directory / name, genome.picture);
  for (const Keyframe& keyframe : timeline.keyframes) {
    CAPTURE(keyframe.begin);
    CHECK(compute_rmse(frames.at(keyframe.begin), render(keyframe.to_genome(), genome.picture)) <=
          (is_gif ? 2 : 0));
  }
}

TEST_CASE("a GIF keyframe may exceed the maximum frame delay") {
  const TemporaryDirectory directory;
  write_export(make_sample_genome(1), resolve_output(directory / "a.gif"),
               {.seconds = 3600, .frame_rate = 1});
  CHECK(std::stod(probe_media(directory / "a.gif", "format=duration")) == Approx(3600));
}

TEST_CASE("numbered frames replay a recording and end on the result") {
  const TemporaryDirectory directory;
  const Genome first = make_sample_genome(3);
  const Genome result = make_sample_genome(9);
  Recording recording;
  recording.add(first);
  recording.add(make_sample_genome(6));
  ExportSettings settings = two_second_animation;
  settings.animate = Animation::evolution;
  const Output sequence = resolve_output(directory / "f%03d.png");
  CHECK_THROWS_AS(write_export(result, sequence, settings), UsageError);
  write_export(result, sequence, settings, &recording);
  CHECK(read_with_external_tool(directory / "f001.png") == render(first, first.picture));
  CHECK(read_with_external_tool(directory / "f010.png") == render(result, result.picture));
  CHECK_FALSE(exists(directory / "f011.png"));
}

TEST_CASE("an animated SVG shows the result in a viewer without SMIL") {
  const TemporaryDirectory directory;
  const Genome genome = make_sample_genome(40);
  Recording recording;
  recording.add(make_sample_genome(5));
  ExportSettings settings = two_second_animation;
  settings.animate = GENERATE(Animation::shapes, Animation::evolution);
  write_export(genome, resolve_output(directory / "a.svg"), settings, &recording);
  CHECK(count_occurrences(read_contents(directory / "a.svg"), R"(dur="2s")") ==
        (settings.animate == Animation::shapes ? 8 : 2));
  CHECK(compute_rmse(read_with_external_tool(directory / "a.svg"), render(genome, genome.picture)) <
        1.5);
}

}  // namespace
}  // namespace likeness::test
