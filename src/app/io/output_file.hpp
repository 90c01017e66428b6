// output_file.hpp: atomic file output.
#pragma once
#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include "app/io/descriptor.hpp"
#include "likeness/error.hpp"

// Thread-safe. Failures throw an Error with the path and the cause. The path "-" is standard
// output. The program must ignore SIGPIPE.

namespace likeness {

/// EPIPE: the reader closed an output pipe. No message is printed for it.
class ClosedPipe : public Error {
 public:
  using Error::Error;
};

/// A temporary file that replaces `path` on `commit` and is removed otherwise. Parent directories
/// are created, symbolic links are followed, and a replaced file keeps its permissions. Devices and
/// pipes are written directly.
class OutputFile {
 public:
  /// A new file takes the permissions of `permissions_source`, if that is a regular file.
  explicit OutputFile(const std::filesystem::path& path,
                      const std::filesystem::path& permissions_source = {});
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  /// Flushes the data to disk before the rename if it replaces a file. With `durable` it always
  /// does, and flushes the directory afterwards, so the file survives a power loss.
  void commit(bool durable = false);

  /// The name in error messages.
  [[nodiscard]] std::string get_name() const;
  /// For a child process to write to.
  [[nodiscard]] int get_descriptor() const { return descriptor_.get(); }
  /// Whether the output is a pipe or a device, which is not seekable.
  [[nodiscard]] bool is_stream() const { return destination_.empty(); }

 private:
  std::filesystem::path path_;
  std::filesystem::path destination_;     ///< `path_`, with links followed.
  std::filesystem::path temporary_path_;  ///< Empty while the file is unlinked.
  Descriptor descriptor_;
  bool replaces_file_ = false;
};

/// Writes a whole OutputFile, durably.
void write_file(const std::filesystem::path& path, std::string_view bytes,
                const std::filesystem::path& permissions_source = {});

/// Flushes a regular file or a directory to disk, if it can be opened.
void sync_path(const std::filesystem::path& path);

/// Gives `destination` the permissions of `source`, if both exist and the file system has modes.
void copy_permissions(const std::filesystem::path& source,
                      const std::filesystem::path& destination);

/// Throws unless `path` is writable. Creates its parent directories, but not the file.
void check_writable(const std::filesystem::path& path);

/// Atomically creates an empty file and its parent directories. Returns false if `path` exists.
[[nodiscard]] bool reserve_file(const std::filesystem::path& path);

}  // namespace likeness
