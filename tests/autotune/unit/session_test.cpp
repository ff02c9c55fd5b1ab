#include "autotune/search/session.h"

#include <gtest/gtest.h>

#include <functional>
#include <map>
#include <random>

#include "autotune/records/temporary_folder.h"

namespace sylvite::tune {
namespace {

// Times are `true_time` with 5% of normal noise.
class SimulatedLab : public Lab {
 public:
  explicit SimulatedLab(unsigned seed) : random_(seed) {}

  std::vector<std::optional<Outcome>> screen(const Task& /*task*/,
                                             const std::vector<Setting>& candidates,
                                             Deadline /*deadline*/) override {
    for (const Setting& knobs : candidates) screened.push_back(knobs.at("tile"));
    return {candidates.size(), Outcome{}};
  }
  std::vector<std::optional<std::string>> codes(const Task& /*task*/,
                                                const std::vector<Setting>& candidates,
                                                Deadline /*deadline*/) override {
    std::vector<std::optional<std::string>> hashes;
    hashes.reserve(candidates.size());
    for (const Setting& knobs : candidates)
      hashes.emplace_back(knobs.at("tile") == edited ? "new" : "old");
    return hashes;
  }
  Outcome check(const Task& /*task*/, const Lineup& lineup, Deadline /*deadline*/) override {
    const std::string& tile = lineup.back().knobs.at("tile");
    return {tile == right_only_once && ++checks_ > 1 ? Status::wrong : Status::ok, ""};
  }
  Outcome time(const Task& /*task*/, const Lineup& lineup, Deadline /*deadline*/) override {
    return {Status::ok, "", true_time(lineup.back().knobs.at("tile")) * noise_(random_)};
  }

  std::function<double(const std::string&)> true_time = [](const std::string&) { return 100; };
  std::string right_only_once;
  std::string edited;  // The tile whose code has changed.
  std::vector<std::string> screened;

 private:
  std::mt19937 random_;
  std::normal_distribution<double> noise_{1, 0.05};
  int checks_ = 0;
};

class SessionTest : public testing::Test {
 protected:
  SessionTest() {
    Axis tile{"tile", {}};
    for (int value = 0; value < 24; ++value) tile.values.push_back(std::to_string(value));
    task_.space = Space::product({tile});
    task_.defaults = {{"tile", "0"}};
  }

  // The winner's tile.
  std::string tune(SimulatedLab& lab, const std::string& log_name,
                   const std::string& incumbent = "0", std::size_t trials = SIZE_MAX) {
    return verdict(lab, log_name, incumbent, trials).winner.at("tile");
  }

  // Runs that name the same log resume.
  Verdict verdict(SimulatedLab& lab, const std::string& log_name, const std::string& incumbent,
                  std::size_t trials) {
    TrialLog log(folder_.path() / log_name);
    Session session(task_, {{"tile", incumbent}}, lab, log);
    const Deadline ample = Deadline::in(1000);
    session.forget_other_code(ample);
    session.search({Strategy::climb, 4, trials, 1}, ample, ample, [](const History&) {});
    return session.decide({}, ample, ample).value();
  }

 private:
  Task task_;
  TemporaryFolder folder_{testing::TempDir()};
};

TEST_F(SessionTest, TheDefaultStaysAmongNoisyEquals) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    SimulatedLab lab(seed);
    EXPECT_EQ(tune(lab, std::to_string(seed)), "0") << "seed " << seed;
  }
}

TEST_F(SessionTest, OneAFifthFasterWinsThroughTheNoise) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    SimulatedLab lab(seed);
    lab.true_time = [](const std::string& tile) { return tile == "17" ? 100 / 1.2 : 100; };
    EXPECT_EQ(tune(lab, std::to_string(seed)), "17") << "seed " << seed;
  }
}

TEST_F(SessionTest, ALuckyFirstTimingIsNotPromoted) {
  SimulatedLab lab(1);
  int lucky_samples = 5;
  lab.true_time = [&](const std::string& tile) {
    return tile == "5" && lucky_samples-- > 0 ? 50 : 100;
  };
  EXPECT_EQ(tune(lab, "log"), "0");
}

TEST_F(SessionTest, TheDefaultAndTheIncumbentAreAlwaysTried) {
  SimulatedLab lab(1);
  lab.true_time = [](const std::string& tile) { return tile == "9" ? 80 : 100; };
  EXPECT_EQ(tune(lab, "log", "9", 1), "9");
  EXPECT_EQ(lab.screened, (std::vector<std::string>{"0", "9"}));
}

TEST_F(SessionTest, TheDefaultDisplacesASlowerIncumbent) {
  SimulatedLab lab(1);
  lab.true_time = [](const std::string& tile) { return tile == "0" ? 100 : 150; };
  EXPECT_EQ(tune(lab, "log", "9"), "0");
}

TEST_F(SessionTest, NoVerdictIsSlowerThanTheDefault) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    SimulatedLab lab(seed);
    lab.true_time = [](const std::string& tile) { return tile == "0" ? 100 : 102; };
    EXPECT_GE(verdict(lab, std::to_string(seed), "9", 2).speedup(), 1) << "seed " << seed;
  }
}

TEST_F(SessionTest, AFinalistThatFailsItsSecondCheckIsBarred) {
  SimulatedLab lab(1);
  lab.true_time = [](const std::string& tile) {
    return std::map<std::string, double>{{"3", -70}, {"4", -40}}[tile] + 100;
  };
  lab.right_only_once = "3";
  EXPECT_EQ(tune(lab, "log"), "4");
}

TEST_F(SessionTest, AFailureOfOtherCodeIsTriedAgain) {
  SimulatedLab before(1);
  before.true_time = [](const std::string& tile) { return tile == "3" ? 50 : 100; };
  before.right_only_once = "3";
  EXPECT_EQ(tune(before, "log"), "0");

  SimulatedLab after(1);
  after.true_time = before.true_time;
  after.edited = "3";
  for (int run = 0; run < 2; ++run) EXPECT_EQ(tune(after, "log"), "3");
  EXPECT_EQ(after.screened, std::vector<std::string>{"3"});
}

TEST_F(SessionTest, AResumedSearchTriesEachCandidateOnce) {
  SimulatedLab lab(1);
  tune(lab, "log", "0", 10);
  EXPECT_EQ(lab.screened.size(), 10);
  tune(lab, "log");
  EXPECT_EQ(lab.screened.size(), 24);
  std::sort(lab.screened.begin(), lab.screened.end());
  EXPECT_EQ(std::adjacent_find(lab.screened.begin(), lab.screened.end()), lab.screened.end());
}

}  // namespace
}  // namespace sylvite::tune
