// dual.hpp: dual numbers, for forward-mode differentiation of each kind's parameter mapping.
#pragma once
#include "engine/geometry/lane_math.hpp"

namespace likeness::engine {

struct Dual {
  float value = 0;
  float derivative = 0;
};

LIKENESS_PORTABLE bool operator<(Dual a, Dual b) { return a.value < b.value; }
LIKENESS_PORTABLE Dual operator+(Dual a, Dual b) {
  return {a.value + b.value, a.derivative + b.derivative};
}
LIKENESS_PORTABLE Dual operator-(Dual a, Dual b) {
  return {a.value - b.value, a.derivative - b.derivative};
}
LIKENESS_PORTABLE Dual operator*(Dual a, Dual b) {
  return {a.value * b.value, a.derivative * b.value + a.value * b.derivative};
}
LIKENESS_PORTABLE Dual operator*(Dual a, float b) { return {a.value * b, a.derivative * b}; }

LIKENESS_PORTABLE Dual sin_degrees(Dual a) {
  return {sin_degrees(a.value), cos_degrees(a.value) * radians_per_degree * a.derivative};
}
LIKENESS_PORTABLE Dual cos_degrees(Dual a) {
  return {cos_degrees(a.value), -sin_degrees(a.value) * radians_per_degree * a.derivative};
}

}  // namespace likeness::engine
