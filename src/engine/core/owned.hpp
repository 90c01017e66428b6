// owned.hpp: ownership of a C library's objects.
#pragma once
#include <memory>

namespace likeness {

template <auto Destroy>
struct Destroyer {
  void operator()(auto* object) const { Destroy(object); }
};

template <typename Object, auto Destroy>
using Owned = std::unique_ptr<Object, Destroyer<Destroy>>;

}  // namespace likeness
