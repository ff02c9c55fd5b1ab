// From one image or a folder of them to the same again.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "apps/cli/folder.h"
#include "apps/io/file.h"

namespace sylvite::cli {

struct Job {
  io::Path input, output;
};

class Batch {
 public:
  // `format` is "png", "ppm" or "npy", or empty to follow each input. It applies where the
  // output is a folder. Writes nothing, and refuses outputs that would replace inputs.
  Batch(const io::Path& input, const io::Path& output, const std::string& format);

  // In a folder, a job that throws is reported and the rest go on; then this throws. Entries that
  // were skipped or could not be examined are reported last, where the progress does not bury them.
  void run(const std::function<void(const Job&)>& work) const;

  // "out.png", or "12 images in out"
  [[nodiscard]] std::string describe() const;

 private:
  void report_left_out() const;

  io::Path input_, output_;
  bool is_folder_;
  std::vector<Job> jobs_;
  FolderContents contents_;
};

}  // namespace sylvite::cli
