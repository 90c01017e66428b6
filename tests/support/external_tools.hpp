// external_tools.hpp: independent image encoders and decoders.
#pragma once
#include <filesystem>
#include <string>
#include <vector>

#include "likeness/image.hpp"

namespace likeness::test {

/// Runs a program and returns its standard output. Throws if its exit status is not 0.
std::string capture_output(std::vector<std::string> arguments, std::string input = {});

/// Encodes `image` with ImageMagick. The last of `arguments` is the output path.
void write_with_external_tool(const Image& image, std::vector<std::string> arguments);
/// Decodes `file` with librsvg or ImageMagick. It may end in a frame index, such as "[3]".
[[nodiscard]] Image read_with_external_tool(const std::filesystem::path& file);

}  // namespace likeness::test
