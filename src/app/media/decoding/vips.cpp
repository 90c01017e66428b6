#include "app/media/decoding/vips.hpp"

#include <fmt/core.h>
#include <gmodule.h>

#include <cstdlib>
#include <mutex>

#include "likeness/error.hpp"

namespace likeness {
namespace {

// libvips loads all its modules on startup, which is a sixth of a small run's time. With an invalid
// VIPSHOME it finds none, and `load_vips_module` loads one on demand. This runs before main, while
// no other thread can read the environment.
[[maybe_unused]] const int modules_deferred = setenv("VIPSHOME", "/dev/null", 0);

void ignore_warning(const char*, GLogLevelFlags, const char*, void*) {}

/// Null on failure. Modules stay loaded.
GModule* open_module(std::string_view module) {
  const std::string path = fmt::format("{}/vips-modules-{}.{}/vips-{}.so", VIPS_LIBRARIES,
                                       vips_version(0), vips_version(1), module);
  return g_module_open(path.c_str(), G_MODULE_BIND_LAZY);
}

}  // namespace

void start_vips() {
  static std::once_flag init_flag;
  std::call_once(init_flag, [] {
    if (VIPS_INIT("likeness") != 0) throw Error("cannot start libvips: " + take_vips_message());
    // Warnings report recoverable irregularities; decoding failures are errors.
    g_log_set_handler("VIPS", G_LOG_LEVEL_WARNING, ignore_warning, nullptr);
    // The operation cache would retain images, and return stale data for a modified file.
    vips_cache_set_max(0);
    // Codecs are single-threaded, and batches and the renderer already use all cores.
    vips_concurrency_set(1);
  });
}

bool load_vips_module(std::string_view module, const char* operation) {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  const auto is_loaded = [operation] { return vips_type_find("VipsOperation", operation) != 0; };
  return is_loaded() || (open_module(module) != nullptr && is_loaded());
}

void* find_module_symbol(std::string_view module, const char* name) {
  // If the loader is built into libvips, its library is already in the global scope.
  GModule* scope = open_module(module);
  if (scope == nullptr) scope = g_module_open(nullptr, G_MODULE_BIND_LAZY);
  void* address = nullptr;
  if (g_module_symbol(scope, name, &address) == 0) {
    throw Error(fmt::format("libvips' '{}' module does not provide {}", module, name));
  }
  return address;
}

std::string take_vips_message() {
  char* const buffer = vips_error_buffer_copy();
  std::string_view line = buffer;
  line = line.substr(0, line.find('\n'));
  // Strips the "function: " prefix.
  if (const auto colon = line.find(": "); colon != std::string_view::npos) {
    line.remove_prefix(colon + 2);
  }
  // Strips the source location that ImageMagick appends.
  std::string message(line.substr(0, line.find(" `")));
  g_free(buffer);
  return message;
}

vips::VImage resize_image(const vips::VImage& image, Size size) {
  // Lanczos causes ringing, which the shapes would then approximate.
  return image.resize(1.0 * size.width / image.width(),
                      vips::VImage::option()
                          ->set("vscale", 1.0 * size.height / image.height())
                          ->set("kernel", VIPS_KERNEL_CUBIC));
}

vips::VImage unpremultiply(const vips::VImage& image) {
  return (image.unpremultiply() + 0.5).cast(VIPS_FORMAT_UCHAR);
}

void compute_into(const vips::VImage& image, void* pixels) {
  image.write(vips::VImage::new_from_memory(pixels, VIPS_IMAGE_SIZEOF_IMAGE(image.get_image()),
                                            image.width(), image.height(), image.bands(),
                                            VIPS_FORMAT_UCHAR));
}

}  // namespace likeness
