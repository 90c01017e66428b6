// install.hpp: installs this build into a test's temporary directory.
#pragma once
#include "support/catch.hpp"
#include "support/process.hpp"

namespace likeness::test {

/// Runs a program that must succeed, and may be a whole build.
inline ProcessResult run_checked(const std::vector<std::string>& arguments,
                                 const ProcessOptions& options = {}) {
  ProcessResult result = Process(arguments, options).wait(std::chrono::minutes(30));
  CAPTURE(arguments, result.out, result.err);
  REQUIRE(result.status == 0);
  return result;
}

inline void install_component(const std::string& component, const std::filesystem::path& prefix) {
  run_checked({CMAKE_PROGRAM, "--install", LIKENESS_BINARY_DIR, "--component", component,
               "--prefix", prefix});
}

}  // namespace likeness::test
