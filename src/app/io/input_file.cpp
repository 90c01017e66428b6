#include "app/io/input_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>

#include "likeness/error.hpp"

namespace likeness {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void throw_read_error(const fs::path& path, int error) {
  throw Error(fmt::format("cannot read {}: {}", get_input_name(path),
                          std::generic_category().message(error)));
}

}  // namespace

std::string get_input_name(const fs::path& path) {
  return path == "-" ? "standard input" : path.string();
}

InputFile::InputFile(const fs::path& path)
    : path_(path),
      descriptor_(path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                              : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (descriptor_.get() < 0) throw_read_error(path, errno);
}

std::string InputFile::read(std::size_t count) {
  std::string bytes;
  std::array<char, 1 << 16> buffer;
  while (bytes.size() < count) {
    const std::size_t request_size = std::min(buffer.size(), count - bytes.size());
    const std::ptrdiff_t read_size = descriptor_.read({buffer.data(), request_size});
    if (read_size < 0) throw_read_error(path_, errno);
    if (read_size == 0) break;
    bytes.append(buffer.data(), static_cast<std::size_t>(read_size));
  }
  return bytes;
}

std::string InputFile::read_to_end(std::size_t max_bytes) {
  std::string bytes = read(max_bytes);
  if (!read(1).empty()) {
    throw Error(
        fmt::format("{} is too large: the limit is {} bytes", get_input_name(path_), max_bytes));
  }
  return bytes;
}

bool InputFile::is_stream() const {
  struct stat status{};
  return path_ == "-" || fstat(descriptor_.get(), &status) != 0 || !S_ISREG(status.st_mode);
}

std::string read_file(const fs::path& path, std::size_t max_bytes) {
  return InputFile(path).read_to_end(max_bytes);
}

}  // namespace likeness
