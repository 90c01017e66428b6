// main.cpp: dispatches the command, and converts exceptions to a message and an exit status.
#include <tbb/global_control.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <vector>

#include "app/cli/batch/batch_list.hpp"
#include "app/cli/commands.hpp"
#include "app/io/output_file.hpp"
#include "app/job/interruption.hpp"
#include "app/job/log.hpp"
#include "app/media/export.hpp"
#include "app/settings/command_line.hpp"
#include "engine/measure/cgroup.hpp"

namespace likeness {
namespace {

int print_text(const std::string& text) {
  write_file("-", text);
  return 0;
}

int run_command(const CommandLine& command_line) {
  const Options& options = command_line.options;
  for (const std::string& warning : options.warnings) Log(false).warn(warning);
  // Settings::threads limits only the evolution; this limits rendering and scoring too.
  const tbb::global_control thread_limit(
      tbb::global_control::max_allowed_parallelism,
      options.settings.threads > 0 ? options.settings.threads : get_default_thread_count());
  switch (command_line.command) {
    case Command::render: return run_render_command(options);
    case Command::score: return run_score_command(options);
    case Command::devices: return run_devices_command();
    case Command::help: return print_text(command_line.help);
    case Command::version: return print_text("likeness " LIKENESS_VERSION "\n");
    case Command::evolve: break;
  }
  if (options.watch) return run_watch_command(options);
  return is_batch(options) ? run_batch_command(options) : run_evolve_command(options);
}

int run_program(const std::filesystem::path& program, std::span<const std::string> arguments) {
  // sqip calls its copy "primitive-linux-x64".
  if (program.filename().native().starts_with("primitive")) return run_primitive_command(arguments);
  if (!arguments.empty() && arguments.front() == "primitive") {
    return run_primitive_command(arguments.subspan(1));
  }
  return run_command(parse_command_line(arguments));
}

int report_failure(std::string_view message, int status) {
  Log(false).warn(message);
  return status;
}

// All outputs are closed. `exit` would also run the slow destructors of the CUDA context and of
// shared libraries, whose resources the kernel frees anyway.
[[noreturn]] void exit_process(int status) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  std::exit(status);  // The sanitizers report at exit.
#else
  std::quick_exit(status);
#endif
}

}  // namespace
}  // namespace likeness

int main(int argc, char** argv) {
  using namespace likeness;
  // A failed write must return an error, so that the other outputs are still saved.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  int status = exit_failure;
  try {
    status = run_program(argv[0], std::vector<std::string>(argv + 1, argv + argc));
  } catch (const ClosedPipe&) {
    terminate_by_signal(SIGPIPE);
  } catch (const ExportCancelled& cancellation) {
    status = report_failure(cancellation.what(), 0);  // The signal becomes the status below.
  } catch (const UsageError& error) {
    status = report_failure(error.what(), exit_usage);
  } catch (const std::bad_alloc&) {
    status = report_failure("out of memory", exit_failure);
  } catch (const std::exception& error) {
    status = report_failure(error.what(), exit_failure);
  }
  if (status == 0) reraise_interruption();
  exit_process(status);
}
