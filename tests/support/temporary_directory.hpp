// temporary_directory.hpp: files that last as long as a test.
#pragma once
#include <filesystem>
#include <string>
#include <string_view>

namespace likeness::test {

/// A new, empty directory, which the destructor removes recursively.
class TemporaryDirectory {
 public:
  TemporaryDirectory();
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;
  ~TemporaryDirectory();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::filesystem::path operator/(const std::filesystem::path& name) const {
    return path_ / name;
  }
  /// Writes the file `name`, creating its parent directories, and returns its path.
  std::filesystem::path write(const std::filesystem::path& name, std::string_view bytes) const;

 private:
  std::filesystem::path path_;
};

/// Throws if the file can't be opened.
[[nodiscard]] std::string read_contents(const std::filesystem::path& file);

}  // namespace likeness::test
