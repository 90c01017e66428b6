// library.cpp: the median time of one library call, from pixels in memory to SVG text, on a device
// that is already initialized. `scripts/bench features` runs it on a file of raw RGBA pixels.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <fstream>
#include <map>
#include <print>
#include <stdexcept>
#include <string>
#include <tuple>
#include <vector>

#include "likeness/evolution.hpp"
#include "likeness/svg.hpp"

int main(int argc, char** argv) try {
  using namespace likeness;
  if (argc != 9) {
    throw std::invalid_argument("expected FILE WIDTH HEIGHT SHAPES EFFORT DEVICE THREADS REPEATS");
  }
  Image image({std::stoi(argv[2]), std::stoi(argv[3])});
  const auto byte_count = static_cast<std::streamsize>(sizeof(Color) * image.pixels.size());
  std::ifstream file(argv[1], std::ios::binary);
  if (!file.read(reinterpret_cast<char*>(image.pixels.data()), byte_count)) {
    throw std::runtime_error("cannot read WIDTH x HEIGHT RGBA pixels from FILE");
  }

  const std::map<std::string, Effort> efforts{
      {"draft", Effort::draft}, {"normal", Effort::normal}, {"best", Effort::best}};
  Settings settings;
  settings.stages[0].shapes = std::stoi(argv[4]);
  settings.effort = efforts.at(argv[5]);
  for (const DeviceInfo& info : list_devices()) {
    if (!name_of(info.device).starts_with(argv[6])) continue;
    settings.device = info.device;
    break;
  }
  settings.threads = std::stoi(argv[7]);
  warm_up(preferred_device(settings, image.size));

  std::vector<double> timings(std::max(1, std::stoi(argv[8])));
  for (double& seconds : timings) {
    const auto start = std::chrono::steady_clock::now();
    std::ignore = to_svg(Evolution({image}, settings).run());
    seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }
  std::ranges::sort(timings);
  std::println("{}", timings[timings.size() / 2]);
} catch (const std::exception& error) {
  std::fprintf(stderr, "library_bench: %s\n", error.what());
  return 1;
}
