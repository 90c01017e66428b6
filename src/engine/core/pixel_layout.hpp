// pixel_layout.hpp: the validation of images, and the channel offsets of a view.
#pragma once
#include "likeness/image.hpp"

namespace likeness {

/// Byte offsets within a pixel. `a` is negative if there is no alpha.
struct PixelLayout {
  int bytes;
  int r;
  int g;
  int b;
  int a;
};

/// Throws UsageError if the view is empty, has no pixels or has a pitch shorter than its rows.
[[nodiscard]] PixelLayout get_checked_layout(const ImageView& view);

/// Throws UsageError if `image` is empty, or `image.pixels` does not match `image.size`.
void check_image(const Image& image);
/// Throws UsageError if the sizes differ.
void check_same_size(Size a, Size b);

}  // namespace likeness
