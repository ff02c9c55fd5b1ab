// The signatures of the two JPEG stages. docs/jpeg.md describes their arguments.
#include "generators/compiler/operator_generator.h"
#include "generators/jpeg/decomposition.h"
#include "schedules/jpeg/schedule.h"

namespace sylvite::jpeg {
namespace {

using namespace Halide;

Type element_type(const Spec& spec) {
  return spec.element == Element::f32 ? Float(32) : UInt(8 * spec.element_bytes());
}

template <class Parameter>
void start_at_zero(Parameter& buffer) {
  for (int d = 0; d < buffer.dimensions(); ++d) buffer.dim(d).set_min(0);
}

// Promises rows of words that start on 16 bytes, so that four can be moved at once.
template <class Parameter>
void align_rows(Parameter& buffer) {
  buffer.set_host_alignment(16);
  for (int d = 1; d < buffer.dimensions(); ++d) {
    buffer.dim(d).set_stride(buffer.dim(d).stride() / 4 * 4);
  }
}

template <class Parameter>
void describe_planes(Parameter& planes, const Spec& spec) {
  start_at_zero(planes);
  planes.set_host_alignment(16);
  const Expr words = planes.dim(0).extent() / strip_words * strip_words;
  planes.dim(0).set_extent(words);
  planes.dim(1).set_extent(8).set_stride(words);
  planes.dim(2).set_extent(spec.bands()).set_stride(8 * words);
  planes.dim(3).set_stride(8 * spec.bands() * words);
  planes.dim(4).set_stride(planes.dim(4).stride() / 4 * 4);
}

class Encode : public OperatorGenerator<Encode, Spec, Knobs> {
 public:
  Input<Buffer<void, 4>> images{"images"};
  Input<Buffer<uint32_t, 4>> image_words{"image_words"};
  Input<int> first_byte{"first_byte"};
  Input<int> quality{"quality"};
  Input<Buffer<int32_t, 1>> qualities{"qualities"};
  Input<int> width{"width"}, height{"height"};
  Input<Buffer<int32_t, 2>> regions{"regions"};
  Input<int> region_mode{"region_mode"};
  Input<uint32_t> sign_flip{"sign_flip"};
  Output<Buffer<uint32_t, 5>> planes{"planes"};

  void configure() { images.set_type(element_type(spec())); }

  void define_and_schedule() {
    const FlatRows flat{first_byte, images.dim(2).stride(), images.dim(3).stride(),
                        images.dim(3).extent(), image_words.dim(0).max()};
    const PixelSource source{images, image_words, flat};
    EncodeStages stages = define_encode(source, {width, height, regions, region_mode, sign_flip},
                                        {quality, qualities}, spec(), machine());
    planes = stages.planes;

    start_at_zero(images);
    start_at_zero(image_words);
    images.dim(0).set_stride(Expr());
    if (spec().access == Access::aligned) align_rows(image_words);
    qualities.dim(0).set_stride(Expr());
    regions.dim(0).set_stride(Expr());
    describe_planes(planes, spec());

    if (!backend().runs_in_blocks) {
      schedule_on_cpu(stages, images, spec(), knobs());
    } else {
      schedule_on_gpu(stages, spec(), knobs());
    }
  }
};

class Decode : public OperatorGenerator<Decode, Spec, Knobs> {
 public:
  Input<Buffer<uint32_t, 5>> planes{"planes"};
  Input<int> width{"width"}, height{"height"};
  Input<Buffer<int32_t, 2>> regions{"regions"};
  Input<int> region_mode{"region_mode"};
  Input<uint32_t> sign_flip{"sign_flip"};
  Input<int> first_byte{"first_byte"}, row_bytes{"row_bytes"}, image_bytes{"image_bytes"},
      last_word{"last_word"};
  Output<Buffer<void, 4>> output{"output"};

  void define_and_schedule() {
    const Planes stored{planes, planes.dim(0).extent() / strip_words, planes.dim(3).extent()};
    const FlatRows flat{first_byte, row_bytes, image_bytes, planes.dim(4).extent(), last_word};
    DecodeStages stages = define_decode(
        stored, flat, {width, height, regions, region_mode, sign_flip}, spec(), machine());
    output = stages.writer.output;

    describe_planes(planes, spec());
    regions.dim(0).set_stride(Expr());
    start_at_zero(output);
    output.dim(1).set_extent(spec().pixel_planes());
    if (spec().access == Access::strided) output.dim(0).set_stride(Expr());
    if (spec().access == Access::packed) output.set_host_alignment(4);
    if (spec().access == Access::aligned) {
      align_rows(output);
      output.dim(0).set_extent(output.dim(0).extent() / 4 * 4);
    }

    if (!backend().runs_in_blocks) {
      schedule_on_cpu(stages, spec(), knobs());
    } else {
      schedule_on_gpu(stages, spec(), knobs(), passes());
    }
  }
};

}  // namespace
}  // namespace sylvite::jpeg

HALIDE_REGISTER_GENERATOR(sylvite::jpeg::Encode, jpeg_encode)
HALIDE_REGISTER_GENERATOR(sylvite::jpeg::Decode, jpeg_decode)
