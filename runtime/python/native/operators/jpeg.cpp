#include <sylvite/jpeg.h>

#include "runtime/python/native/binding.h"

namespace sylvite::python {
namespace {

void jpeg_distort(const Runner& runner, nb::handle images, nb::handle output, int quality,
                  const Object& qualities, const Object& rois, int subsampling, int layout,
                  int out_layout, int roi_format) {
  const Array input = array(images, "images");
  const Array per_image = array(qualities, "quality");
  const Array regions = array(rois, "rois");
  sylvite_jpeg_options options{};
  options.quality = quality;
  options.qualities = per_image.get();
  options.subsampling = static_cast<sylvite_subsampling>(subsampling);
  options.layout = static_cast<sylvite_layout>(layout);
  options.out_layout = static_cast<sylvite_layout>(out_layout);
  options.regions = regions.get();
  options.region_format = static_cast<sylvite_region_format>(roi_format);
  runner.run(sylvite_jpeg_distort, input.get(), array(output, "output").get(), &options);
}

const Binding binding([](nb::module_& module) { module.def("jpeg_distort", jpeg_distort); });

}  // namespace
}  // namespace sylvite::python
