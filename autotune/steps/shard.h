#pragma once

#include <cstddef>
#include <string>

namespace sylvite::tune {

// One of `count` parts of the work, numbered from 1.
struct Shard {
  std::size_t index = 1;
  std::size_t count = 1;

  [[nodiscard]] bool owns(std::size_t item) const { return item % count == index - 1; }
  [[nodiscard]] std::string log_name() const {
    if (count == 1) return "trials.jsonl";
    return "trials-" + std::to_string(index) + "-of-" + std::to_string(count) + ".jsonl";
  }
};

}  // namespace sylvite::tune
