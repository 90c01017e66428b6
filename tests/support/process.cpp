#include "support/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <system_error>
#include <thread>

namespace likeness::test {
namespace {

std::vector<std::string> make_environment(const ProcessOptions& options) {
  std::vector<std::string> entries;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    const std::string entry = *variable;
    if (!options.environment.contains(entry.substr(0, entry.find('=')))) entries.push_back(entry);
  }
  for (const auto& [name, value] : options.environment) {
    if (value) entries.push_back(name + "=" + *value);
  }
  return entries;
}

std::vector<char*> make_pointer_array(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  for (std::size_t i = 0; i < strings.size(); ++i) pointers[i] = strings[i].data();
  return pointers;
}

}  // namespace

Process::Process(std::vector<std::string> arguments, const ProcessOptions& options) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  const auto redirect_stream = [&](int stream, const std::filesystem::path& file, int replacement) {
    posix_spawn_file_actions_addopen(&actions, stream, file.c_str(),
                                     stream == STDIN_FILENO ? O_RDONLY : O_WRONLY, 0);
    if (replacement >= 0) posix_spawn_file_actions_adddup2(&actions, replacement, stream);
  };
  redirect_stream(STDIN_FILENO, stream_directory_.write("in", options.input), -1);
  redirect_stream(STDOUT_FILENO, stream_directory_.write("out", ""), options.out_descriptor);
  redirect_stream(STDERR_FILENO, stream_directory_.write("err", ""), options.err_descriptor);
  if (!options.directory.empty())
    posix_spawn_file_actions_addchdir_np(&actions, options.directory.c_str());

  // Otherwise the child inherits the signals that nohup or a background shell ignores.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t all_signals;
  sigfillset(&all_signals);
  posix_spawnattr_setsigdefault(&attributes, &all_signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);

  std::vector<std::string> environment = make_environment(options);
  const int error =
      posix_spawnp(&pid_, arguments.at(0).c_str(), &actions, &attributes,
                   make_pointer_array(arguments).data(), make_pointer_array(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::system_category(), arguments[0]);
}

Process::~Process() {
  if (!is_running()) return;
  kill(pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
}

bool Process::is_running() {
  int status = 0;
  if (!status_ && waitpid(pid_, &status, WNOHANG) == pid_) {
    status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
  return !status_;
}

void Process::send_signal(int number) {
  if (is_running()) kill(pid_, number);
}

ProcessResult Process::wait(std::chrono::seconds timeout) {
  if (!wait_until([this] { return !is_running(); }, timeout) || !status_) {
    throw std::runtime_error("timeout waiting for the process; its output:\n" + read_stdout() +
                             read_stderr());
  }
  return {*status_, read_stdout(), read_stderr()};
}

ProcessResult run_process(std::vector<std::string> arguments, const ProcessOptions& options) {
  return Process(std::move(arguments), options).wait();
}

bool wait_until(const std::function<bool()>& condition, std::chrono::seconds timeout) {
  const auto deadline = std::chrono::steady_clock::now() + timeout;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return true;
}

}  // namespace likeness::test
