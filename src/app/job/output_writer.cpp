#include "app/job/output_writer.hpp"

#include <future>

#include "app/io/output_file.hpp"
#include "app/job/output_plan.hpp"
#include "app/job/partial_outputs.hpp"
#include "app/settings/files.hpp"

namespace likeness {
namespace {

namespace fs = std::filesystem;

// Frames that replace a sequence get temporary names until `write` returns, so that an exception
// leaves the existing sequence intact.
void write_staged(const Output& output, const ExportSettings& exports,
                  const std::function<void(const Output&)>& write) {
  if (!output.is_frame_sequence || !has_existing_file(output, exports)) return write(output);
  const PartialOutputs staging({output}, exports);
  const Output& staged = staging.get_outputs().front();
  const std::vector<fs::path> sources = list_output_files(staged, exports);
  try {
    write(staged);
  } catch (...) {
    std::error_code ignored;
    for (const fs::path& source : sources) fs::remove(source, ignored);
    throw;
  }
  const std::vector<fs::path> destinations = list_output_files(output, exports);
  for (std::size_t i = 0; i < sources.size(); ++i) {
    copy_permissions(destinations[i], sources[i]);
    fs::rename(sources[i], fs::weakly_canonical(destinations[i]));
  }
}

}  // namespace

bool OutputWriter::write(const Genome& genome, std::span<const Output> outputs,
                         const Options& options, const Recording* recording, const Image* target,
                         const std::stop_token& stop_token) {
  const auto write_output = [&](const Output& output) {
    if (output.format == Format::genome) {
      write_file(output.path, format_genome(genome, options));
    } else {
      write_staged(output, options.exports, [&](const Output& staged) {
        write_export(genome, staged, options.exports, recording, target, stop_token);
      });
      if (is_genome_format(output.format) && !is_stream(output.path)) sync_path(output.path);
    }
  };
  std::vector<std::future<void>> writes;
  for (const Output& output : outputs) {
    const auto launch_policy = writes.empty() ? std::launch::deferred : std::launch::async;
    writes.push_back(std::async(launch_policy, write_output, output));
  }

  const std::size_t previous_length = error_message_.size();
  bool has_genome_file = false;
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    if (!try_invoke([&] { writes[i].get(); })) continue;
    written_paths_.push_back(outputs[i].path);
    has_genome_file |= outputs[i].format == Format::genome && !is_stream(outputs[i].path);
  }
  return has_genome_file || error_message_.size() == previous_length;
}

bool OutputWriter::try_invoke(const std::function<void()>& action) {
  try {
    action();
    return true;
  } catch (const ClosedPipe&) {
    is_pipe_closed_ = true;
  } catch (const ExportCancelled& cancellation) {
    is_cancelled_ = true;
    add_error(cancellation.what());
  } catch (const std::bad_alloc&) {
    add_error("out of memory");
  } catch (const std::exception& error) {
    add_error(error.what());
  }
  return false;
}

void OutputWriter::add_error(const std::string& line) {
  error_message_ += (error_message_.empty() ? "" : "\n") + line;
}

void OutputWriter::throw_if_failed() const {
  if (is_cancelled_) throw ExportCancelled(error_message_);
  if (!error_message_.empty()) throw Error(error_message_);
  if (is_pipe_closed_) throw ClosedPipe("the output pipe was closed");
}

}  // namespace likeness
