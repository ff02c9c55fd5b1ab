#include "tests/fuzz/readers.h"

#include <fstream>

#include "apps/io/codecs.h"
#include "apps/io/npy.h"
#include "autotune/records/plan_file.h"
#include "autotune/records/space_file.h"
#include "autotune/records/temporary_folder.h"
#include "autotune/records/trial_log.h"
#include "autotune/records/tuning_file.h"
#include "sylvite/latch.h"

namespace sylvite::test {

int read_as_anything(std::string_view bytes) {
  int accepted = 0;
  const auto attempt = [&](const auto& read) {
    try {
      read();
      ++accepted;
    } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch)
    }
  };
  if (io::starts_with(bytes, io::npy_magic)) {
    attempt([&] { io::to_uint8(io::decode_npy(bytes)); });
  } else if (io::starts_with(bytes, "P") && bytes.size() > 1) {
    attempt([&] { io::decode_ppm(bytes); });
  } else if (io::starts_with(bytes, "II") || io::starts_with(bytes, "MM")) {
    attempt([&] { io::upright(io::allocate_pixels(2, 3, 3), bytes); });
  } else if (bytes.substr(0, 8).find('{') == std::string_view::npos) {
    attempt([&] {
      sylvite_latch_table table{};
      check(sylvite_latch_table_parse(bytes.data(), bytes.size(), &table));
    });
  } else {
    static const tune::TemporaryFolder folder(std::filesystem::temp_directory_path());
    const std::filesystem::path file = folder.path() / "plan";
    std::ofstream(file) << bytes;
    attempt([&] { tune::read_tuning_file(file); });
    attempt([&] { tune::read_space_file(file); });
    attempt([&] { tune::read_plan(folder.path()); });
    attempt([&] {
      const tune::Histories histories = tune::read_logs({file});
      if (histories.empty()) throw std::runtime_error("no task");
      for (const tune::History& history : histories) static_cast<void>(history.ranking());
    });
  }
  return accepted;
}

}  // namespace sylvite::test
