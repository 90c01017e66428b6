// main.cpp: write_manual SETTINGS_PAGE OUTPUT_DIRECTORY, which the build runs.
#include <cstdio>
#include <exception>
#include <filesystem>

#include "app/io/input_file.hpp"
#include "app/io/output_file.hpp"
#include "app/manual/manual.hpp"
#include "formats/settings/values/text.hpp"

int main(int argc, char** argv) {
  using namespace likeness;
  try {
    if (argc != 3) throw UsageError("usage: write_manual SETTINGS_PAGE OUTPUT_DIRECTORY");
    const std::filesystem::path output_directory = argv[2];
    write_file(output_directory / "likeness.1", syntax::format_man_page());
    write_file(output_directory / "likeness.bash", syntax::format_bash_completion());
    write_file(output_directory / "settings.md",
               syntax::update_settings_tables(read_file(argv[1], syntax::max_text_bytes)));
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "write_manual: %s\n", error.what());
    return 1;
  }
}
