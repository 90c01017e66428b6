// lane_math.hpp: the arithmetic that shape maths is written in.
//
// Shape maths is written without branches over a lane type T: `float` here, which also serves a GPU
// thread, or the SIMD vector of cpu/lanes-inl.hpp, which overloads the same names.
#pragma once
#include <cmath>

#include "engine/core/portable.hpp"

namespace likeness::engine {

inline constexpr float pi = 3.14159265F;
inline constexpr float radians_per_degree = pi / 180;

// The host's fminf handles NaN in a library call, where a comparison is one instruction.
#ifdef __CUDA_ARCH__
LIKENESS_PORTABLE float min(float a, float b) { return fminf(a, b); }
LIKENESS_PORTABLE float max(float a, float b) { return fmaxf(a, b); }
LIKENESS_PORTABLE float inverse(float x) { return __fdividef(1, x); }
LIKENESS_PORTABLE float inverse_sqrt(float x) { return rsqrtf(x); }
LIKENESS_PORTABLE float saturate(float x) { return __saturatef(x); }
#else
LIKENESS_PORTABLE float min(float a, float b) { return a < b ? a : b; }
LIKENESS_PORTABLE float max(float a, float b) { return a > b ? a : b; }
LIKENESS_PORTABLE float inverse(float x) { return 1 / x; }
LIKENESS_PORTABLE float inverse_sqrt(float x) { return 1 / sqrtf(x); }
LIKENESS_PORTABLE float saturate(float x) { return min(max(x, 0), 1); }
#endif
LIKENESS_PORTABLE float abs(float x) { return fabsf(x); }
LIKENESS_PORTABLE float sqrt(float x) { return sqrtf(x); }
LIKENESS_PORTABLE float floor(float x) { return floorf(x); }
LIKENESS_PORTABLE float round(float x) { return rintf(x); }
LIKENESS_PORTABLE float select(bool condition, float if_true, float if_false) {
  return condition ? if_true : if_false;
}
LIKENESS_PORTABLE bool any(bool condition) { return condition; }
LIKENESS_PORTABLE bool mask_and(bool a, bool b) { return a && b; }

/// The result type of a comparison.
template <class T>
using Mask = decltype(T{} < T{});

template <class T, class Low, class High>
LIKENESS_PORTABLE T clamp(T x, Low low, High high) {
  return min(max(x, low), high);
}

template <class T>
LIKENESS_PORTABLE T square(T x) {
  return x * x;
}

/// The absolute error is at most 4e-6, and 0 at multiples of 90 degrees.
template <class T>
LIKENESS_PORTABLE T sin_degrees(T degrees) {
  const T half_turns = round(degrees * (1.0F / 180));
  const T parity = half_turns - floor(half_turns * 0.5F) * 2.0F;
  const T x = (degrees - half_turns * 180.0F) * radians_per_degree * (1.0F - parity * 2.0F);
  const T x2 = x * x;
  const T high_order_terms = 1.0F / 120 + x2 * (-1.0F / 5040 + x2 * (1.0F / 362880));
  return clamp(x * (1.0F + x2 * (-1.0F / 6 + x2 * high_order_terms)), -1.0F, 1.0F);
}

template <class T>
LIKENESS_PORTABLE T cos_degrees(T degrees) {
  return sin_degrees(degrees + 90.0F);
}

template <class T>
struct Vec2 {
  T x;
  T y;

  LIKENESS_PORTABLE Vec2 operator+(Vec2 other) const { return {x + other.x, y + other.y}; }
  LIKENESS_PORTABLE Vec2 operator-(Vec2 other) const { return {x - other.x, y - other.y}; }
  LIKENESS_PORTABLE Vec2 operator*(T factor) const { return {x * factor, y * factor}; }
};

template <class T, class U>
LIKENESS_PORTABLE T dot(Vec2<T> a, Vec2<U> b) {
  return a.x * b.x + a.y * b.y;
}

template <class T, class U>
LIKENESS_PORTABLE T cross(Vec2<T> a, Vec2<U> b) {
  return a.x * b.y - a.y * b.x;
}

template <class T>
LIKENESS_PORTABLE T length(Vec2<T> v) {
  return sqrt(dot(v, v));
}

/// Copies `v` to every lane.
template <class T>
LIKENESS_PORTABLE Vec2<T> broadcast(Vec2<float> v) {
  return {T(v.x), T(v.y)};
}

}  // namespace likeness::engine
