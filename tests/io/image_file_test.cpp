#include "app/media/decoding/image_file.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <future>

#include "app/io/output_file.hpp"
#include "support/catch.hpp"
#include "support/external_tools.hpp"
#include "support/images.hpp"
#include "support/temporary_directory.hpp"

namespace likeness::test {
namespace {

using namespace std::string_literals;

Image decode_image(const std::filesystem::path& file) {
  const ImageFile image_file(file);
  return image_file.load(image_file.size()).image;
}

/// A JPEG with an EXIF block that holds only an orientation.
std::string add_exif_orientation(std::string jpeg, int orientation) {
  const std::string exif = "\xff\xe1\0\x22"s +
                           "Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"s +
                           static_cast<char>(orientation) + std::string(6, '\0');
  return jpeg.insert(2, exif);
}

TEST_CASE("a lossless image at its source size is decoded exactly") {
  const TemporaryDirectory directory;
  const std::string name = GENERATE("a.png", "a.tif", "a.bmp", "a.ppm", "a.webp");
  const Image image = make_scene_image({37, 23});
  write_with_external_tool(image,
                           {"-define", "webp:lossless=true", "-quality", "100", directory / name});
  CHECK(decode_image(directory / name) == image);
}

TEST_CASE("alpha and the colour beneath it are read exactly") {
  const TemporaryDirectory directory;
  const std::string depth = GENERATE("PNG32:", "PNG64:");
  const Image image = make_noise_image({19, 11});
  write_with_external_tool(image, {depth + (directory / "a.png").string()});
  CHECK(decode_image(directory / "a.png") == image);
}

TEST_CASE("lossy, grayscale and indexed images match ImageMagick") {
  const TemporaryDirectory directory;
  using ArgumentList = std::vector<std::string>;
  auto [name, options] = GENERATE(table<std::string, ArgumentList>({
      {"a.jpg", {"-interlace", "JPEG"}},
      {"a.gif", {}},
      {"a.heic", {"-quality", "95"}},
      {"a.avif", {"-quality", "95"}},
      {"a.png", {"-colorspace", "Gray", "-depth", "16"}},
      {"a.pgm", {"-colorspace", "Gray", "-depth", "4", "-compress", "none"}},
      {"a.pbm", {"-compress", "none"}},
  }));
  CAPTURE(name);
  options.push_back(directory / name);
  write_with_external_tool(make_scene_image({64, 64}), options);
  write_with_external_tool({Image({1, 1})}, {"+delete", directory / name, "-colorspace", "sRGB",
                                             directory / "seen.png"});
  CHECK(compute_rmse(decode_image(directory / name),
                     read_with_external_tool(directory / "seen.png")) < 4);
}

TEST_CASE("every EXIF orientation is applied, at full size and downscaled") {
  const TemporaryDirectory directory;
  write_with_external_tool(make_scene_image({160, 96}),
                           {"-quality", "95", directory / "plain.jpg"});
  for (int orientation = 1; orientation <= 8; ++orientation) {
    CAPTURE(orientation);
    const auto file = directory.write(
        "turned.jpg", add_exif_orientation(read_contents(directory / "plain.jpg"), orientation));
    capture_output({"convert", file, "-auto-orient", directory / "upright.png"});
    const ImageFile image_file(file);
    const ImageFile reference_file(directory / "upright.png");
    REQUIRE(image_file.size() == (orientation > 4 ? Size{96, 160} : Size{160, 96}));
    for (const Size size : {image_file.size(), with_longer_side(image_file.size(), 20)}) {
      CHECK(compute_rmse(image_file.load(size).image, reference_file.load(size).image) < 3);
    }
  }
}

TEST_CASE("an embedded profile is applied") {
  const TemporaryDirectory directory;
  write_with_external_tool(Image({8, 8}, {200, 100, 50}), {directory / "plain.tif"});
  capture_output({"vips", "icc_transform", directory / "plain.tif", directory / "wide.tif", "p3",
                  "--input-profile=srgb"},
                 {});
  capture_output({"convert", directory / "wide.tif", "-strip", directory / "untagged.tif"});
  CHECK(compute_rmse(decode_image(directory / "wide.tif"), decode_image(directory / "plain.tif")) <
        1.5);
  CHECK(compute_rmse(decode_image(directory / "untagged.tif"),
                     decode_image(directory / "plain.tif")) > 6);
}

TEST_CASE("resampling gives the requested size and preserves a uniform colour") {
  const TemporaryDirectory directory;
  const Size source_size = GENERATE(Size{1, 1}, Size{1, 5000}, Size{1001, 3}, Size{517, 389});
  const Color color = GENERATE(Color{13, 200, 255}, Color{250, 7, 99, 77});
  write_with_external_tool(Image(source_size, color), {directory / "a.png"});
  const ImageFile image_file(directory / "a.png");
  for (const int side : {1, 2, 7, 64, 255, 388, 700}) {
    CAPTURE(source_size.width, source_size.height, side);
    const Target target = image_file.load(with_longer_side(source_size, side));
    CHECK(target.picture == source_size);
    CHECK(target.image == Image(with_longer_side(source_size, side), color));
  }
}

TEST_CASE("downscaling does not shift the image") {
  const TemporaryDirectory directory;
  const std::string name = GENERATE("a.png", "a.jpg", "a.webp");
  write_with_external_tool(make_scene_image({803, 601}), {"-quality", "98", directory / name});
  capture_output({"convert", directory / name, "-scale", "67x50!", directory / "small.png"});
  CHECK(compute_rmse(ImageFile(directory / name).load({67, 50}).image,
                     decode_image(directory / "small.png")) < 4);
}

TEST_CASE("the RGB of transparent pixels does not affect downscaling") {
  const TemporaryDirectory directory;
  Image logo = make_logo_image({120, 90});
  write_with_external_tool(logo, {directory / "a.png"});
  for (Color& pixel : logo.pixels) pixel = pixel.a == 0 ? Color{255, 0, 255, 0} : pixel;
  write_with_external_tool(logo, {directory / "b.png"});
  const Image downscaled = ImageFile(directory / "a.png").load({31, 23}).image;
  CHECK(downscaled == ImageFile(directory / "b.png").load({31, 23}).image);
  CHECK(downscaled.at(0, 0).a == 0);
  CHECK(downscaled.at(15, 11).a == 255);
}

TEST_CASE("a path is taken literally, and the content decides the format") {
  const TemporaryDirectory directory;
  const Image image = make_scene_image({9, 7});
  write_with_external_tool(image, {directory / "a.png"});
  for (const std::string& bytes : {read_contents(directory / "a.png"), encode_ppm(image)}) {
    for (const char* name : {"a.jpg[shrink=2]", "100%d, b.JPG", "png:c", "@写真 [1].webp", "d"}) {
      CHECK(decode_image(directory.write(name, bytes)) == image);
    }
  }
}

TEST_CASE("an image from a pipe can be loaded more than once") {
  const TemporaryDirectory directory;
  const Image original = make_scene_image({200, 150});
  REQUIRE(mkfifo((directory / "pipe").c_str(), 0600) == 0);
  [[maybe_unused]] const auto writer =
      std::async(std::launch::async, [&] { write_file(directory / "pipe", encode_ppm(original)); });
  const ImageFile image_file(directory / "pipe");
  CHECK(image_file.load({20, 15}).image.size == Size{20, 15});
  CHECK(image_file.load(image_file.size()).image == original);
}

TEST_CASE("a truncated image is rejected by name") {
  const TemporaryDirectory directory;
  const std::string name =
      GENERATE("a.png", "a.jpg", "a.webp", "a.gif", "a.bmp", "a.tif", "a.ppm", "a.heic");
  write_with_external_tool(make_scene_image({128, 128}), {directory / name});
  const std::string bytes = read_contents(directory / name);
  for (const std::size_t byte_count : {24UZ, bytes.size() / 2, bytes.size() * 9 / 10}) {
    CAPTURE(name, byte_count);
    const auto file = directory.write(name, bytes.substr(0, byte_count));
    CHECK_THROWS_WITH(decode_image(file), ContainsSubstring(name + " is a truncated"));
    CHECK_THROWS_WITH(ImageFile(file).load({8, 8}), ContainsSubstring(name + " is a truncated"));
  }
}

TEST_CASE("a file that is not an image is rejected with its cause") {
  const TemporaryDirectory directory;
  CHECK_THROWS_WITH(ImageFile(directory / "missing.png"), ContainsSubstring("No such file"));
  CHECK_THROWS_WITH(ImageFile(directory.path()), ContainsSubstring("directory"));
  CHECK_THROWS_WITH(ImageFile(directory.write("a.png", "")), EndsWith("a.png is empty"));
  for (const char* text : {"hello", "%!PS-Adobe-3.0\n", "BMW owners' club, minutes"}) {
    CHECK_THROWS_WITH(ImageFile(directory.write("a.png", text)),
                      ContainsSubstring("is not an image"));
  }
}

TEST_CASE("an image above the pixel limit is rejected from its header") {
  const TemporaryDirectory directory;
  write_with_external_tool(Image({16, 16}), {directory / "a.jpg"});
  std::string jpeg = read_contents(directory / "a.jpg");
  jpeg.replace(jpeg.find("\xff\xc0") + 5, 4, "u0u0");  // 0x7530 is 30,000.
  CHECK_THROWS_WITH(ImageFile(directory.write("a.jpg", jpeg)),
                    ContainsSubstring("30000x30000") && ContainsSubstring("500 megapixels"));
}

TEST_CASE("images load concurrently") {
  const TemporaryDirectory directory;
  const Image original = make_scene_image({90, 60});
  write_with_external_tool(original, {directory / "a.png"});
  const std::array files{directory / "a.png", directory.write("a.ppm", encode_ppm(original))};
  std::vector<std::future<Image>> loads(16);
  for (std::size_t i = 0; i < loads.size(); ++i) {
    loads[i] = std::async(std::launch::async, decode_image, files[i % 2]);
  }
  for (auto& load : loads) CHECK(load.get() == original);
}

TEST_CASE("files are classified by content or by extension") {
  const TemporaryDirectory directory;
  CHECK(classify_file(directory.write("bare", encode_ppm(Image({2, 2})))) ==
        FileKind::raster_image);
  CHECK(classify_file(directory.write("damaged.JPG", "")) == FileKind::raster_image);
  CHECK(classify_file(directory.write("notes.txt", "hello")) == FileKind::other);
  CHECK(classify_file(directory.write("film.mp4", "\0\0\0 ftypisom\0\0\0\0isom"s)) ==
        FileKind::other);
  CHECK(classify_file(directory / "missing") == FileKind::other);
}

TEST_CASE("a saved weight map reads back as a mask, and scales to fit") {
  const TemporaryDirectory directory;
  const WeightMap map{{2, 2}, {0, 255, 10, 128}};
  write_pgm(map, directory / "a.pgm");
  CHECK(ImageFile(directory / "a.pgm").load_mask({2, 2}) == map);
  const WeightMap enlarged = ImageFile(directory / "a.pgm").load_mask({40, 30});
  REQUIRE(enlarged.weights.size() == 1200);
  CHECK(enlarged.weights[0] < 10);
  CHECK(enlarged.weights[39] > 245);
}

TEST_CASE("a mask's weights are multiplied by its alpha") {
  const TemporaryDirectory directory;
  write_with_external_tool(Image({3, 1}, {255, 255, 255, 51}), {directory / "a.png"});
  CHECK(ImageFile(directory / "a.png").load_mask({3, 1}).weights ==
        std::vector<std::uint8_t>(3, 51));
}

}  // namespace
}  // namespace likeness::test
