// filename_lock.hpp: unused file names, reserved across processes.
#pragma once
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace likeness {

/// Reserves a name with a hidden lock file. Nothing is created under the name itself, so a killed
/// run leaves no empty output.
class FilenameLock {
 public:
  using PathLister = std::function<std::vector<std::filesystem::path>(const std::string& suffix)>;

  /// Takes the first of the suffixes "", "-2", "-3"... for which none of the files exists or is
  /// locked. Throws Error if their directory is not writable.
  explicit FilenameLock(const PathLister& list_paths);
  FilenameLock(const FilenameLock&) = delete;
  FilenameLock& operator=(const FilenameLock&) = delete;
  ~FilenameLock() { release(); }

  /// Removes every lock file of this process, before an exit that does not unwind its threads.
  static void release_all() noexcept;

  [[nodiscard]] const std::string& get_suffix() const { return suffix_; }

 private:
  bool try_lock(const std::vector<std::filesystem::path>& files);
  void release() noexcept;

  std::string suffix_;
  std::filesystem::path lock_path_;
};

}  // namespace likeness
