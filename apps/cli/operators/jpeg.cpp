#include <iostream>
#include <memory>
#include <sylvite/jpeg.hpp>

#include "apps/cli/batch.h"
#include "apps/cli/command.h"
#include "apps/io/image.h"

namespace sylvite::cli {
namespace {

using io::HostArray;

const std::map<std::string, sylvite_subsampling> subsamplings{{"420", SYLVITE_SUBSAMPLING_420},
                                                              {"422", SYLVITE_SUBSAMPLING_422},
                                                              {"444", SYLVITE_SUBSAMPLING_444}};

struct JpegCommandLine {
  std::string input, output, device, format;
  int quality = 0;
  std::string subsampling = "420";
  std::string layout = "NHWC";
  bool side_by_side = false;
};

// Into a type that the operator takes.
HostArray supported(HostArray samples) {
  switch (samples.dtype) {
    case SYLVITE_UINT8:
    case SYLVITE_INT8: return samples;
    case SYLVITE_FLOAT16:
    case SYLVITE_FLOAT32:
    case SYLVITE_FLOAT64:
      io::check_unit_range(samples);
      return samples.dtype == SYLVITE_FLOAT64 ? io::to_float32(samples) : samples;
    default: return io::to_uint8(samples);
  }
}

// Without the alpha channel, if there is one.
Tensor colours_of(const HostArray& samples) {
  Tensor tensor = samples.tensor();
  std::int64_t& channels = tensor.shape[tensor.rank - 1];
  if (tensor.rank > 2 && channels % 2 == 0) --channels;
  return tensor;
}

HostArray channels_last(const HostArray& planar) {
  return io::transposed(planar,
                        planar.shape.size() == 3 ? std::vector{1, 2, 0} : std::vector{0, 2, 3, 1});
}

HostArray channels_first(const HostArray& packed) {
  return io::transposed(packed,
                        packed.shape.size() == 3 ? std::vector{2, 0, 1} : std::vector{0, 3, 1, 2});
}

void check_shape(const Shape& shape, bool planar) {
  const std::size_t rank = shape.size();
  const std::string array = "an array of " + io::to_string(shape);
  if (rank < 2 || rank > 4) throw std::runtime_error(array + " is not an image or a batch");
  const std::int64_t channels = rank == 2 ? 1 : shape[rank - (planar ? 3 : 1)];
  if (channels < 1 || channels > 4) {
    throw std::runtime_error(array + " has " + std::to_string(channels) + " channels as " +
                             (planar ? "NCHW" : "NHWC") + "; give it 1 to 4, or another --layout");
  }
}

void distort_file(const Context& context, const JpegCommandLine& options, const Job& job) {
  io::Image image = io::read_image(job.input);
  io::naming(job.input, [&] {
    const int rank = static_cast<int>(image.pixels.shape.size());
    const bool planar = image.from_npy && rank > 2 && options.layout == "NCHW";
    check_shape(image.pixels.shape, planar);
    const HostArray before =
        supported(planar ? channels_last(image.pixels) : std::move(image.pixels));

    HostArray after = before;
    context.run(JpegDistort{colours_of(before), colours_of(after), options.quality,
                            subsamplings.at(options.subsampling)});
    if (options.side_by_side) after = io::side_by_side(before, after, rank == 4 ? 2 : 1);
    const bool stays_planar = planar && io::extension_of(job.output) == ".npy";
    image.pixels = stays_planar ? channels_first(after) : std::move(after);
  });
  io::write_image(job.output, image);
}

void distort(const JpegCommandLine& options) {
  const Batch batch(options.input, options.output, options.format);
  const Context context(options.device);
  batch.run([&](const Job& job) { distort_file(context, options, job); });
  std::cout << "wrote " << batch.describe() << ", at quality " << options.quality << " on "
            << context.device().id << " (" << context.device().name << ")\n";
}

void define_jpeg(CLI::App& app) {
  const auto options = std::make_shared<JpegCommandLine>();
  app.add_option("IN", options->input, "A PNG, JPEG, PPM or .npy file, or a folder")->required();
  app.add_option("OUT", options->output, "A .png, .ppm or .npy file, or a folder")->required();
  app.add_option("-q,--quality", options->quality, "From 1, the worst, to 100")
      ->required()
      ->check(CLI::Range(1, 100));
  app.add_option("-s,--subsampling", options->subsampling, "Of the chroma")
      ->check(CLI::IsMember(subsamplings))
      ->capture_default_str();
  add_device_option(app, options->device);
  app.add_option("--layout", options->layout, "Of .npy arrays")
      ->transform(CLI::IsMember({"NHWC", "NCHW"}, CLI::ignore_case))
      ->capture_default_str();
  app.add_option("--format", options->format, "Of files written into a folder")
      ->transform(CLI::IsMember({"png", "ppm", "npy"}, CLI::ignore_case));
  app.add_flag("--side-by-side", options->side_by_side, "Put the original left of the result");
  app.callback([options] { distort(*options); });
}

const Command jpeg_command("jpeg", "Distort images exactly as saving them as JPEG would",
                           define_jpeg);

}  // namespace
}  // namespace sylvite::cli
