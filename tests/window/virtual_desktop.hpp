// virtual_desktop.hpp: a private Xvfb server, with synthetic keyboard, mouse and drop events.
#pragma once
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "likeness/image.hpp"
#include "likeness/shape.hpp"
#include "support/process.hpp"

namespace likeness::test {

/// Calls after `find_window` target that window, and use its coordinates.
class VirtualDesktop {
 public:
  explicit VirtualDesktop(Size screen_size, int dots_per_inch = 96);
  ~VirtualDesktop();

  /// Runs a process in `directory` on this display, overriding the inherited environment.
  [[nodiscard]] ProcessOptions make_process_options(const std::filesystem::path& directory) const;

  /// Focuses the mapped window. Returns false if there is none yet.
  [[nodiscard]] bool find_window();
  [[nodiscard]] std::string get_title() const;
  [[nodiscard]] Size get_window_size() const;
  [[nodiscard]] Image capture_region(Rect area) const;

  /// `key` is a keysym name, such as "space", "e" or "question".
  void press_key(const std::string& key) const;
  void move_pointer(Point to) const;
  /// Buttons count from 1; 4 and 5 are the wheel.
  void set_button_state(int button, bool is_pressed) const;
  void click(Point position, int button = 1) const;
  void drag(Point from, Point to, int button = 1) const;
  /// Sends `files` by XDND, and returns once the window has acknowledged them.
  void drop_files(const std::vector<std::filesystem::path>& files) const;
  void resize(Size size) const;
  /// Sends WM_DELETE_WINDOW.
  void close_window() const;
  /// Kills the client's X connection.
  void kill_client() const;

 private:
  struct Connection;

  Process server_;
  std::string display_name_;
  std::unique_ptr<Connection> connection_;
};

}  // namespace likeness::test
