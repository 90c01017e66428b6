#include "install.hpp"

namespace likeness::test {
namespace {

namespace fs = std::filesystem;

/// Builds with pkg-config hidden, which is the only way in which libvips is found.
void build_project(const fs::path& source_directory, const fs::path& build_directory,
                   std::vector<std::string> options) {
  options.insert(options.begin(),
                 {CMAKE_PROGRAM, "-S", source_directory, "-B", build_directory, "-G",
                  CMAKE_GENERATOR, "-DCMAKE_CXX_COMPILER=" + std::string(CXX_COMPILER),
                  "-DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON"});
  run_checked(options);
  run_checked({CMAKE_PROGRAM, "--build", build_directory, "--parallel", "2"});
}

void check_evolve_example(const fs::path& program) {
  const ProcessResult result = run_checked({program});
  CHECK_THAT(result.err, StartsWith("generation "));
  CHECK(std::stod(result.err.substr(result.err.rfind(' '))) < 5);
  CHECK_THAT(result.out, StartsWith("<svg") && ContainsSubstring("</svg>"));
  CHECK_THAT(run_checked({"ldd", program}).out,
             !ContainsSubstring("libvips") && !ContainsSubstring("libSDL"));
}

}  // namespace

TEST_CASE("find_package gives an installed library that both examples run on") {
  const TemporaryDirectory directory;
  install_component("library", directory / "staged");
  fs::rename(directory / "staged", directory / "moved");
  build_project(LIKENESS_SOURCE_DIR "/examples", directory / "build",
                {"-DCMAKE_PREFIX_PATH=" + (directory / "moved").string()});
  check_evolve_example(directory / "build/evolve_example");
  // 201 x 199 pixels, each off by 10 in three channels.
  CHECK(run_checked({directory / "build/score_surfaces_example"}).out ==
        "error 11999700, RMSE 10\n");
}

TEST_CASE("FetchContent gives the library without oneTBB or SDL2 or libvips or Catch2") {
  const TemporaryDirectory build_directory;
  // No CUDA, no optimisation and one instruction set: this checks the build, not the kernels.
  build_project(LIKENESS_SOURCE_DIR "/tests/library/fetch", build_directory.path(),
                {"-DLIKENESS_CUDA=OFF", "-DLIKENESS_TBB=OFF", "-DCMAKE_DISABLE_FIND_PACKAGE_TBB=ON",
                 "-DCMAKE_BUILD_TYPE=Debug", "-DCMAKE_CXX_FLAGS_DEBUG=-DHWY_COMPILE_ONLY_STATIC",
                 "-DCMAKE_DISABLE_FIND_PACKAGE_SDL2=ON", "-DCMAKE_DISABLE_FIND_PACKAGE_Catch2=ON"});
  check_evolve_example(build_directory / "evolve_example");
  CHECK_THAT(run_checked({"ldd", build_directory / "evolve_example"}).out,
             !ContainsSubstring("libtbb"));
}

TEST_CASE("the manual shows the examples verbatim") {
  const fs::path source_directory = LIKENESS_SOURCE_DIR;
  const fs::path example = GENERATE("evolve.cpp", "score_surfaces.cpp");
  CHECK_THAT(read_contents(source_directory / "docs/library.md"),
             ContainsSubstring(read_contents(source_directory / "examples" / example)));
}

}  // namespace likeness::test
