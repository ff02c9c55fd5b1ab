#include <gtest/gtest.h>

// A run in which no case passed has shown nothing, so CTest must list it as skipped.
int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  const int status = RUN_ALL_TESTS();
  const testing::UnitTest& run = *testing::UnitTest::GetInstance();
  const bool all_skipped = run.skipped_test_count() > 0 && run.successful_test_count() == 0;
  return status == 0 && all_skipped ? SYLVITE_SKIPPED_STATUS : status;
}
