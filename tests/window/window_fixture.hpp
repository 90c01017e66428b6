// window_fixture.hpp: a window on a small input image, in a temporary directory.
#pragma once
#include "app/window/view/viewport.hpp"
#include "formats/settings/options.hpp"
#include "likeness/genome.hpp"
#include "support/images.hpp"
#include "window_process.hpp"

namespace likeness::test {

inline constexpr Size input_size{96, 64};
inline constexpr int initial_shape_count = 20;

/// Contains photo.ppm.
struct InputDirectory : TemporaryDirectory {
  InputDirectory() { write("photo.ppm", encode_ppm(make_scene_image(input_size))); }

  /// Options for a quiet 12-shape CPU run on photo.ppm.
  [[nodiscard]] Options make_options(const char* output_name = "best.json") const;
  [[nodiscard]] Genome read_genome(const std::filesystem::path& name) const;
  [[nodiscard]] Image read_image(const std::filesystem::path& name) const;
  [[nodiscard]] bool has_file(const std::filesystem::path& name) const {
    return exists(*this / name);
  }
};

struct WindowFixture : InputDirectory, WindowProcess {
  /// Saves to best.json, and adds all shapes in the first generation.
  explicit WindowFixture(const std::vector<std::string>& extra_arguments = {}, int density = 1);

  /// Presses E, and returns the genome that was written.
  Genome export_now();
  /// The image's placement in a pane under `viewport`.
  [[nodiscard]] window::Placement get_placement(
      int pane_index, const window::Viewport& viewport = {},
      window::View view = window::View::side_by_side) const;
  /// Skips the bottom of the image area, which a notification may cover.
  [[nodiscard]] bool is_displayed(const Image& image, Rect area) const;
  /// Waits until the pane equals `render(genome)`.
  void wait_for_render(const Genome& genome, const window::Placement& placement);

 private:
  int export_count_ = 0;
};

}  // namespace likeness::test
