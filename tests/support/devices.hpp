// devices.hpp: one test body for both back ends.
#pragma once
#include "likeness/device.hpp"
#include "support/catch.hpp"

namespace likeness::test {

inline constexpr Device cpu{Device::Kind::cpu};
inline constexpr Device gpu{Device::Kind::cuda};

}  // namespace likeness::test

/// Makes two test cases, the second tagged [gpu]. The body sees `likeness::Device device`:
///
///     TEST_ON_EACH_DEVICE("an image has no error against itself") {
///       CHECK(squared_error(view, view, device) == 0);
///     }
#define TEST_ON_EACH_DEVICE(name) \
  LIKENESS_DEVICE_CASES(name, INTERNAL_CATCH_UNIQUE_NAME(test_on_device))

#define LIKENESS_DEVICE_CASES(name, body)                          \
  static void body(likeness::Device device);                       \
  TEST_CASE(name " (CPU)") { body(likeness::test::cpu); }          \
  TEST_CASE(name " (GPU)", "[gpu]") { body(likeness::test::gpu); } \
  static void body(likeness::Device device)
