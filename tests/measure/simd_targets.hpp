// simd_targets.hpp: runs a check with each instruction set that this CPU has.
#pragma once
#include <hwy/targets.h>

#include "support/devices.hpp"

namespace likeness::test {

/// Calls `check` once on a GPU, and on the CPU once for each instruction set.
template <class Check>
void for_each_simd_target(Device device, Check check) {
  if (device != cpu) return check();
  struct TargetGuard {
    ~TargetGuard() { hwy::SetSupportedTargetsForTest(0); }
  } const guard;
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    INFO(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    check();
  }
}

}  // namespace likeness::test
