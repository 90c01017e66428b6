#include "window_fixture.hpp"

#include "app/media/decoding/image_file.hpp"
#include "app/settings/files.hpp"
#include "formats/settings/setting.hpp"
#include "likeness/render.hpp"

namespace likeness::test {
namespace {

std::vector<std::string> make_arguments(const std::vector<std::string>& extra_arguments) {
  std::vector<std::string> arguments{"photo.ppm", "-o", "best.json", "--device", "cpu", "-j", "1"};
  arguments.insert(arguments.end(),
                   {"--instalments", "1", "-n", std::to_string(initial_shape_count)});
  arguments.append_range(extra_arguments);
  return arguments;
}

}  // namespace

Options InputDirectory::make_options(const char* output_name) const {
  Options options;
  options.inputs = {*this / "photo.ppm"};
  options.outputs = {*this / output_name};
  options.watch = options.quiet = true;
  apply_setting(options, "device", "cpu");
  apply_setting(options, "shapes", "12");
  apply_setting(options, "instalments", "1");
  return options;
}

Genome InputDirectory::read_genome(const std::filesystem::path& name) const {
  return read_genome_file(*this / name).genome;
}

Image InputDirectory::read_image(const std::filesystem::path& name) const {
  const ImageFile file(*this / name);
  return file.load(file.size()).image;
}

WindowFixture::WindowFixture(const std::vector<std::string>& extra_arguments, int density)
    : WindowProcess(path(), make_arguments(extra_arguments), density) {
  wait_for_shapes(initial_shape_count);
}

Genome WindowFixture::export_now() {
  const std::string suffix = ++export_count_ == 1 ? "" : "-" + std::to_string(export_count_);
  const std::string name = "best-snapshot" + suffix + ".json";
  desktop.press_key("e");
  wait_until("stderr contains " + name, [&] { return process.read_stderr().contains(name); });
  return read_genome(name);
}

window::Placement WindowFixture::get_placement(int pane_index, const window::Viewport& viewport,
                                               window::View view) const {
  return viewport.compute_placement(input_size,
                                    get_layout().stage.get_panes(view, input_size).at(pane_index));
}

bool WindowFixture::is_displayed(const Image& image, Rect area) const {
  const window::Layout layout = get_layout();
  Rect unobscured_area = layout.stage.area;
  window::cut_bottom(unobscured_area, layout.pixels(64));
  const Rect compared_area = window::intersect_rects(area, unobscured_area);
  return desktop.capture_region(compared_area) ==
         Image(image.view().crop(window::translate_rect(compared_area, -area.x, -area.y)));
}

void WindowFixture::wait_for_render(const Genome& genome, const window::Placement& placement) {
  const Image expected =
      render(genome, window::get_size(placement.bounds), placement.get_source_rect());
  wait_until("the genome is displayed",
             [&] { return is_displayed(expected, placement.get_visible_rect()); });
}

}  // namespace likeness::test
