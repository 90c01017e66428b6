#include "virtual_desktop.hpp"

#include <X11/Xatom.h>
#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <X11/extensions/XTest.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <csignal>
#include <cstdio>
#include <span>
#include <stdexcept>

namespace likeness::test {
namespace {

std::string make_file_uri(const std::filesystem::path& file) {
  std::string uri = "file://";
  for (const unsigned char byte : file.string()) {
    std::array<char, 4> text{};
    std::snprintf(text.data(), text.size(), std::isalnum(byte) || byte == '/' ? "%c" : "%%%02X",
                  byte);
    uri += text.data();
  }
  return uri;
}

void check_condition(bool condition, const char* message) {
  if (!condition) throw std::runtime_error(message);
}

}  // namespace

struct VirtualDesktop::Connection {
  [[nodiscard]] Atom get_atom(const char* name) const { return XInternAtom(display, name, False); }
  [[nodiscard]] Window get_root() const { return DefaultRootWindow(display); }

  [[nodiscard]] XWindowAttributes get_attributes(Window target_window) const {
    XWindowAttributes result{};
    XGetWindowAttributes(display, target_window, &result);
    return result;
  }

  void set_text_property(Window target_window, Atom property, Atom type,
                         const std::string& text) const {
    XChangeProperty(display, target_window, property, type, 8, PropModeReplace,
                    reinterpret_cast<const unsigned char*>(text.data()),
                    static_cast<int>(text.size()));
    XSync(display, False);
  }

  void send_client_message(const char* message, std::initializer_list<XID> data) const {
    XEvent event{};
    event.xclient.type = ClientMessage;
    event.xclient.window = window;
    event.xclient.message_type = get_atom(message);
    event.xclient.format = 32;
    std::ranges::copy(data, event.xclient.data.l);
    XSendEvent(display, window, False, NoEventMask, &event);
    XSync(display, False);
  }

  [[nodiscard]] XEvent wait_for_event(int type) const {
    XEvent event{};
    check_condition(wait_until([&] { return XCheckTypedEvent(display, type, &event) == True; }),
                    "timed out waiting for an X event");
    return event;
  }

  Display* display = nullptr;
  Window window = None;
};

VirtualDesktop::VirtualDesktop(Size screen_size, int dots_per_inch)
    : server_(
          {"Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0",
           std::to_string(screen_size.width) + "x" + std::to_string(screen_size.height) + "x24"}),
      connection_(std::make_unique<Connection>()) {
  check_condition(wait_until([this] {
                    return server_.read_stdout().ends_with('\n') || !server_.is_running();
                  }) &&
                      server_.is_running(),
                  "Xvfb did not start");
  display_name_ = ":" + std::to_string(std::stoi(server_.read_stdout()));
  connection_->display = XOpenDisplay(display_name_.c_str());
  check_condition(connection_->display != nullptr, "XOpenDisplay failed");
  // By default, Xlib exits on a request to a destroyed window; the test reports it instead.
  XSetErrorHandler([](Display*, XErrorEvent*) { return 0; });
  connection_->set_text_property(connection_->get_root(), XA_RESOURCE_MANAGER, XA_STRING,
                                 "Xft.dpi: " + std::to_string(dots_per_inch) + "\n");
  XAutoRepeatOff(connection_->display);  // A stalled server would auto-repeat a key press.
  XTestFakeMotionEvent(connection_->display, 0, 0, 0, CurrentTime);
}

VirtualDesktop::~VirtualDesktop() {
  XCloseDisplay(connection_->display);
  server_.send_signal(SIGTERM);  // Lets it remove its socket.
  std::ignore = wait_until([this] { return !server_.is_running(); });
}

ProcessOptions VirtualDesktop::make_process_options(const std::filesystem::path& directory) const {
  return {.directory = directory,
          .environment = {{"DISPLAY", display_name_},
                          {"WAYLAND_DISPLAY", std::nullopt},
                          {"SDL_VIDEODRIVER", std::nullopt},
                          {"XMODIFIERS", std::nullopt}}};
}

bool VirtualDesktop::find_window() {
  Window ignored = None;
  Window* children = nullptr;
  unsigned count = 0;
  XQueryTree(connection_->display, connection_->get_root(), &ignored, &ignored, &children, &count);
  connection_->window = None;
  for (const Window child : std::span(children, count)) {
    if (connection_->get_attributes(child).map_state == IsViewable) connection_->window = child;
  }
  XFree(children);
  if (connection_->window != None)
    XSetInputFocus(connection_->display, connection_->window, RevertToNone, CurrentTime);
  return connection_->window != None;
}

std::string VirtualDesktop::get_title() const {
  XTextProperty text{};
  if (XGetTextProperty(connection_->display, connection_->window, &text,
                       connection_->get_atom("_NET_WM_NAME")) == 0)
    return "";
  std::string title(reinterpret_cast<const char*>(text.value), text.nitems);
  XFree(text.value);
  return title;
}

Size VirtualDesktop::get_window_size() const {
  const XWindowAttributes attributes = connection_->get_attributes(connection_->window);
  return {attributes.width, attributes.height};
}

Image VirtualDesktop::capture_region(Rect area) const {
  XImage* capture = XGetImage(connection_->display, connection_->window, area.x, area.y, area.width,
                              area.height, AllPlanes, ZPixmap);
  check_condition(capture != nullptr, "XGetImage failed");
  Image image(ImageView{capture->data,
                        {area.width, area.height},
                        static_cast<std::size_t>(capture->bytes_per_line),
                        PixelOrder::bgrx});
  XDestroyImage(capture);
  return image;
}

void VirtualDesktop::press_key(const std::string& key) const {
  const KeySym symbol = XStringToKeysym(key.c_str());
  const KeyCode code = XKeysymToKeycode(connection_->display, symbol);
  check_condition(code != 0, "the key has no keycode");
  int symbols_per_key = 0;
  KeySym* symbols = XGetKeyboardMapping(connection_->display, code, 1, &symbols_per_key);
  const bool is_shifted = *symbols != symbol;
  XFree(symbols);
  for (const Bool is_pressed : {True, False}) {
    if (is_shifted) {
      XTestFakeKeyEvent(connection_->display, XKeysymToKeycode(connection_->display, XK_Shift_L),
                        is_pressed, CurrentTime);
    }
    // SDL treats a press within 2 ms of the same key's release as auto-repeat.
    XTestFakeKeyEvent(connection_->display, code, is_pressed, is_pressed ? 5 : CurrentTime);
  }
  XSync(connection_->display, False);
}

void VirtualDesktop::move_pointer(Point to) const {
  const XWindowAttributes origin = connection_->get_attributes(connection_->window);
  XTestFakeMotionEvent(connection_->display, 0, origin.x + static_cast<int>(to.x),
                       origin.y + static_cast<int>(to.y), CurrentTime);
  XSync(connection_->display, False);
}

void VirtualDesktop::set_button_state(int button, bool is_pressed) const {
  XTestFakeButtonEvent(connection_->display, button, is_pressed ? True : False, CurrentTime);
  XSync(connection_->display, False);
}

void VirtualDesktop::click(Point position, int button) const { drag(position, position, button); }

void VirtualDesktop::drag(Point from, Point to, int button) const {
  move_pointer(from);
  set_button_state(button, true);
  move_pointer(to);
  set_button_state(button, false);
}

void VirtualDesktop::drop_files(const std::vector<std::filesystem::path>& files) const {
  constexpr XID version = 5;
  const Window source_window =
      XCreateSimpleWindow(connection_->display, connection_->get_root(), 0, 0, 1, 1, 0, 0, 0);
  XSetSelectionOwner(connection_->display, connection_->get_atom("XdndSelection"), source_window,
                     CurrentTime);
  connection_->send_client_message(
      "XdndEnter", {source_window, version << 24, connection_->get_atom("text/uri-list")});
  connection_->send_client_message("XdndDrop", {source_window, 0, CurrentTime});

  const XSelectionRequestEvent request =
      connection_->wait_for_event(SelectionRequest).xselectionrequest;
  std::string uri_list;
  for (const auto& file : files) uri_list += make_file_uri(file) + "\r\n";
  connection_->set_text_property(request.requestor, request.property, request.target, uri_list);
  XEvent reply{};
  reply.xselection = {SelectionNotify,
                      0,
                      True,
                      connection_->display,
                      request.requestor,
                      request.selection,
                      request.target,
                      request.property,
                      request.time};
  XSendEvent(connection_->display, request.requestor, False, NoEventMask, &reply);
  std::ignore = connection_->wait_for_event(ClientMessage);
  XDestroyWindow(connection_->display, source_window);
}

void VirtualDesktop::resize(Size size) const {
  XMoveResizeWindow(connection_->display, connection_->window, 0, 0, size.width, size.height);
  XSync(connection_->display, False);
}

void VirtualDesktop::close_window() const {
  connection_->send_client_message("WM_PROTOCOLS",
                                   {connection_->get_atom("WM_DELETE_WINDOW"), CurrentTime});
}

void VirtualDesktop::kill_client() const {
  XKillClient(connection_->display, connection_->window);
  XSync(connection_->display, False);
}

}  // namespace likeness::test
