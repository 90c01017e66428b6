// kind.hpp: what a shape kind declares.
//
// A kind is a specialisation of Kind, in a header of its own in kinds/, with:
//
//   name              the value of --shape
//   parameter_types   one letter per parameter; drives seeding, mutation, constraints and scaling
//   make_geometry     its parameters as a polygon, ellipse or stroke, for any lane type
//   thicken           only if its parameters are all points, but not its polygon's vertices
#pragma once
#include "engine/geometry/ellipse.hpp"
#include "engine/geometry/polygon.hpp"
#include "engine/geometry/stroke.hpp"
#include "likeness/shape.hpp"

namespace likeness::engine {

enum class ParameterType : char {
  x = 'x',  ///< Always followed by its y.
  y = 'y',
  radius = 'r',
  angle = 'a',
  width = 'w',
};

/// Up to `max_parameters` types, packed so that a kernel holds them in a register.
class ParameterTypes {
 public:
  constexpr ParameterTypes(std::string_view letters)  // NOLINT(google-explicit-constructor)
      : count_(static_cast<int>(letters.size())) {
    for (std::size_t i = 0; i < letters.size(); ++i) {
      codes_ |= std::uint64_t{std::string_view("xyraw").find(letters[i])} << (4 * i);
    }
  }

  [[nodiscard]] constexpr int count() const { return count_; }
  [[nodiscard]] constexpr ParameterType operator[](int i) const {
    switch ((codes_ >> (4 * i)) & 15U) {
      case 0: return ParameterType::x;
      case 1: return ParameterType::y;
      case 2: return ParameterType::radius;
      case 3: return ParameterType::angle;
      default: return ParameterType::width;
    }
  }

 private:
  std::uint64_t codes_ = 0;
  int count_;
};

template <ShapeKind>
struct Kind;

}  // namespace likeness::engine
