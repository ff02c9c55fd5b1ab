#include "generators/compiler/pass.h"

#include <algorithm>
#include <stdexcept>

namespace sylvite {

Halide::Internal::Stmt Passes::run(Halide::Internal::Stmt code) const {
  std::vector<Request> ordered = requests_;
  std::stable_sort(ordered.begin(), ordered.end(),
                   [](const Request& a, const Request& b) { return a.pass.phase < b.pass.phase; });
  for (const auto& [pass, must_match] : ordered) {
    try {
      const Pass::Result result = pass.run(code);
      if (must_match && result.matches == 0) {
        throw std::runtime_error("the schedule asked for it, and it matched nothing");
      }
      code = result.code;
    } catch (const std::runtime_error& error) {
      throw std::runtime_error("pass " + pass.name + ": " + error.what());
    }
  }
  return code;
}

}  // namespace sylvite
