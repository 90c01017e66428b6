#include <fmt/format.h>

#include "formats/settings/values/color_text.hpp"
#include "formats/settings/values/kernel_text.hpp"
#include "helpers.hpp"

namespace likeness::test {
namespace {

const Kernel expected_kernel{{3, 2}, {1, -0.5F, 0, 0.125F, 2, -4}};

std::string get_kernel_error(std::string_view text) {
  return get_error_message([&] { (void)syntax::parse_kernel_csv(text); });
}

std::string get_palette_error(std::string_view text) {
  return get_error_message([&] { (void)syntax::parse_palette_file(text); });
}

TEST_CASE("a kernel as spreadsheets save it gives the same numbers") {
  const auto* text =
      GENERATE("1,-0.5,0\n0.125,2,-4\n",
               "\xEF\xBB\xBF"
               "1,-0.5,0\r\n0.125,2,-4",
               "1,-0.5,0\r0.125,2,-4\r", "1;-0,5;0\n0,125;2;-4\n", "sep=;\n1;-0.5;0\n0.125;2;-4\n",
               "1\t-0,5\t0\n0,125\t2\t-4\n", "\"1\",\"-0,5\",\"0\"\n\"0,125\",\"2\",\"-4\"\n",
               "  1  -0.5  0\n  1/8  +2  -4E0\n",
               "My kernel, v2,,\n,,,\nA,B,C\n1, -0.5, 0,\n\n0.125, 2, \u22124,\n,,,\n",
               ",,,\n,1,-0.5,0\n,0.125,2,-4\n", "# saved 2 3\n1,-0.5,0\n0.125,2,-4\n");
  CAPTURE(text);
  CHECK(syntax::parse_kernel_csv(text) == expected_kernel);
}

TEST_CASE("a kernel that could be misread is rejected at its line") {
  CHECK_THAT(get_kernel_error("1,2,3\n4,5\n"), StartsWith("line 2: this row has 2 cells"));
  CHECK_THAT(get_kernel_error("1,2,3\n4,,6\n"), StartsWith("line 2: a cell is empty"));
  CHECK_THAT(get_kernel_error(",1,2\n3,4,5\n"), StartsWith("line 2: this row starts"));
  CHECK_THAT(get_kernel_error("1,2\n3,x\n"), StartsWith("line 2: 'x' is not a number"));
  CHECK_THAT(get_kernel_error("NaN,NaN\n1,2\n"), StartsWith("line 1: 'NaN'"));
  CHECK_THAT(get_kernel_error("#DIV/0!,#REF!\n1,2\n"), StartsWith("line 1: '#DIV/0!'"));
  CHECK_THAT(get_kernel_error("1,1e40\n"), StartsWith("line 1: '1e40'"));
  CHECK_THAT(get_kernel_error("1,\"1,250\"\n"), ContainsSubstring("ambiguous"));
  CHECK_THAT(get_kernel_error("0,0\n"), ContainsSubstring("other than 0"));
  CHECK_THAT(get_kernel_error(""), ContainsSubstring("other than 0"));
  std::string column;
  for (int i = 0; i <= limits::kernel_size; ++i) column += "1\n";
  CHECK_THAT(get_kernel_error(column), StartsWith("line 64: a kernel is at most"));
}

TEST_CASE("a kernel is the same from a file, an array and a flag") {
  const TemporaryDirectory directory;
  const auto file = directory.write("k, final.csv", "1,-0.5,0\n0.125,2,-4\n");
  CHECK(parse_flags({"--focus-kernel", file}).focus.kernel == expected_kernel);
  CHECK(parse_flags({"--focus-kernel", "1,-0.5,0; 1/8,2,-4"}).focus.kernel == expected_kernel);
  CHECK(parse_config_file("focus-kernel = [[1, -0.5, 0], [0.125, 2, -4]]").focus.kernel ==
        expected_kernel);
  CHECK(syntax::parse_kernel({"0,1,0,1,-4,1,0,1,0"}).size == Size{3, 3});
  const Kernel row{{9, 1}, std::vector<float>(9, 1)};
  CHECK(syntax::parse_kernel({syntax::format_kernel(row)}) == row);
}

TEST_CASE("a palette as programs save it gives the same colours") {
  const auto* text = GENERATE(
      "GIMP Palette\nName: Two\nColumns: 2\n#\n  0   0   0\tBlack\n255 128   7\tOrange 2\n",
      "\xEF\xBB\xBFGIMP Palette\r\n\r\n0 0 0\r\n255\t128\t7\r\n0 0 0 again",
      "GIMP Palette\nChannels: RGBA\n0 0 0 255 Untitled\n255 128 7 255 Untitled\n",
      "GIMP Palette\nChannels: RGBA\n#\n9 9 9 0 None\n0 0 0 255 A\n255 128 7 255 B\n",
      "GIMP Palette\n0 0 0 0\n255 128 7 0 is a name here\n", "#000000\r\nFF8007\r\n",
      "#000, #ff8007", "JASC-PAL\r\n0100\r\n2\r\n0 0 0\r\n255 128 7\r\n",
      "JASC-PAL\n0100\n3\n9 9 9 0\n0 0 0 255\n255 128 7 255\n",
      ";paint.net Palette File\n;Colors: 2\nFF000000\nFFff8007\n");
  CAPTURE(text);
  CHECK(syntax::parse_palette_file(text) == std::vector<Color>{{0, 0, 0}, {255, 128, 7}});
}

TEST_CASE("a palette as large as Pantone's is parsed, and is read back from a genome") {
  std::string text;
  for (int i = 0; i < 2400; ++i) text += fmt::format("{:06x}\n", i);
  const TemporaryDirectory directory;
  const Options options = parse_flags({"--palette", directory.write("large.hex", text)});
  REQUIRE(options.settings.palette.size() == 2400);
  const std::string json = format_genome({{8, 8}, {8, 8}, {}, {}}, options);
  CHECK(parse_genome(json).config.settings.palette == options.settings.palette);
}

TEST_CASE("a bad palette file is rejected at its line") {
  CHECK_THAT(get_palette_error("JASC-PAL\n0100\n2\n1 2 3\n"),
             EndsWith("2 colours, but there are 1"));
  CHECK_THAT(get_palette_error("255 128 100\n"), StartsWith("line 1: '255' is not rrggbb"));
  CHECK_THAT(get_palette_error("102030\nff102030\n"),
             StartsWith("line 2: 'ff102030' is not rrggbb"));
  CHECK_THAT(get_palette_error("GIMP Palette\n0 0 0\n1 256 3\n"), StartsWith("line 3: '1 256 3'"));
  CHECK_THAT(get_palette_error("GIMP Palette\n1 2\n"), StartsWith("line 2"));
  CHECK_THAT(get_palette_error("GIMP Palette\n"), ContainsSubstring("no colours"));
  std::string oversized_palette = "GIMP Palette\n";
  for (int i = 0; i <= limits::palette; ++i)
    oversized_palette += fmt::format("{} {} 0\n", i % 256, i / 256);
  CHECK_THAT(get_palette_error(oversized_palette),
             EndsWith(fmt::format("at most {} colours", limits::palette)));
  CHECK_THAT(get_error_message<Error>([] { parse_setting("palette", "missing.gpl"); }),
             ContainsSubstring("missing.gpl"));
}

}  // namespace
}  // namespace likeness::test
