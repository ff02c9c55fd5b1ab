// The packs of tunings that this process has loaded. None is ever freed.
#pragma once

#include <string>
#include <vector>

#include "runtime/packs/pack_index.h"

struct halide_filter_metadata_t;

namespace sylvite::detail {

struct LoadedKernel {
  PackRow row;
  // Both are null if the row has the default's code.
  int (*entry)(void**) = nullptr;
  const halide_filter_metadata_t* (*metadata)() = nullptr;
};

struct LoadedPack {
  std::string file;
  std::string checksum;
  std::vector<LoadedKernel> kernels;
};

struct LoadedTunings {
  std::vector<const LoadedPack*> packs;  // The latest first.
  const LoadedTunings* replaced = nullptr;
};

// Each load makes a new object, so its address tells whether anything has changed.
const LoadedTunings& loaded_tunings();

void load_tunings_from(const std::string& folder);

// Only the first call loads. All return why the pack was refused, or else empty text.
const std::string& load_tunings_of_environment();

}  // namespace sylvite::detail
