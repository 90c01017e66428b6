// Sample formats, colour tags and pixel geometry: an image is read as displayed, or is rejected.
#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <map>

#include "app/media/decoding/image_file.hpp"
#include "support/catch.hpp"
#include "support/external_tools.hpp"
#include "support/images.hpp"
#include "support/temporary_directory.hpp"

namespace likeness::test {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;
using Arguments = std::vector<std::string>;

constexpr Size test_size{16, 16};
constexpr Color srgb_color{200, 100, 50};
// The same colour in other encodings, computed from the standards' matrices and curves.
constexpr Color display_p3_color{187, 105, 62};
constexpr Color bt2020_color{171, 111, 63};
constexpr Color adobe_rgb_color{177, 100, 56};
constexpr Color linear_color{147, 32, 8};

Image load_image(const fs::path& file) {
  const ImageFile image_file(file);
  return image_file.load(image_file.size()).image;
}

double compute_error(const fs::path& file, Color expected) {
  return compute_rmse(load_image(file), Image(test_size, expected));
}

template <typename Number>
std::string encode_little_endian(Number value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

std::string encode_big_endian(std::initializer_list<std::uint32_t> values) {
  std::string bytes;
  for (const std::uint32_t value : values) bytes += encode_little_endian(std::byteswap(value));
  return bytes;
}

std::string make_png_chunk(const std::string& type, const std::string& data) {
  std::uint32_t crc = ~0U;
  for (const unsigned char byte : type + data) {
    crc ^= byte;
    for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc & 1) * 0xedb88320;
  }
  return encode_big_endian({static_cast<std::uint32_t>(data.size())}) + type + data +
         encode_big_endian({~crc});
}

/// A PNG of one colour whose only ancillary chunks are `chunks`.
fs::path write_png(const TemporaryDirectory& directory, Color color, const std::string& chunks = {},
                   const std::string& prefix = "PNG24:") {
  const fs::path file = directory / "a.png";
  write_with_external_tool(Image(test_size, color), {"-strip", prefix + file.string()});
  constexpr std::size_t header_end = 33;
  return directory.write("a.png", read_contents(file).insert(header_end, chunks));
}

/// An uncompressed `test_size` TIFF that repeats `pixel`. `fields` maps a tag to its one value.
std::string make_tiff(std::map<std::uint16_t, std::uint32_t> fields, const std::string& pixel) {
  const auto data_size = static_cast<std::uint32_t>(pixel.size() * test_size.area());
  fields.insert({{256, 16}, {257, 16}, {258, 8}, {262, 2}, {273, 8}, {277, 3}, {279, data_size}});
  std::string bytes = "II*\0"s + encode_little_endian(8 + data_size);
  for (std::size_t index = 0; index < test_size.area(); ++index) bytes += pixel;
  bytes += encode_little_endian(static_cast<std::uint16_t>(fields.size()));
  for (const auto& [tag, value] : fields) {
    const bool is_dng_version = tag == 50706;  // Four bytes. The others are one 32-bit integer.
    bytes += encode_little_endian(tag) + (is_dng_version ? "\1\0\4\0\0\0"s : "\4\0\1\0\0\0"s) +
             encode_little_endian(value);
  }
  return bytes + std::string(4, '\0');
}

fs::path encode_heif(const fs::path& png, const std::string& extension, Arguments arguments) {
  const fs::path file = fs::path(png).replace_extension(extension);
  arguments.insert(arguments.begin(), {"heif-enc", png, "-q", "100", "-o", file});
  capture_output(std::move(arguments));
  return file;
}

TEST_CASE("decoding: PNG colour chunks are applied in their order of precedence") {
  const TemporaryDirectory directory;
  const std::string linear = make_png_chunk("gAMA", encode_big_endian({100000}));
  const std::string gamma_22 = make_png_chunk("gAMA", encode_big_endian({45455}));
  const std::string adobe_rgb = make_png_chunk(
      "cHRM", encode_big_endian({31270, 32900, 64000, 33000, 21000, 71000, 15000, 6000}));
  const std::pair<Color, std::string> cases[] = {
      {display_p3_color, make_png_chunk("cICP", "\x0c\x0d\0\1"s)},
      {display_p3_color, make_png_chunk("cICP", "\x0c\x0d\0\1"s) + linear},
      {bt2020_color, make_png_chunk("cICP", "\x09\x0d\0\1"s)},
      {linear_color, make_png_chunk("cICP", "\1\x08\0\1"s)},
      {linear_color, linear},
      {adobe_rgb_color, gamma_22 + adobe_rgb},
      {srgb_color, gamma_22},
      {srgb_color, make_png_chunk("sRGB", "\0"s) + linear},
  };
  for (const auto& [stored, chunks] : cases) {
    for (const char* prefix : {"PNG24:", "PNG64:"}) {
      CAPTURE(chunks, prefix);
      CHECK(compute_error(write_png(directory, stored, chunks, prefix), srgb_color) < 1.5);
    }
  }
  // Shadows are where an interpolated transform of linear samples fails.
  CHECK(compute_error(write_png(directory, {2, 2, 2}, linear, ""), {22, 22, 22}) < 1.5);
  CHECK(compute_error(write_png(directory, {2, 2, 2}, linear, "PNG48:"), {22, 22, 22}) < 1.5);
}

TEST_CASE("decoding: an unsupported cICP chunk is rejected by name") {
  const TemporaryDirectory directory;
  const auto [codes, expected] = GENERATE(table<std::string, std::string>({
      {"\x09\x10\0\1"s, "HDR"},
      {"\x09\x12\0\1"s, "HDR"},
      {"\1\1\0\0"s, "cICP limited range"},
      {"\x0a\1\0\1"s, "cICP colour primaries 10"},
      {"\1\x09\0\1"s, "cICP transfer characteristics 9"},
  }));
  CHECK_THROWS_WITH(ImageFile(write_png(directory, srgb_color, make_png_chunk("cICP", codes))),
                    ContainsSubstring(expected) && ContainsSubstring("a.png"));
}

TEST_CASE("decoding: nclx is applied or rejected, in AVIF and HEIC") {
  const TemporaryDirectory directory;
  const std::string extension = GENERATE(".avif", ".heic");
  capture_output({"vips", "icc_transform", write_png(directory, srgb_color), directory / "p3.png",
                  "p3", "--input-profile=srgb"});
  const std::string original = read_contents(encode_heif(directory / "p3.png", extension, {}));
  // heif-enc 1.15 ignores its nclx options, so the ICC profile's box is rewritten as an nclx box.
  const auto write_with_nclx = [&](char primaries, char transfer, char matrix) {
    const std::string nclx = "nclx"s + std::string{0, primaries, 0, transfer, 0, matrix, '\x80'};
    return directory.write("nclx" + extension,
                           std::string(original).replace(original.find("prof"), nclx.size(), nclx));
  };
  CHECK(compute_error(write_with_nclx(12, 13, 6), srgb_color) < 2);
  CHECK(compute_error(write_with_nclx(1, 13, 6), display_p3_color) < 2);
  CHECK_THROWS_WITH(ImageFile(write_with_nclx(9, 16, 9)), ContainsSubstring("HDR"));
  CHECK_THROWS_WITH(ImageFile(write_with_nclx(9, 18, 9)), ContainsSubstring("HDR"));
  CHECK_THROWS_WITH(ImageFile(write_with_nclx(1, 13, 8)),
                    ContainsSubstring("matrix coefficients 8"));
}

TEST_CASE("decoding: limited range is expanded in colour and rejected in monochrome") {
  const TemporaryDirectory directory;
  const fs::path png = write_png(directory, srgb_color);
  for (const std::string format : {"yuv444p", "gray", "gray10le"}) {
    const fs::path file = directory / (format + ".avif");
    capture_output({"ffmpeg", "-i", png, "-vf", "scale=out_range=tv,format=" + format,
                    "-color_range", "tv", "-colorspace", "smpte170m", "-crf", "0", file});
    if (format == "yuv444p") {
      CHECK(compute_error(file, srgb_color) < 2);
    } else {
      CHECK_THROWS_WITH(ImageFile(file), ContainsSubstring("limited range"));
    }
  }
}

TEST_CASE("decoding: premultiplied AVIF is unpremultiplied") {
  const TemporaryDirectory directory;
  const fs::path png = write_png(directory, {100, 50, 25, 128}, {}, "PNG32:");
  CHECK(compute_error(encode_heif(png, ".avif", {"--premultiplied-alpha"}), {200, 100, 50, 128}) <
        2);
}

TEST_CASE("decoding: wide TIFF samples and CIELAB are converted") {
  const TemporaryDirectory directory;
  const auto check_tiff = [&](const std::string& bytes, Color expected) {
    CHECK(compute_error(directory.write("a.tif", bytes), expected) < 1.5);
  };
  const std::string gray = std::string(4, '\x64');
  check_tiff(make_tiff({{258, 32}}, std::string(4, '\xc8') + gray + "2222"), srgb_color);
  check_tiff(make_tiff({{258, 32}, {262, 1}, {277, 1}}, gray), {100, 100, 100});
  // `srgb_color` is L* 53.6, a* 36.3, b* 45.4 under D65, and 54.2, 38.2, 46.3 under D50.
  const std::string lab = "\x47\x89\x4e\x24\x61\x2d";
  check_tiff(make_tiff({{258, 16}, {262, 8}, {277, 4}, {338, 2}}, lab + "\xff\xff"), srgb_color);
  check_tiff(make_tiff({{258, 16}, {262, 8}, {277, 4}, {338, 2}}, lab + "\xc0\xc0"),
             {200, 100, 50, 192});
  check_tiff(make_tiff({{262, 8}, {277, 4}, {338, 2}}, "\x89\x24\x2d\xc0"), {200, 100, 50, 192});
  check_tiff(make_tiff({{262, 8}}, "\x89\x24\x2d"), srgb_color);
  check_tiff(make_tiff({{262, 8}, {34377, 0}}, "\x8a\x26\x2e"), srgb_color);
}

TEST_CASE("decoding: a floating-point TIFF is converted from its profile") {
  const TemporaryDirectory directory;
  capture_output({"vips", "icc_transform", write_png(directory, {200, 100, 50, 128}, {}, "PNG32:"),
                  directory / "p3.tif", "p3", "--input-profile=srgb"});
  capture_output({"convert", directory / "p3.tif", "-define", "quantum:format=floating-point",
                  "-depth", "32", "-compress", "zip", directory / "float.tif"});
  CHECK(compute_error(directory / "float.tif", {200, 100, 50, 128}) < 1.5);
}

TEST_CASE("decoding: any other TIFF sample format is rejected by name") {
  const TemporaryDirectory directory;
  const auto check_rejection = [&](std::map<std::uint16_t, std::uint32_t> fields,
                                   const char* name) {
    const auto file = directory.write("a.tif", make_tiff(std::move(fields), std::string(16, '0')));
    CHECK_THROWS_WITH(ImageFile(file), ContainsSubstring(name));
    CHECK(classify_file(file) == FileKind::raster_image);
  };
  check_rejection({{258, 32}, {339, 3}}, "32-bit floating-point without an ICC profile");
  check_rejection({{258, 32}, {339, 3}, {262, 1}, {277, 1}}, "32-bit floating-point");
  check_rejection({{258, 16}, {339, 3}}, "16-bit floating-point");
  check_rejection({{258, 64}, {339, 3}}, "64-bit floating-point");
  check_rejection({{258, 16}, {339, 2}}, "16-bit signed integer");
  check_rejection({{258, 12}}, "12-bit unsigned integer");
  check_rejection({{258, 32}, {277, 4}, {338, 1}}, "premultiplied alpha");
  check_rejection({{262, 6}}, "YCbCr");
  check_rejection({{262, 9}}, "photometric interpretation 9");
}

TEST_CASE("decoding: camera RAW is rejected and classified") {
  const TemporaryDirectory directory;
  const std::pair<const char*, std::string> cases[] = {
      {"dng.tif", make_tiff({{254, 1}, {50706, 0x0401}}, "abc")},
      {"nef", make_tiff({{254, 1}, {330, 8}}, "abc")},
      {"pef", make_tiff({{262, 32803}, {277, 1}}, "a")},
      {"a.ARW", make_tiff({}, "abc")},
      {"cr2", "II*\0\x10\0\0\0CR\2\0\0\0\0\0"s},
      {"cr3", "\0\0\0\030ftypcrx \0\0\0\1"s},
      {"a.x3f", "FOVb"},
  };
  for (const auto& [name, bytes] : cases) {
    CAPTURE(name);
    const fs::path file = directory.write(name, bytes);
    CHECK_THROWS_WITH(ImageFile(file), ContainsSubstring("camera RAW"));
    CHECK(classify_file(file) == FileKind::camera_raw);
  }
}

TEST_CASE("decoding: a TIFF's thumbnail directory is skipped") {
  const TemporaryDirectory directory;
  std::string bytes = make_tiff({{254, 1}, {256, 4}, {257, 4}}, "\xc8\x64\x32");
  const std::string second_directory = make_tiff({}, "abc").substr(8 + 3 * test_size.area());
  bytes.replace(bytes.size() - 4, 4, encode_little_endian(static_cast<int>(bytes.size())));
  CHECK(compute_error(directory.write("a.tif", bytes + second_directory), srgb_color) == 0);
}

TEST_CASE("decoding: a JPEG that EXIF marks as Adobe RGB is converted") {
  const TemporaryDirectory directory;
  const fs::path file = directory / "a.jpg";
  write_with_external_tool(Image(test_size, adobe_rgb_color), {"-strip", "-quality", "100", file});
  const auto make_directory = [](std::uint32_t tag, std::uint32_t type, std::uint32_t count,
                                 std::uint32_t value) {
    return "\0\1"s + encode_big_endian({tag << 16 | type, count, value, 0});
  };
  // IFD0 points to the EXIF directory, and that to the interoperability index "R03".
  const std::string exif = "\xff\xe1\0\x46"s + "Exif\0\0MM\0*\0\0\0\x08"s +
                           make_directory(0x8769, 4, 1, 26) + make_directory(0xa005, 4, 1, 44) +
                           make_directory(1, 2, 4, 0x52303300);
  CHECK(compute_error(directory.write("a.jpg", read_contents(file).insert(2, exif)), srgb_color) <
        2);
}

TEST_CASE("decoding: non-square pixels are stretched") {
  const TemporaryDirectory directory;
  const fs::path file = directory / GENERATE("a.tif", "a.png", "a.jpg", "a.bmp");
  const auto [density, expected] = GENERATE(table<std::string, Size>(
      {{"200x100", {64, 64}}, {"100x200", {128, 32}}, {"300x299", {64, 32}}}));
  CAPTURE(file, density);
  const Image image = make_scene_image({64, 32});
  write_with_external_tool(
      image, {"-units", "PixelsPerInch", "-density", density, "-quality", "100", file});
  CHECK(ImageFile(file).size() == expected);
  CHECK(load_image(file).size == expected);
  CHECK(compute_rmse(ImageFile(file).load({64, 32}).image, image) < 2);
}

TEST_CASE("decoding: JPEG XL is read, with its colour encoding") {
  const TemporaryDirectory directory;
  const fs::path file = directory / "a.jxl";
  const Image image = make_noise_image({19, 11});
  write_with_external_tool(image, {"-strip", directory / "noise.png"});
  capture_output({"cjxl", directory / "noise.png", file, "-d", "0"});
  CHECK(compute_rmse(load_image(file), image) < 1);
  CHECK(classify_file(file) == FileKind::raster_image);
  const std::string bytes = read_contents(file);
  CHECK_THROWS_WITH(load_image(directory.write("b.jxl", bytes.substr(0, bytes.size() / 2))),
                    ContainsSubstring("b.jxl is a truncated"));

  const fs::path ppm = directory.write("a.ppm", encode_ppm(Image(test_size, display_p3_color)));
  capture_output({"cjxl", ppm, file, "-d", "0.1", "-x", "color_space=RGB_D65_DCI_Rel_SRG"});
  CHECK(compute_error(file, srgb_color) < 2);
  capture_output({"cjxl", ppm, file, "-x", "color_space=RGB_D65_202_Rel_PeQ"});
  CHECK_THROWS_WITH(ImageFile(file), ContainsSubstring("HDR"));
}

fs::path write_svg(const TemporaryDirectory& directory, std::string_view attributes,
                   std::string_view body) {
  return directory.write("a.svg", fmt::format("<svg xmlns='http://www.w3.org/2000/svg' {}>{}</svg>",
                                              attributes, body));
}

TEST_CASE("decoding: an SVG is sharp at any size") {
  const TemporaryDirectory directory;
  const fs::path file = write_svg(directory, "viewBox='0 0 4 2'",
                                  "<rect width='1' height='2' fill='#c86432' opacity='.6'/>");
  const ImageFile image_file(file);
  CHECK(image_file.is_vector());
  CHECK(image_file.size() == Size{4, 2});
  const Image image = image_file.load({400, 200}).image;
  CHECK(image.at(99, 0) == Color{200, 100, 50, 153});
  CHECK(image.at(100, 0).a == 0);
  CHECK(image_file.load_alpha(8).value_or(WeightMap{}).size == Size{8, 4});
  CHECK(image_file.load_alpha(4) == WeightMap{{4, 2}, {153, 0, 0, 0, 153, 0, 0, 0}});
  CHECK(classify_file(file) == FileKind::svg);
  CHECK(classify_file(directory.write("unnamed", read_contents(file))) == FileKind::svg);
  CHECK(ImageFile(write_svg(directory, "width='2in' height='1in'", "")).size() == Size{192, 96});
  CHECK(ImageFile(write_svg(directory, "viewBox='0 0 1.5 .75'", "")).size() == Size{512, 256});
  CHECK_THROWS_WITH(ImageFile(write_svg(directory, "", "<g>")), ContainsSubstring("invalid SVG"));
}

TEST_CASE("decoding: an SVG loads no external file") {
  const TemporaryDirectory directory;
  const std::string png = write_png(directory, srgb_color);
  const auto get_alpha = [&](const std::string& uri) {
    const std::string body = fmt::format("<image href='{}' width='16' height='16'/>", uri);
    return load_image(write_svg(directory, "width='16' height='16'", body)).at(8, 8).a;
  };
  CHECK(get_alpha("a.png") == 0);
  CHECK(get_alpha("file://" + png) == 0);
  CHECK(get_alpha("data:image/png;base64," + capture_output({"base64", "-w0", png})) == 255);
}

TEST_CASE("resampling: pixel art is enlarged to exact blocks") {
  const TemporaryDirectory directory;
  Image sprite = make_noise_image({8, 6});
  for (Color& pixel : sprite.pixels) pixel = pixel.r < 128 ? srgb_color : Color{9, 9, 9, 90};
  write_with_external_tool(sprite, {directory / "a.png"});
  Image expected({56, 42});
  for (int y = 0; y < 42; ++y) {
    for (int x = 0; x < 56; ++x) expected.at(x, y) = sprite.at(x / 7, y / 7);
  }
  CHECK(ImageFile(directory / "a.png").load(expected.size).image == expected);
}

TEST_CASE("resampling: other images are interpolated, and transparent pixels stay transparent") {
  const TemporaryDirectory directory;
  Image ramp({16, 1});
  for (int x = 0; x < 16; ++x) ramp.at(x, 0) = {static_cast<std::uint8_t>(x * 16), 0, 0};
  ramp.at(15, 0) = {0, 255, 0, 0};
  write_with_external_tool(ramp, {directory / "a.png"});
  const Image image = ImageFile(directory / "a.png").load({64, 4}).image;
  for (int x = 2; x < 58; ++x) CHECK(image.at(x, 3).r == 4 * x - 6);
  CHECK(image.at(59, 0).g == 0);
  CHECK(image.at(60, 0).a == 0);
}

TEST_CASE("resampling: the alpha channel is exact at full size and a minimum when reduced") {
  const TemporaryDirectory directory;
  Image image({100, 50}, srgb_color);
  write_with_external_tool(image, {directory / "opaque.jpg"});
  CHECK_FALSE(ImageFile(directory / "opaque.jpg").load_alpha(100).has_value());

  image.at(33, 7).a = 0;
  write_with_external_tool(image, {directory / "a.png"});
  write_with_external_tool(image, {"-rotate", "-90", "-orient", "RightTop", directory / "a.tif"});
  for (const char* name : {"a.png", "a.tif"}) {
    const ImageFile image_file(directory / name);
    WeightMap expected{{100, 50}, std::vector<std::uint8_t>(5000, 255)};
    expected.weights[733] = 0;
    CHECK(image_file.load_alpha(4096) == expected);
    // At a scale of 0.3, the pixel covers x from 9.9 to 10.2 and y from 2.1 to 2.4.
    expected = {{30, 15}, std::vector<std::uint8_t>(450, 255)};
    expected.weights[69] = expected.weights[70] = 0;
    CHECK(image_file.load_alpha(30) == expected);
  }
}

}  // namespace
}  // namespace likeness::test
