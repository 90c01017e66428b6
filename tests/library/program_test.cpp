#ifdef HAS_PROGRAM
#include "install.hpp"
#include "support/images.hpp"

namespace likeness::test {
namespace {

void check_installation(const std::filesystem::path& prefix) {
  const TemporaryDirectory working_directory;
  working_directory.write("photo.ppm", encode_ppm(make_scene_image({48, 32})));
  run_checked(
      {prefix / "bin/likeness", "photo.ppm", "--config", "quick", "-n", "5", "-o", "out.svg"},
      {.directory = working_directory.path()});
  CHECK_THAT(read_contents(working_directory / "out.svg"), StartsWith("<svg"));
  // The window is a module, which the program must find where it was installed.
  run_checked(
      {prefix / "bin/likeness", "photo.ppm", "--watch", "--generations", "2", "-o", "seen.svg"},
      {.directory = working_directory.path(), .environment = {{"SDL_VIDEODRIVER", "dummy"}}});
  CHECK_THAT(read_contents(working_directory / "seen.svg"), StartsWith("<svg"));
  // Its libraries are the system's or its own, never the build or working directory's.
  CHECK_THAT(run_checked({"readelf", "--dynamic", prefix / "bin/likeness"}).out,
             !ContainsSubstring("[/") && !ContainsSubstring(":/") && !ContainsSubstring("::"));
  CHECK(read_contents(prefix / "share/likeness/configs/forza.toml") ==
        read_contents(LIKENESS_SOURCE_DIR "/configs/forza.toml"));
  CHECK_THAT(read_contents(prefix / "share/bash-completion/completions/likeness"),
             ContainsSubstring("--shape"));
  CHECK_THAT(read_contents(prefix / "share/doc/likeness/LICENSE"), StartsWith("MIT"));
}

}  // namespace

TEST_CASE("the installed program evolves a image with the configs installed beside it") {
  const TemporaryDirectory prefix;
  install_component("program", prefix.path());
  check_installation(prefix.path());
  CHECK_THAT(read_contents(prefix / "share/man/man1/likeness.1"), ContainsSubstring(".TH"));

  // This config is not in the source tree.
  prefix.write("share/likeness/configs/installed-only.toml", "shapes = 3\n");
  const auto photo = prefix.write("photo.ppm", encode_ppm(make_scene_image({48, 32})));
  run_checked(
      {prefix / "bin/likeness", photo, "--config", "installed-only", "-o", prefix / "a.svg"});
}

TEST_CASE("the Debian package contains a working program and lists its dependencies") {
  const TemporaryDirectory directory;
  const std::string config = LIKENESS_BINARY_DIR "/CPackConfig.cmake";
  run_checked({CPACK_PROGRAM, "--config", config, "-B", directory.path(), "-D",
               "CPACK_LIKENESS_NATIVE=ON"});
  std::string architecture = run_checked({"dpkg", "--print-architecture"}).out;
  architecture.pop_back();
  const auto package = directory / ("likeness_" LIKENESS_VERSION "_" + architecture + ".deb");

  const std::string depends = run_checked({"dpkg-deb", "--field", package, "Depends"}).out;
  for (const char* dependency : {"libvips", "libsdl2", "libtbb", "fonts-dejavu-core"}) {
    CHECK_THAT(depends, ContainsSubstring(dependency));
  }
  CHECK_THAT(depends, !ContainsSubstring("cuda") && !ContainsSubstring("-dev"));
  run_checked({"dpkg-deb", "--extract", package, directory / "root"});
  check_installation(directory / "root/usr");
}

TEST_CASE("CPack does not package a native build") {
  const TemporaryDirectory directory;
  run_checked({CMAKE_PROGRAM, "--preset", "local", "-S", LIKENESS_SOURCE_DIR, "-B",
               directory / "build", "-DCMAKE_CXX_COMPILER=" + std::string(CXX_COMPILER),
               "-DLIKENESS_CUDA=OFF", "-DLIKENESS_PROGRAM=OFF", "-DLIKENESS_TESTS=OFF"});
  // An invalid flag stops the portable build once it is configured, before it compiles for minutes.
  std::filesystem::create_directory(directory / "build/portable");
  directory.write("build/portable/CMakeCache.txt",
                  "CMAKE_CXX_FLAGS_RELEASE:STRING=-invalid-flag\n");
  const ProcessResult result =
      run_process({CPACK_PROGRAM, "--config", directory / "build/CPackConfig.cmake", "-B",
                   directory / "output"});
  CHECK(result.status != 0);
  CHECK_THAT(result.out, ContainsSubstring("-invalid-flag"));
  CHECK_THAT(read_contents(directory / "build/portable/CMakeCache.txt"),
             ContainsSubstring("LIKENESS_NATIVE:BOOL=FALSE"));
}

}  // namespace likeness::test
#endif
