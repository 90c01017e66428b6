// main.cpp: the entry point of every test program. It skips [gpu] tests where there is no GPU.
#define CATCH_CONFIG_RUNNER
#include <iostream>

#include "likeness/device.hpp"
#include "support/catch.hpp"

int main(int argc, char** argv) try {
  constexpr int skip_exit_code = 77;  // ctest's SKIP_RETURN_CODE.

  Catch::Session session;
  if (const int status = session.applyCommandLine(argc, argv); status != 0) return status;

  auto& filters = session.configData().testsOrTags;
  const bool only_gpu = filters == std::vector<std::string>{"[gpu]"};
  const bool run_all = filters.empty() && !session.configData().listTags;
  if (only_gpu || run_all) {
    if (const std::string reason = likeness::why_no_gpu(); !reason.empty()) {
      std::cout << "Skipped the [gpu] tests: " << reason << '\n';
      if (only_gpu) return skip_exit_code;
      filters.emplace_back("~[gpu]");
    }
  }
  return session.run();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
