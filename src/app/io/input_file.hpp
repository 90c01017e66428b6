// input_file.hpp: reading files and pipes, within a limit.
#pragma once
#include <filesystem>
#include <string>

#include "app/io/descriptor.hpp"

// Thread-safe. Failures throw an Error with the path and the cause. The path "-" is standard input.
namespace likeness {

/// The name of `path` in error messages.
[[nodiscard]] std::string get_input_name(const std::filesystem::path& path);

class InputFile {
 public:
  explicit InputFile(const std::filesystem::path& path);

  /// The next `count` bytes, or fewer at end of file.
  [[nodiscard]] std::string read(std::size_t count);
  /// Throws as soon as more than `max_bytes` have been read.
  [[nodiscard]] std::string read_to_end(std::size_t max_bytes);
  /// Whether the input can be read only once, as with a pipe.
  [[nodiscard]] bool is_stream() const;

 private:
  std::filesystem::path path_;
  Descriptor descriptor_;
};

/// The file's contents. Throws as soon as more than `max_bytes` have been read.
[[nodiscard]] std::string read_file(const std::filesystem::path& path, std::size_t max_bytes);

}  // namespace likeness
