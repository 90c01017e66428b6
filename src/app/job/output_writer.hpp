// output_writer.hpp: writes outputs concurrently, and collects their errors.
#pragma once
#include <filesystem>
#include <functional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "app/media/export.hpp"
#include "formats/settings/options.hpp"

namespace likeness {

class OutputWriter {
 public:
  /// Returns false if a write failed and no genome file was written. A genome file records
  /// `options`. See `write_export` for the last three parameters.
  bool write(const Genome& genome, std::span<const Output> outputs, const Options& options,
             const Recording* recording = nullptr, const Image* target = nullptr,
             const std::stop_token& stop_token = {});
  /// Calls `action`, and records any exception. Returns true if there was none.
  bool try_invoke(const std::function<void()>& action);
  /// Adds a line to the message of `throw_if_failed`.
  void add_error(const std::string& line);

  [[nodiscard]] const std::vector<std::filesystem::path>& get_written_paths() const {
    return written_paths_;
  }
  /// Whether a stop token cancelled an export.
  [[nodiscard]] bool is_cancelled() const { return is_cancelled_; }
  /// Throws an Error with a line for each failure, which is an ExportCancelled if `is_cancelled()`.
  /// If the only failure is a closed pipe, throws ClosedPipe.
  void throw_if_failed() const;

 private:
  std::vector<std::filesystem::path> written_paths_;
  std::string error_message_;
  bool is_pipe_closed_ = false;
  bool is_cancelled_ = false;
};

}  // namespace likeness
