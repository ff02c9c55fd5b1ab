// libFuzzer's entry, for `./dev verify fuzz`.
#include "tests/fuzz/readers.h"

// NOLINTNEXTLINE(readability-identifier-naming, misc-use-internal-linkage)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  sylvite::test::read_as_anything({data, size});
  return 0;
}
