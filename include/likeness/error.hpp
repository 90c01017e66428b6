// error.hpp: what the library throws.
#pragma once
#include <stdexcept>

namespace likeness {

/// A failure whose message names its cause and is fit to show to a user.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The caller asked for something that makes no sense, or that is past a limit.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// A GPU is missing, out of memory or has failed.
class DeviceError : public Error {
 public:
  using Error::Error;
};

}  // namespace likeness
