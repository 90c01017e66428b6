// workspace.hpp: a temporary directory with an input image, in which the program runs.
#pragma once
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "likeness/genome.hpp"
#include "support/process.hpp"
#include "support/temporary_directory.hpp"

namespace likeness::test {

using Arguments = std::vector<std::string>;
using StringSet = std::set<std::string>;

inline constexpr Size photo_size{48, 32};

/// Initially contains "photo.ppm".
class Workspace : public TemporaryDirectory {
 public:
  Workspace() { add_image("photo.ppm"); }

  void add_image(const std::string& name, unsigned seed = 1) const;

  /// Runs the program on `line`, split at its spaces, followed by `extra_arguments`.
  ProcessResult run(const std::string& line, const Arguments& extra_arguments = {},
                    ProcessOptions options = {}) const;
  /// The same, for a run that must succeed.
  ProcessResult expect_success(const std::string& line, const Arguments& extra_arguments = {},
                               ProcessOptions options = {}) const;
  /// Returns the standard error of a run that must exit with `status`.
  [[nodiscard]] std::string expect_failure(int status, const std::string& line) const;
  /// Returns once the program has logged its device.
  [[nodiscard]] std::unique_ptr<Process> start_process(const std::string& line) const;

  /// Every file under `directory`, hidden ones too.
  [[nodiscard]] StringSet list_files(const std::string& directory = ".") const;
  [[nodiscard]] std::string read_text(const std::string& file) const;
  [[nodiscard]] Genome load_genome(const std::string& file) const;
  [[nodiscard]] Image load_image(const std::string& file) const;
};

[[nodiscard]] Arguments split_arguments(const std::string& line);

/// The value at a JSON pointer such as "/operators/grow/won".
[[nodiscard]] double get_json_number(const std::string& json, const std::string& pointer);
[[nodiscard]] std::string get_json_string(const std::string& json, const std::string& pointer);

}  // namespace likeness::test
