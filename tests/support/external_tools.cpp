#include "support/external_tools.hpp"

#include <sstream>
#include <stdexcept>

#include "support/process.hpp"

namespace likeness::test {

std::string capture_output(std::vector<std::string> arguments, std::string input) {
  const ProcessResult result = run_process(std::move(arguments), {.input = std::move(input)});
  if (result.status != 0) throw std::runtime_error(result.err);
  return result.out;
}

void write_with_external_tool(const Image& image, std::vector<std::string> arguments) {
  const std::string size =
      std::to_string(image.size.width) + "x" + std::to_string(image.size.height);
  arguments.insert(arguments.begin(), {"convert", "-size", size, "-depth", "8", "rgba:-"});
  capture_output(std::move(arguments), {reinterpret_cast<const char*>(image.pixels.data()),
                                        image.pixels.size() * sizeof(Color)});
}

Image read_with_external_tool(const std::filesystem::path& file) {
  const bool is_svg = file.extension() == ".svg";
  const std::string bytes = capture_output({"convert", is_svg ? "png:-" : file.string(), "-depth",
                                            "8", "-format", "%w %h ", "-write", "info:-", "rgba:-"},
                                           is_svg ? capture_output({"rsvg-convert", file}) : "");
  Size size;
  std::istringstream(bytes.substr(0, 20)) >> size.width >> size.height;
  const std::size_t pitch = Size{size.width, sizeof(Color)}.area();
  return Image({bytes.data() + bytes.size() - size.area() * sizeof(Color), size, pitch});
}

}  // namespace likeness::test
