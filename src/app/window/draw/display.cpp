#include "app/window/draw/display.hpp"

#include <SDL.h>
#include <SDL_syswm.h>

#include <array>
#include <cstdlib>
#include <mutex>
#include <string_view>
#include <utility>

#include "app/window/draw/geometry.hpp"
#include "likeness/error.hpp"

namespace likeness::window {
namespace {

std::string describe_display_error() {
  for (const char* variable : {"DISPLAY", "WAYLAND_DISPLAY"}) {
    const char* name = std::getenv(variable);
    if (name && *name) return std::string(variable) + "=" + name + " cannot be opened";
  }
  return "there is none (DISPLAY is not set)";
}

struct SdlContext {
  SdlContext() {
    // By default SDL falls back to its offscreen driver.
    SDL_SetHint(SDL_HINT_VIDEODRIVER, std::getenv("WAYLAND_DISPLAY") ? "x11,wayland" : "x11");
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    if (SDL_Init(SDL_INIT_VIDEO) != 0) {
      throw Error("--watch needs a display, and " + describe_display_error() +
                  ". Omit --watch to run without a window");
    }
    // X11 presents through shared memory; OpenGL would add a copy, often in software.
    if (std::string_view(SDL_GetCurrentVideoDriver()) == "x11") {
      SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    }
  }
  SdlContext(const SdlContext&) = delete;
  SdlContext& operator=(const SdlContext&) = delete;
  ~SdlContext() { SDL_Quit(); }
};

std::function<void()> disconnect_callback;

[[noreturn]] int handle_io_error(::Display* /*display*/) {
  static std::once_flag once;  // SDL has two X connections, which may fail on two threads at once.
  std::call_once(once, disconnect_callback);
  std::_Exit(EXIT_FAILURE);
}

[[noreturn]] void throw_sdl_error() {
  throw Error(std::string("cannot show the window: ") + SDL_GetError());
}

/// X11 desktops publish their scale factor as Xft.dpi, which SDL2 does not expose.
float query_text_scale(SDL_Window* window) {
  SDL_SysWMinfo info;
  SDL_VERSION(&info.version);
  if (!SDL_GetWindowWMInfo(window, &info) || info.subsystem != SDL_SYSWM_X11) return 1;
  const char* dpi = XGetDefault(info.info.x11.display, "Xft", "dpi");
  return dpi ? std::clamp(static_cast<float>(SDL_atoi(dpi)) / 96, 1.0F, 8.0F) : 1;
}

SDL_Surface& get_surface(SDL_Window* window) {
  SDL_Surface* surface = SDL_GetWindowSurface(window);
  if (!surface) throw_sdl_error();
  return *surface;
}

}  // namespace

void connect_to_display() { static const SdlContext context; }

DisconnectGuard::DisconnectGuard(std::function<void()> on_disconnect) {
  disconnect_callback = std::move(on_disconnect);
  XSetIOErrorHandler(handle_io_error);
}

DisconnectGuard::~DisconnectGuard() { XSetIOErrorHandler(nullptr); }

Display::Display(Size preferred_size, Size min_size) {
  connect_to_display();
  window_ = SDL_CreateWindow("likeness", 0, 0, min_size.width, min_size.height,
                             SDL_WINDOW_HIDDEN | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
  if (!window_) throw_sdl_error();
  text_scale_ = query_text_scale(window_);

  SDL_Rect screen{0, 0, preferred_size.width, preferred_size.height};
  SDL_GetDisplayUsableBounds(0, &screen);
  const auto fit_to_screen = [&](Size size) {
    return Size{std::min(round_to_int(size.width * double{text_scale_}), screen.w * 15 / 16),
                std::min(round_to_int(size.height * double{text_scale_}), screen.h * 15 / 16)};
  };
  SDL_SetWindowSize(window_, fit_to_screen(preferred_size).width,
                    fit_to_screen(preferred_size).height);
  SDL_SetWindowMinimumSize(window_, fit_to_screen(min_size).width, fit_to_screen(min_size).height);
  SDL_SetWindowPosition(window_, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED);
  SDL_ShowWindow(window_);
}

Display::~Display() {
  SDL_FreeCursor(system_cursor_);
  SDL_DestroyWindow(window_);
}

Size Display::size() const {
  const SDL_Surface& surface = get_surface(window_);
  return {surface.w, surface.h};
}

float Display::get_pixels_per_point() const {
  int width_in_points = 0;
  SDL_GetWindowSize(window_, &width_in_points, nullptr);
  return static_cast<float>(size().width) / static_cast<float>(width_in_points);
}

float Display::get_density() const { return text_scale_ * get_pixels_per_point(); }

Point Display::to_pixel(int x, int y) const {
  const float scale = get_pixels_per_point();
  return make_point((x + 0.5) * scale, (y + 0.5) * scale);
}

void Display::present_frame(const Image& frame, Rect dirty_rect) {
  const SDL_Surface& surface = get_surface(window_);
  const Rect area = intersect_rects(dirty_rect, {0, 0, surface.w, surface.h});
  if (is_empty(area)) return;
  const ImageView source = frame.view().crop(area);
  auto* destination = static_cast<Uint8*>(surface.pixels) + area.y * surface.pitch +
                      area.x * surface.format->BytesPerPixel;
  SDL_ConvertPixels(area.width, area.height, SDL_PIXELFORMAT_RGBA32, source.pixels,
                    static_cast<int>(source.pitch), surface.format->format, destination,
                    surface.pitch);
  const SDL_Rect update_rect{area.x, area.y, area.width, area.height};
  SDL_UpdateWindowSurfaceRects(window_, &update_rect, 1);
}

void Display::set_cursor(Cursor cursor) {
  if (std::exchange(cursor_, cursor) == cursor) return;
  constexpr std::array cursor_ids{SDL_SYSTEM_CURSOR_ARROW, SDL_SYSTEM_CURSOR_CROSSHAIR,
                                  SDL_SYSTEM_CURSOR_SIZEWE, SDL_SYSTEM_CURSOR_SIZEALL};
  SDL_Cursor* next = SDL_CreateSystemCursor(cursor_ids.at(static_cast<std::size_t>(cursor)));
  SDL_SetCursor(next);
  SDL_FreeCursor(std::exchange(system_cursor_, next));
}

void Display::set_title(const std::string& title) {
  if (title != SDL_GetWindowTitle(window_)) SDL_SetWindowTitle(window_, title.c_str());
}

}  // namespace likeness::window
