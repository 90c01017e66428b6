#include "app/io/descriptor.hpp"

#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

namespace likeness {
namespace {

/// Whether `errno` is transient. On EAGAIN, blocks until `event` is ready.
bool should_retry(int descriptor, short event) {
  pollfd request{descriptor, event, 0};
  return errno == EINTR || (errno == EAGAIN && (poll(&request, 1, -1) > 0 || errno == EINTR));
}

}  // namespace

bool Descriptor::reset(int descriptor) {
  const int previous = std::exchange(descriptor_, descriptor);
  return previous < 0 || close(previous) == 0;
}

std::ptrdiff_t Descriptor::read(std::span<char> bytes) const {
  ssize_t byte_count = 0;
  do {
    byte_count = ::read(descriptor_, bytes.data(), bytes.size());
  } while (byte_count < 0 && should_retry(descriptor_, POLLIN));
  return byte_count;
}

bool Descriptor::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t byte_count = ::write(descriptor_, bytes.data(), bytes.size());
    if (byte_count >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(byte_count));
    } else if (!should_retry(descriptor_, POLLOUT)) {
      return false;
    }
  }
  return true;
}

}  // namespace likeness
