// Replays the fuzzer's seeds, and the inputs named bad-* that it once found.
#include <gtest/gtest.h>

#include "autotune/records/files.h"
#include "tests/fuzz/readers.h"

namespace sylvite::test {
namespace {

TEST(Corpus, SeedsAreReadAndBadInputsRefused) {
  int files = 0;
  for (const auto& entry : std::filesystem::directory_iterator("tests/fuzz/corpus")) {
    const std::string name = entry.path().filename();
    const std::string bytes = tune::read_file(entry.path());
    EXPECT_EQ(read_as_anything(bytes), name.rfind("bad-", 0) == 0 ? 0 : 1) << name;
    for (std::size_t size = 0; size < bytes.size(); size += 7) {
      EXPECT_NO_THROW(read_as_anything(bytes.substr(0, size))) << name << " cut at " << size;
    }
    ++files;
  }
  EXPECT_GT(files, 5);
}

TEST(Corpus, TextFromWindowsIsRead) {
  for (const char* name : {"tuning.json", "trials.jsonl", "space.json", "plan"}) {
    std::string text = "\xEF\xBB\xBF";
    for (const char c : tune::read_file(std::string("tests/fuzz/corpus/") + name)) {
      text += c == '\n' ? "\r\n" : std::string(1, c);
    }
    EXPECT_EQ(read_as_anything(text), 1) << name;
  }
}

}  // namespace
}  // namespace sylvite::test
