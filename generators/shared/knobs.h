// How an operator declares its tunable values. No Halide include.
//
//   struct Knobs : GpuKnobs {
//     int tile = 0;
//     void declare(const Spec&, sylvite_backend, KnobList& knob) { knob("tile", tile, 8, {4, 8}); }
//     bool valid(const Spec&, const DeviceLimits&) const;
//   };
#pragma once

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <string>
#include <vector>

#include "generators/shared/backend.h"
#include "generators/shared/fields.h"

namespace sylvite {

struct DeviceLimits {
  sylvite_backend backend;
  int block_threads;
  int shared_bytes;
  int cuda_capability = 0;  // 90 for sm_90.

  [[nodiscard]] bool allows(int threads, int shared) const {
    return threads <= block_threads && shared <= shared_bytes;
  }
};

inline DeviceLimits limits_of(const sylvite_device& device) {
  const int capability =
      device.backend == SYLVITE_CUDA && *device.architecture != '\0'
          ? parse_integer("architecture", device.architecture + std::strlen("sm_"))
          : 0;
  return {device.backend, device.max_block_threads, device.max_shared_bytes, capability};
}

// Those of the largest device that the back end may meet.
constexpr DeviceLimits widest_limits(sylvite_backend backend) {
  return {backend, traits_of(backend).block_threads, traits_of(backend).shared_bytes, INT_MAX};
}

// Those of the smallest device on which every operator runs, with its manifest's fallback knobs.
inline constexpr DeviceLimits small_device{SYLVITE_OPENCL, 128, 16 * 1024};

struct Knob {
  std::string name;
  int value;
  int default_value;
  std::vector<int> allowed;
};

inline std::string text_of(const std::vector<Knob>& knobs) {
  std::string joined;
  for (const Knob& knob : knobs) {
    joined += (joined.empty() ? "" : ",") + knob.name + ":" + std::to_string(knob.value);
  }
  return joined;
}

// A knob that `sylvite-tune --native` adds to every CPU kernel. No schedule declares it, because it
// chooses the target that the kernel is compiled for.
inline constexpr const char* avx512_knob = "avx512";

// Sets each declared member to its given or default value, and records the declaration.
class KnobList {
 public:
  explicit KnobList(const std::string& text) : given_(parse_assignments(text)) {}

  void operator()(const std::string& name, int& member, int default_value,
                  std::vector<int> allowed) {
    auto given = given_.extract(name);
    member = given ? parse_integer(name, given.mapped()) : default_value;
    if (std::find(allowed.begin(), allowed.end(), member) == allowed.end()) {
      throw std::invalid_argument("knob " + name + " cannot be " + std::to_string(member));
    }
    declared_.push_back({name, member, default_value, std::move(allowed)});
  }

  template <class Knobs, class Spec>
  Knobs resolve(const Spec& spec, sylvite_backend backend) {
    Knobs knobs;
    knobs.declare(spec, backend, *this);
    if (int unused = 0; backend == SYLVITE_CPU && given_.count(avx512_knob) != 0) {
      (*this)(avx512_knob, unused, 0, {0, 1});
    }
    if (!given_.empty()) throw std::invalid_argument("there is no knob " + given_.begin()->first);
    return knobs;
  }

  [[nodiscard]] const std::vector<Knob>& declared() const { return declared_; }

  [[nodiscard]] std::string text() const { return text_of(declared_); }

 private:
  Assignments given_;
  std::vector<Knob> declared_;
};

// The knobs that leave generated code as it is: the register cap, and how many steps a block takes
// where that is an argument. generators/planner/plan.py has the same list.
inline constexpr std::array launch_knobs{"registers", "run_steps"};

// Knobs that the runtime applies when it loads a kernel. They leave the generated code as it is.
struct GpuKnobs {
  int registers = 0;  // Per thread, on NVIDIA's GPUs; 0 leaves it to the driver.

  void declare_registers(sylvite_backend backend, KnobList& knob, int default_value,
                         std::vector<int> allowed) {
    if (backend == SYLVITE_CUDA) knob("registers", registers, default_value, std::move(allowed));
  }
};

}  // namespace sylvite
