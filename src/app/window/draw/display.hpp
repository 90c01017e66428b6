// display.hpp: the display connection, and the native window that presents an Image.
#pragma once
#include <cstdint>
#include <functional>
#include <string>

#include "likeness/image.hpp"
#include "likeness/shape.hpp"

struct SDL_Cursor;
struct SDL_Window;

namespace likeness::window {

/// Connects to the display server for the rest of the process. Throws Error if there is none.
void connect_to_display();

/// Xlib terminates the process when its connection fails. During this guard's lifetime,
/// `on_disconnect` runs first, on the thread that detected the failure, and the exit status is 1.
class DisconnectGuard {
 public:
  explicit DisconnectGuard(std::function<void()> on_disconnect);
  DisconnectGuard(const DisconnectGuard&) = delete;
  DisconnectGuard& operator=(const DisconnectGuard&) = delete;
  ~DisconnectGuard();
};

enum class Cursor : std::uint8_t { arrow, crosshair, resize_horizontal, move };

/// Frames are rendered on the CPU and only the dirty rectangle is presented, so the screen matches
/// exports exactly and needs no GPU.
class Display {
 public:
  /// The sizes are in layout units.
  Display(Size preferred_size, Size min_size);
  Display(const Display&) = delete;
  Display& operator=(const Display&) = delete;
  ~Display();

  /// In pixels; changes on resize.
  [[nodiscard]] Size size() const;
  /// Pixels per layout unit: 2 on a high-DPI screen.
  [[nodiscard]] float get_density() const;
  /// Converts mouse event coordinates to pixels.
  [[nodiscard]] Point to_pixel(int x, int y) const;

  void present_frame(const Image& frame, Rect dirty_rect);
  void set_cursor(Cursor cursor);
  void set_title(const std::string& title);

 private:
  [[nodiscard]] float get_pixels_per_point() const;

  SDL_Window* window_ = nullptr;
  Cursor cursor_ = Cursor::arrow;
  SDL_Cursor* system_cursor_ = nullptr;
  float text_scale_ = 1;
};

}  // namespace likeness::window
