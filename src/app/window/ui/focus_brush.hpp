// focus_brush.hpp: paints strokes into a focus map.
#pragma once
#include "likeness/focus.hpp"
#include "likeness/shape.hpp"

namespace likeness::window {

/// Raises the weights under a soft round brush along the segment `from`-`to`. An empty `focus` is
/// first filled with the background weight at size `canvas`. Lengths are in canvas pixels.
void paint_focus(WeightMap& focus, Size canvas, Point from, Point to, float radius);

}  // namespace likeness::window
