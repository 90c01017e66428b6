// Loading SDL2 and all that it links would slow the start of every run, so the window is a module.
#include <dlfcn.h>

#include <filesystem>
#include <string>

#include "app/cli/commands.hpp"
#include "app/cli/module/entry.hpp"
#include "likeness/error.hpp"

namespace likeness {
namespace {

void* load_window_module() {
  // Not $ORIGIN: under a sanitizer, which wraps dlopen, that is the sanitizer's directory.
  const std::filesystem::path program_directory =
      std::filesystem::read_symlink("/proc/self/exe").parent_path();
  std::string errors;
  // Beside the program in a build directory, and with the libraries once installed.
  for (const std::filesystem::path& directory :
       {program_directory, program_directory / LIKENESS_MODULE_DIRECTORY}) {
    if (void* module = dlopen((directory / LIKENESS_MODULE).c_str(), RTLD_NOW)) return module;
    errors += std::string("\n") + dlerror();
  }
  throw Error("cannot load the window module:" + errors);
}

}  // namespace

int run_watch_command(const Options& options) {
  void* entry_point = dlsym(load_window_module(), "likeness_watch");
  if (entry_point == nullptr) throw Error(dlerror());
  reinterpret_cast<decltype(&likeness_watch)>(entry_point)(options);
  return 0;
}

}  // namespace likeness
