#include "cli/workspace.hpp"

#include <iterator>
#include <nlohmann/json.hpp>
#include <sstream>

#include "app/media/decoding/image_file.hpp"
#include "app/settings/files.hpp"
#include "support/catch.hpp"
#include "support/images.hpp"

namespace likeness::test {
namespace {

Arguments make_command(const std::string& line, const Arguments& extra_arguments = {}) {
  Arguments arguments = split_arguments(line);
  arguments.insert(arguments.begin(), LIKENESS_PROGRAM);
  arguments.append_range(extra_arguments);
  return arguments;
}

nlohmann::json get_json_value(const std::string& json, const std::string& pointer) {
  return nlohmann::json::parse(json).at(nlohmann::json::json_pointer(pointer));
}

}  // namespace

void Workspace::add_image(const std::string& name, unsigned seed) const {
  write(name, encode_ppm(make_scene_image(photo_size, seed)));
}

ProcessResult Workspace::run(const std::string& line, const Arguments& extra_arguments,
                             ProcessOptions options) const {
  options.directory = path();
  return run_process(make_command(line, extra_arguments), options);
}

ProcessResult Workspace::expect_success(const std::string& line, const Arguments& extra_arguments,
                                        ProcessOptions options) const {
  ProcessResult result = run(line, extra_arguments, std::move(options));
  INFO(line << '\n' << result.err);
  REQUIRE(result.status == 0);
  return result;
}

std::string Workspace::expect_failure(int status, const std::string& line) const {
  const ProcessResult result = run(line);
  INFO(line << '\n' << result.err);
  CHECK(result.status == status);
  CHECK(result.out.empty());
  return result.err;
}

std::unique_ptr<Process> Workspace::start_process(const std::string& line) const {
  auto process = std::make_unique<Process>(make_command(line + " --device cpu -j 1"),
                                           ProcessOptions{.directory = path()});
  const auto has_started = [&] { return process->read_stderr().contains("running on"); };
  REQUIRE(wait_until([&] { return has_started() || !process->is_running(); }));
  INFO(process->read_stderr());
  REQUIRE(has_started());
  return process;
}

StringSet Workspace::list_files(const std::string& directory) const {
  StringSet names;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(*this / directory)) {
    if (!entry.is_directory()) names.insert(entry.path().lexically_relative(*this / directory));
  }
  return names;
}

std::string Workspace::read_text(const std::string& file) const {
  return read_contents(*this / file);
}

Genome Workspace::load_genome(const std::string& file) const {
  return read_genome_file(*this / file).genome;
}

Image Workspace::load_image(const std::string& file) const {
  const ImageFile image_file(*this / file);
  return image_file.load(image_file.size()).image;
}

Arguments split_arguments(const std::string& line) {
  std::istringstream stream(line);
  return {std::istream_iterator<std::string>(stream), {}};
}

double get_json_number(const std::string& json, const std::string& pointer) {
  return get_json_value(json, pointer).get<double>();
}

std::string get_json_string(const std::string& json, const std::string& pointer) {
  return get_json_value(json, pointer).get<std::string>();
}

}  // namespace likeness::test
