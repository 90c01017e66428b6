// video.cpp: MP4 and WebM, through an ffmpeg child process.
#include <fcntl.h>
#include <fmt/core.h>
#include <gio/gio.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <memory>
#include <string>
#include <system_error>

#include "app/media/encoders.hpp"
#include "engine/core/owned.hpp"

namespace likeness {
namespace {

/// Closes the child's standard input and waits for it. Returns whether its exit status is 0.
bool wait_for_exit(GSubprocess* process) {
  g_output_stream_close(g_subprocess_get_stdin_pipe(process), nullptr, nullptr);
  return g_subprocess_wait_check(process, nullptr, nullptr) != 0;
}

void destroy_process(GSubprocess* process) {
  g_subprocess_force_exit(process);  // No effect after it has exited.
  wait_for_exit(process);
  g_object_unref(process);
}

using Subprocess = Owned<GSubprocess, destroy_process>;

std::string_view get_encoder_name(Format format) {
  return format == Format::mp4 ? "libx264" : "libvpx-vp9";
}

/// Arguments separated by single spaces. None is a path or other user input.
std::string make_command(const Timeline& timeline, const RasterOptions& options, Format format,
                         bool to_stream) {
  const bool has_alpha =
      !options.over_white && timeline.keyframes.back().genome->background.a != 255;

  const std::string_view codec_options =
      format != Format::mp4 ? "-deadline realtime -cpu-used 7 -row-mt 1 -crf 22 -b:v 0"
      : to_stream           ? "-preset veryfast -crf 18 -movflags frag_keyframe+empty_moov"
                            : "-preset veryfast -crf 18 -movflags +faststart";
  // Players guess the colour space of untagged video. The tags are set on the frames, since from
  // ffmpeg 7.1 these override the encoder's options.
  constexpr std::string_view color_options =
      "-vf scale=out_color_matrix=bt709:flags=bicubic+accurate_rnd,"
      "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1";
  // The file: protocol makes standard output seekable, which writing an index requires.
  return fmt::format(
      "ffmpeg -nostdin -loglevel error -f rawvideo -pixel_format rgba -video_size {}x{} "
      "-framerate {} -i pipe:0 {} -pix_fmt {} -c:v {} {} -fflags +bitexact -f {} -y {}",
      options.size.width, options.size.height, timeline.frame_rate, color_options,
      has_alpha ? "yuva420p" : "yuv420p", get_encoder_name(format), codec_options, name_of(format),
      to_stream ? "pipe:1" : "file:/dev/stdout");
}

/// Standard input is a pipe. The caller keeps ownership of both descriptors.
Subprocess start_ffmpeg(const std::string& command, int stdout_descriptor, int stderr_descriptor) {
  const Owned<GSubprocessLauncher, g_object_unref> launcher(
      g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDIN_PIPE));
  g_subprocess_launcher_take_stdout_fd(launcher.get(),
                                       fcntl(stdout_descriptor, F_DUPFD_CLOEXEC, 0));
  g_subprocess_launcher_take_stderr_fd(launcher.get(),
                                       fcntl(stderr_descriptor, F_DUPFD_CLOEXEC, 0));
  // In a separate process group, ffmpeg does not receive the SIGINT of Ctrl-C.
  g_subprocess_launcher_set_child_setup(
      launcher.get(), [](void*) { setpgid(0, 0); }, nullptr, nullptr);
  const Owned<char*, g_strfreev> arguments(g_strsplit(command.c_str(), " ", 0));
  Owned<GError, g_error_free> error;
  Subprocess process(
      g_subprocess_launcher_spawnv(launcher.get(), arguments.get(), std::out_ptr(error)));
  if (process) return process;
  if (g_error_matches(error.get(), G_SPAWN_ERROR, G_SPAWN_ERROR_NOENT)) {
    throw Error("MP4 and WebM need ffmpeg, which is not on the PATH (apt install ffmpeg)");
  }
  throw Error(fmt::format("cannot start ffmpeg: {}", error->message));
}

/// A file in memory for a child's messages. Unlike a pipe, it never blocks the child.
Descriptor create_log() {
  const int descriptor = memfd_create("ffmpeg", MFD_CLOEXEC);
  if (descriptor < 0) throw Error("cannot start ffmpeg: " + std::generic_category().message(errno));
  return Descriptor(descriptor);
}

std::string read_log(const Descriptor& log, std::size_t max_bytes) {
  std::string text(max_bytes, '\0');
  text.resize(std::max<ssize_t>(0, pread(log.get(), text.data(), max_bytes, 0)));
  return text;
}

std::string get_first_line(const std::string& log) {
  return log.empty() ? "no reason given" : log.substr(0, log.find('\n'));
}

/// Returns false if the pipe was closed before the last frame.
bool write_frames(const Timeline& timeline, const RasterOptions& options, GOutputStream* pipe) {
  for (const Keyframe& keyframe : timeline.keyframes) {
    const Image image = BandRenderer(keyframe.to_genome(), options).render_image();
    for (int frame = keyframe.begin; frame < keyframe.end; ++frame) {
      throw_if_cancelled(options.stop_token);
      if (g_output_stream_write_all(pipe, image.pixels.data(), image.pixels.size() * sizeof(Color),
                                    nullptr, nullptr, nullptr) == 0) {
        return false;
      }
    }
  }
  return true;
}

}  // namespace

void require_encoder(Format format) {
  const Descriptor log = create_log();
  const bool success =
      wait_for_exit(start_ffmpeg("ffmpeg -hide_banner -encoders", log.get(), log.get()).get());
  const std::string encoders = read_log(log, 1 << 18);
  if (!success) throw Error("ffmpeg -encoders failed: " + get_first_line(encoders));
  if (!encoders.contains(fmt::format(" {} ", get_encoder_name(format)))) {
    throw Error(
        fmt::format("{} output needs the encoder {}, which the ffmpeg on the PATH lacks: "
                    "install an ffmpeg that has it, or choose another format",
                    name_of(format), get_encoder_name(format)));
  }
}

void write_video(const Timeline& timeline, const RasterOptions& options, Format format,
                 OutputFile& file) {
  const Descriptor log = create_log();
  const Subprocess process = start_ffmpeg(make_command(timeline, options, format, file.is_stream()),
                                          file.get_descriptor(), log.get());
  const bool is_complete =
      write_frames(timeline, options, g_subprocess_get_stdin_pipe(process.get()));
  const bool success = wait_for_exit(process.get());
  const std::string messages = read_log(log, 400);
  // ffmpeg exits with status 0 if only the trailer cannot be written, as on a full disk.
  if (!success || messages.contains("Error")) {
    if (messages.contains("Broken pipe")) throw ClosedPipe("the video's output pipe was closed");
    throw Error(fmt::format("cannot write {}: ffmpeg failed: {}", file.get_name(),
                            get_first_line(messages)));
  }
  if (!is_complete)
    throw Error(fmt::format("cannot write {}: ffmpeg exited early", file.get_name()));
}

}  // namespace likeness
