#include "sylvite/skeleton.h"

#include "generated/skeleton_arguments.h"
#include "runtime/core/variants.h"
#include "schedules/skeleton/knobs.h"

namespace sylvite::detail {

const Catalog& skeleton_catalog();  // The build writes it from the manifest.

namespace {

void drive(Call& call, const Tensor& given_x, const Tensor& given_y, int radius) {
  const Tensor& x = call.input(given_x, "x");
  const Tensor& y = call.output(given_y, "y");
  require(x.rank == 2 && x.dtype == SYLVITE_FLOAT32, "x is ", Described{&x},
          "; it must be float32 of rank 2");
  require_form(y, "y", x.dtype, x.rank, x.shape);
  require(radius >= 0 && radius <= 1000, "radius is ", radius, "; the range is 0 to 1000");
  if (element_count(x) == 0) return;
  // A driver for larger tensors launches once for each slice.
  if (x.shape[0] > max_grid_extent ||
      std::max(byte_range(x).size(), byte_range(y).size()) > max_buffer_bytes) {
    fail(SYLVITE_LIMIT_EXCEEDED, "x and y must have at most 65,535 rows and span under 2 GiB");
  }

  const auto& variants =
      made_once([] { return Variants<skeleton::Spec, skeleton::Knobs>(skeleton_catalog()); });
  const auto size = static_cast<double>(x.shape[1]);
  const auto choice = variants.choose(call, size, [&](const skeleton::Spec& spec) {
    return spec.generic() || spec.radius == radius ? Fit::yes() : Fit::no("it has another radius");
  });

  if (call.start()) call.launch(choice, SkeletonArguments().samples(x).radius(radius).output(y));
}

}  // namespace
}  // namespace sylvite::detail

sylvite_status sylvite_skeleton(sylvite_context* context, const sylvite_tensor* x,
                                const sylvite_tensor* y, int radius, sylvite_call* call) {
  using namespace sylvite::detail;
  return run_call(context, call, [&](Call& running) {
    drive(running, not_null(x, "x"), not_null(y, "y"), radius);
  });
}
