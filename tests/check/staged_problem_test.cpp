#include "runtime/check/staged_problem.h"

#include <cstring>
#include <numeric>
#include <set>

#include "runtime/core/tensor.h"
#include "tests/support/backend_test.h"

namespace sylvite::checker {
namespace {

constexpr std::int64_t length = 100;

struct Conduct {
  std::int64_t copied = length;
  std::int64_t stray = 0;  // Where one more byte goes, counted from the output.
  std::set<std::int64_t> offsets_read;
};

// A copy that misbehaves to order.
class Copy : public Problem {
 public:
  explicit Copy(Conduct& conduct) : conduct_(&conduct) {
    inputs = outputs = {view(nullptr, SYLVITE_UINT8, {length})};
    std::iota(bytes_.begin(), bytes_.end(), 0);
  }
  void prepare(const Tensors& host) override { std::memcpy(host[0].data, bytes_.data(), length); }
  sylvite_status call(sylvite_context* context, sylvite_call* request, const Tensors& in,
                      const Tensors& out) const override {
    if (request->action != SYLVITE_RUN) return SYLVITE_OK;
    conduct_->offsets_read.insert(in[0].byte_offset);
    const auto copy = [&](std::int64_t to, std::int64_t count) {
      const Tensor source = detail::slice(in[0], 0, 0, count);
      const Tensor destination = detail::slice(out[0], 0, to, count);
      return sylvite_copy(context, &source, &destination);
    };
    check(copy(conduct_->stray, 1));
    return copy(0, conduct_->copied);
  }
  std::string mismatch(const Tensors& host) const override {
    return std::memcmp(host[0].data, bytes_.data(), length) == 0 ? "" : "bytes differ";
  }

 private:
  Conduct* conduct_;
  std::array<std::uint8_t, length> bytes_{};
};

class StagedProblemTest : public test::BackendTest {
 protected:
  // What a check says of `fault`, after a run that was right.
  std::string verdict_on(const Conduct& fault) {
    Conduct conduct;
    StagedProblem staged(context(), std::make_unique<Copy>(conduct), false);
    staged.check("");
    conduct = fault;
    try {
      staged.check("");
    } catch (const WrongResult& wrong) {
      return std::string("wrong: ") + wrong.what();
    }
    return "ok";
  }
};

TEST_P(StagedProblemTest, AnEarlierResultDoesNotHideAMissingByte) {
  EXPECT_EQ(verdict_on({}), "ok");
  EXPECT_EQ(verdict_on({length - 1, 0, {}}), "wrong: in uint8[100], bytes differ");
}

TEST_P(StagedProblemTest, AStrayWriteIsWrong) {
  EXPECT_EQ(verdict_on({length, length, {}}), "wrong: it wrote past an output");
  EXPECT_EQ(verdict_on({length, -1, {}}), "wrong: it wrote before an output");
}

TEST_P(StagedProblemTest, TimedCallsRotateThroughCopiesOfTheData) {
  Conduct conduct;
  StagedProblem staged(context(), std::make_unique<Copy>(conduct), true);
  staged.check("");
  for (int call = 0; call < 50; ++call) staged.launch("");
  EXPECT_EQ(conduct.offsets_read.size(), 50);
}

SYLVITE_ON_EVERY_BACKEND(StagedProblemTest);

}  // namespace
}  // namespace sylvite::checker
