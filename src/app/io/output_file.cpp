#include "app/io/output_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <optional>
#include <random>
#include <system_error>
#include <tuple>

namespace likeness {
namespace {

namespace fs = std::filesystem;

constexpr mode_t new_file_mode = 0666;  // Before the umask.

std::string get_output_name(const fs::path& path) {
  return path == "-" ? "standard output" : path.string();
}

[[noreturn]] void throw_write_error(const fs::path& path, int error) {
  const std::string message = fmt::format("cannot write {}: {}", get_output_name(path),
                                          std::generic_category().message(error));
  if (error == EPIPE) throw ClosedPipe(message);
  throw Error(message);
}

/// An output path after resolution.
struct Destination {
  fs::path path;  ///< With symbolic links resolved. The file need not exist.
  std::optional<int> inherited_descriptor;  ///< Set for "-", /dev/stdout and /dev/fd/N.
  std::optional<struct stat> existing_status;

  [[nodiscard]] bool is_special() const {
    return existing_status && !S_ISREG(existing_status->st_mode);
  }
};

/// Throws if `path` exists and is not writable.
Destination resolve_destination(const fs::path& path) {
  if (path == "-") return {path, STDOUT_FILENO, {}};
  Destination destination{path, {}, {}};
  if (struct stat status{}; stat(path.c_str(), &status) == 0) {
    destination.existing_status = status;
  } else if (errno != ENOENT) {
    throw_write_error(path, errno);  // Includes ELOOP.
  }
  std::error_code ignored;
  for (fs::path& link = destination.path; is_symlink(link, ignored);) {
    if (fs::equivalent(link.parent_path(), "/proc/self/fd", ignored)) {
      return {path, std::stoi(link.filename()), {}};
    }
    link = link.parent_path() / read_symlink(link, ignored);
  }
  if (!path.has_filename() || is_directory(path, ignored)) throw_write_error(path, EISDIR);
  // rename() ignores the permissions of the file that it replaces.
  if (destination.existing_status && access(path.c_str(), W_OK) != 0)
    throw_write_error(path, errno);
  return destination;
}

/// Creates `file` and its parent directories. Returns -1, with `errno` set, on failure or if it
/// exists.
int create_exclusive(const fs::path& file, mode_t mode) {
  std::error_code error;
  if (file.has_parent_path()) create_directories(file.parent_path(), error);
  errno = error.value();
  return error ? -1 : open(file.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
}

/// An O_TMPFILE in the directory of `file`, so that SIGKILL leaves no partial file. Returns -1 if
/// it cannot be created, or cannot be linked later through /proc.
int create_unnamed_file(const fs::path& file, mode_t mode) {
  if (access("/proc/self/fd", X_OK) != 0) return -1;
  const fs::path directory = file.has_parent_path() ? file.parent_path() : ".";
  std::error_code ignored;
  create_directories(directory, ignored);
  return open(directory.c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, mode);
}

/// The name is random, since processes on several hosts may use one directory.
fs::path make_temporary_path(const fs::path& file) {
  std::random_device random;
  return file.parent_path() / fmt::format(".likeness-{:08x}{:08x}.tmp", random(), random());
}

}  // namespace

OutputFile::OutputFile(const fs::path& path, const fs::path& permissions_source) : path_(path) {
  const Destination destination = resolve_destination(path);
  std::optional<struct stat> existing_status = destination.existing_status;
  replaces_file_ = existing_status.has_value();
  if (struct stat status{}; !existing_status && stat(permissions_source.c_str(), &status) == 0 &&
                            S_ISREG(status.st_mode)) {
    existing_status = status;
  }
  if (destination.inherited_descriptor) {
    descriptor_.reset(fcntl(*destination.inherited_descriptor, F_DUPFD_CLOEXEC, 0));
  } else if (destination.is_special()) {
    descriptor_.reset(open(path.c_str(), O_WRONLY | O_CLOEXEC));
  } else {
    destination_ = destination.path;
    const mode_t mode = existing_status ? S_IRUSR | S_IWUSR : new_file_mode;
    descriptor_.reset(create_unnamed_file(destination_, mode));
    if (descriptor_.get() < 0) {
      temporary_path_ = make_temporary_path(destination_);
      descriptor_.reset(create_exclusive(temporary_path_, mode));
    }
  }
  if (descriptor_.get() < 0) throw_write_error(path, errno);
  if (existing_status && !is_stream()) {
    // Best effort: fchown() needs root, and some file systems have no modes.
    std::ignore = fchown(descriptor_.get(), existing_status->st_uid, existing_status->st_gid);
    std::ignore = fchmod(descriptor_.get(), existing_status->st_mode & ACCESSPERMS);
  }
}

OutputFile::~OutputFile() {
  if (!temporary_path_.empty()) unlink(temporary_path_.c_str());
}

std::string OutputFile::get_name() const { return get_output_name(path_); }

void OutputFile::write(std::string_view bytes) {
  if (!descriptor_.write(bytes)) throw_write_error(path_, errno);
}

void OutputFile::commit(bool durable) {
  // EINVAL: the file system does not support fsync.
  if (!is_stream() && (durable || replaces_file_) && fsync(descriptor_.get()) != 0 &&
      errno != EINVAL) {
    throw_write_error(path_, errno);
  }
  if (!is_stream() && temporary_path_.empty()) {
    // linkat() cannot replace a file, so link to a temporary path and rename that.
    temporary_path_ = make_temporary_path(destination_);
    const std::string descriptor_path = fmt::format("/proc/self/fd/{}", descriptor_.get());
    if (linkat(AT_FDCWD, descriptor_path.c_str(), AT_FDCWD, temporary_path_.c_str(),
               AT_SYMLINK_FOLLOW) != 0) {
      throw_write_error(path_, errno);
    }
  }
  // A network file system may report a full disk only on closing.
  if (!descriptor_.reset()) throw_write_error(path_, errno);
  if (is_stream()) return;
  if (rename(temporary_path_.c_str(), destination_.c_str()) != 0) throw_write_error(path_, errno);
  temporary_path_.clear();
  if (durable) sync_path(destination_.parent_path() / ".");
}

void write_file(const fs::path& path, std::string_view bytes, const fs::path& permissions_source) {
  OutputFile file(path, permissions_source);
  file.write(bytes);
  file.commit(true);
}

void sync_path(const fs::path& path) {
  const Descriptor descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (descriptor.get() >= 0) std::ignore = fsync(descriptor.get());
}

void copy_permissions(const fs::path& source, const fs::path& destination) {
  std::error_code error;
  const fs::perms permissions = fs::status(source, error).permissions();
  if (!error) fs::permissions(destination, permissions & fs::perms::all, error);
}

void check_writable(const fs::path& path) {
  // Opening and closing a FIFO would send end of file to its reader.
  if (!resolve_destination(path).is_special()) const OutputFile probe(path);
}

bool reserve_file(const fs::path& path) {
  const Descriptor descriptor(create_exclusive(path, new_file_mode));
  if (descriptor.get() >= 0) return true;
  const int error = errno;
  if (std::error_code ignored; !exists(symlink_status(path, ignored)))
    throw_write_error(path, error);
  return false;
}

}  // namespace likeness
