// Runs a user's own generator on Halide's own runtime, against its default configuration.
#include <algorithm>
#include <cstdlib>
#include <deque>
#include <mutex>

#include "autotune/lab/candidate_library.h"
#include "autotune/lab/pipeline_arguments.h"
#include "runtime/backends/opencl_driver.h"
#include "runtime/core/error.h"

namespace sylvite::tune {
namespace {

// Points Halide's runtime at the device. Left alone, it takes the first OpenCL platform, and looks
// for CUDA as libcuda.so, which a machine with only the driver may lack.
// NOLINTBEGIN(concurrency-mt-unsafe): no kernel has started a thread yet.
void steer_halide_to(const std::string& name) {
  const Context context(name);
  std::string index = context.device().id;
  index.erase(0, index.find(':') + 1);
  if (context.device().backend == SYLVITE_CUDA) {
    [[maybe_unused]] const CandidateLibrary driver("libcuda.so.1", RTLD_GLOBAL);
  } else if (context.device().backend == SYLVITE_OPENCL) {
    using namespace detail::opencl;
    auto* device =
        query<cl_device_id>(driver().clGetCommandQueueInfo,
                            static_cast<cl_command_queue>(context.stream()), CL_QUEUE_DEVICE);
    auto* platform = query<cl_platform_id>(driver().clGetDeviceInfo, device, CL_DEVICE_PLATFORM);
    setenv("HL_OCL_PLATFORM_NAME",
           query_text(driver().clGetPlatformInfo, platform, CL_PLATFORM_NAME).c_str(), 1);
    unsetenv("HL_OCL_DEVICE_TYPE");
    const auto siblings =
        query_list<cl_device_id>(driver().clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL);
    index = std::to_string(std::find(siblings.begin(), siblings.end(), device) - siblings.begin());
  }
  setenv("HL_GPU_DEVICE", index.c_str(), 1);
}
// NOLINTEND(concurrency-mt-unsafe)

std::string& latest_error() {
  static std::string message;
  return message;
}

class GeneratorRunner : public Runner {
 public:
  explicit GeneratorRunner(const RunnerSetup& setup) : reference_(setup.reference) {
    steer_halide_to(setup.device);
    load(setup.runtime)
        .function<halide_error_handler_t(halide_error_handler_t)>("halide_set_error_handler")(
            [](void*, const char* message) {
              static std::mutex mutex;
              const std::scoped_lock lock(mutex);
              latest_error() = message;
            });
    use({});
    const halide_filter_metadata_t& signature =
        *load(reference_).function<const halide_filter_metadata_t*()>("candidate_metadata")();

    const Sizes sizes = parse_sizes(setup.call);
    tolerance_ = sizes.tolerance;
    for (const Size& size : setup.timed ? std::vector{sizes.timed} : sizes.checked) {
      PipelineArguments& arguments = sizes_.emplace_back(signature, entry_, size);
      arguments.poison_outputs();
      run(arguments);
      expected_.push_back(arguments.outputs());
    }
    const std::int64_t copies = setup.timed ? copies_to_evict(sizes_.front().bytes()) : 0;
    // Each runs once here, so that no timed call has to copy its inputs to the device.
    for (std::int64_t copy = 1; copy < copies; ++copy) {
      run(sizes_.emplace_back(signature, entry_, sizes.timed));
    }
  }

  void use(const std::vector<Candidate>& lineup) override {
    const std::string& file = lineup.empty() ? reference_ : lineup.front().library;
    entry_ = load(file).function<int(void**)>("candidate_argv");
  }

  void check() override {
    for (std::size_t i = 0; i < expected_.size(); ++i) {
      sizes_[i].poison_outputs();
      run(sizes_[i]);
      const std::string mismatch = sizes_[i].mismatch(expected_[i], tolerance_);
      if (!mismatch.empty()) throw Failure(Status::wrong, mismatch);
    }
  }

  void launch() override { run(sizes_[++latest_ % sizes_.size()]); }
  void wait() override { sizes_[latest_ % sizes_.size()].wait(); }

 private:
  // The tuner exports its own halide_* functions. Deep binding makes the library use Halide's.
  static CandidateLibrary load(const std::string& file) { return {file, RTLD_DEEPBIND}; }

  void run(PipelineArguments& arguments) const {
    if (entry_(arguments.values()) != 0) throw Failure(Status::error, latest_error());
  }

  std::string reference_;
  int (*entry_)(void**) = nullptr;
  double tolerance_ = 0;
  std::deque<PipelineArguments> sizes_;
  std::vector<PipelineArguments::Outputs> expected_;
  std::size_t latest_ = 0;
};

}  // namespace

std::unique_ptr<Runner> make_generator_runner(const RunnerSetup& setup) {
  return std::make_unique<GeneratorRunner>(setup);
}

}  // namespace sylvite::tune
