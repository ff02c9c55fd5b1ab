// A context's choice of tunings. tests/autotune/test_rebuild.py tries it on made-up records.
#include <algorithm>
#include <set>

#include "runtime/core/context.h"
#include "tests/runtime/job.h"
#include "tests/support/backend_test.h"

namespace sylvite::test {
namespace {

using detail::Kernel;

class Tunings : public BackendTest {};

TEST(Catalogs, EveryTunedKernelHasItsDefaultBesideIt) {
  for (const detail::Catalog* catalog : detail::catalogs()) {
    for (const Kernel& kernel : catalog->kernels) {
      const auto is_its_default = [&](const Kernel& other) {
        return other.tuning.is_default() && other.entry && *other.knobs == '\0' &&
               other.backend == kernel.backend && std::string(other.variant) == kernel.variant &&
               std::string(other.instruction_set) == kernel.instruction_set;
      };
      EXPECT_EQ(std::count_if(catalog->kernels.begin(), catalog->kernels.end(), is_its_default), 1)
          << kernel.variant;
    }
  }
}

TEST_P(Tunings, EveryChoiceGivesTheSameResultFromItsOwnSchedules) {
  const Context own(context().device().id);
  std::set<std::string> choices{"none"};
  for (const detail::Catalog* catalog : detail::catalogs()) {
    for (const Kernel& kernel : catalog->kernels) {
      if (!kernel.tuning.is_default() && detail::runs_on(kernel, own.device())) {
        choices.insert(kernel.tuning.device);
      }
    }
  }
  const std::string usual = own.explain(Job().on_host());
  for (const std::string& choice : choices) {
    own.set_tunings(choice);
    const Job job;
    own.run(job.on_host());
    EXPECT_EQ(job.output, job.expected) << choice;
    for (const detail::Pick& pick : own.get()->picks) {
      const detail::Tuning& tuning = pick.kernel->tuning;
      EXPECT_TRUE(tuning.is_default() || tuning.device == choice) << choice;
    }
  }
  own.set_tunings("auto");
  EXPECT_EQ(own.explain(Job().on_host()), usual);
}

TEST_P(Tunings, AnUnknownNameListsTheChoicesAndChangesNothing) {
  const Context own(context().device().id);
  own.set_tunings("none");
  for (const char* name : {"", "Abacus"}) {
    EXPECT_TRUE(fails_with(SYLVITE_UNAVAILABLE, "the choices are 'auto', 'none'",
                           [&] { own.set_tunings(name); }));
  }
  EXPECT_EQ(sylvite_context_set_tunings(own.get(), nullptr), SYLVITE_INVALID_ARGUMENT);
  EXPECT_NE(own.explain(Job().on_host()).find("default schedule, as the context asks"),
            std::string::npos);
}

SYLVITE_ON_EVERY_BACKEND(Tunings);

}  // namespace
}  // namespace sylvite::test
