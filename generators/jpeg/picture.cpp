#include "generators/jpeg/picture.h"

#include "generators/compiler/extensions.h"

namespace sylvite::jpeg {

using namespace Halide;

Picture define_picture(const Frame& frame, const Spec& spec, const Var& n) {
  Picture picture;
  if (spec.access == Access::aligned) {
    picture.x = picture.y = 0;
    picture.width = frame.width / strip_width * strip_width;
    picture.height = frame.height;
    return picture;
  }

  const auto given = [&](int field, const Expr& otherwise) {
    return lazy_select(frame.region_mode != int{no_regions}, frame.regions(field, n), otherwise);
  };
  const Expr x = clamp(given(0, 0), 0, frame.width - 1);
  const Expr y = clamp(given(1, 0), 0, frame.height - 1);
  const auto size = [&](const Expr& value, const Expr& start, const Expr& limit) {
    return select(frame.region_mode == int{regions_as_corners},
                  clamp(value, start + 1, limit) - start, clamp(value, 1, limit - start));
  };
  picture.bounds(n) = Tuple(x, y, size(given(2, frame.width), x, frame.width),
                            size(given(3, frame.height), y, frame.height));
  picture.x = picture.bounds(n)[0];
  picture.y = picture.bounds(n)[1];
  picture.width = picture.bounds(n)[2];
  picture.height = picture.bounds(n)[3];
  return picture;
}

}  // namespace sylvite::jpeg
