// descriptor.hpp: ownership of an open file.
#pragma once
#include <span>
#include <string_view>

namespace likeness {

/// An owned file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int descriptor = -1) : descriptor_(descriptor) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { reset(); }

  [[nodiscard]] int get() const { return descriptor_; }
  /// Returns false, with `errno` set, if closing the previous descriptor failed.
  bool reset(int descriptor = -1);
  /// Returns the byte count, which is 0 at end of file, or -1 with `errno` set.
  [[nodiscard]] std::ptrdiff_t read(std::span<char> bytes) const;
  /// Writes all of `bytes`. Returns false, with `errno` set, on failure.
  [[nodiscard]] bool write(std::string_view bytes) const;

 private:
  int descriptor_;
};

}  // namespace likeness
