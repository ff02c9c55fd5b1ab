#include "apps/cli/batch.h"

#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <map>
#include <set>

#include "apps/cli/printable.h"
#include "apps/io/image.h"

namespace sylvite::cli {
namespace {

namespace fs = std::filesystem;
using io::Path;

// Not hidden files, nor the results of an earlier run into a folder inside this one. A link to a
// folder is listed, not followed.
std::set<Path> files_under(const Path& folder, const Path& output) {
  std::set<Path> files;
  for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    std::error_code missing;
    if (io::starts_with(entry->path().filename().native(), ".") ||
        fs::equivalent(*entry, output, missing)) {
      entry.disable_recursion_pending();
    } else if (!entry->is_directory() || entry->is_symlink()) {
      files.insert(entry->path());
    }
  }
  return files;
}

Path renamed(Path name, const std::string& format) {
  const std::string usual = io::writable_extension(name);
  if (!format.empty()) return name.replace_extension(format);
  return name.replace_extension(usual.empty() ? ".png" : usual);
}

// a.jpg and a.png would both become a.png, so they become a.jpg.png and a.png.png.
void separate_namesakes(std::vector<Job>& jobs) {
  std::map<Path, int> uses;
  for (const Job& job : jobs) ++uses[job.output];
  for (Job& job : jobs) {
    if (uses[job.output] == 1) continue;
    job.output.replace_filename(job.input.filename() += job.output.extension());
  }
}

void refuse_overwrites(const std::vector<Job>& jobs) {
  std::set<Path> taken;
  for (const Job& job : jobs) taken.insert(fs::weakly_canonical(job.input));
  for (const Job& job : jobs) {
    if (!taken.insert(fs::weakly_canonical(job.output)).second) {
      throw std::runtime_error(job.output.string() +
                               ": writing this would replace an input or another output");
    }
  }
}

}  // namespace

Batch::Batch(const Path& input, const Path& output, const std::string& format)
    : output_(output), is_folder_(fs::is_directory(input)) {
  if (is_folder_) {
    if (fs::exists(output) && (!fs::is_directory(output) || fs::equivalent(input, output))) {
      throw std::runtime_error(output.string() + ": the output must be another folder");
    }
    for (const Path& file : files_under(input, output)) {
      if (io::writable_extension(file).empty()) {
        ++ignored_;
      } else {
        jobs_.push_back({file, output / renamed(file.lexically_relative(input), format)});
      }
    }
    if (jobs_.empty()) {
      throw std::runtime_error(input.string() + ": the folder has no PNG, JPEG, PPM or .npy file");
    }
    separate_namesakes(jobs_);
  } else {
    if (fs::is_directory(output)) {
      output_ /= renamed(input.filename(), format);
    } else if (!format.empty() && io::extension_of(output) != "." + format) {
      throw std::runtime_error(output.string() + ": the name does not match --format " + format);
    }
    io::check_writable(output_);
    jobs_.push_back({input, output_});
  }
  refuse_overwrites(jobs_);
}

void Batch::run(const std::function<void(const Job&)>& work) const {
  if (!is_folder_) {
    work(jobs_.front());
    return;
  }
  // A terminal gets one line, rewritten; a log gets a line for each file.
  const bool terminal = isatty(STDERR_FILENO) != 0;
  const char* clear_line = terminal ? "\r\033[K" : "";
  std::size_t started = 0;
  std::size_t failed = 0;
  for (const Job& job : jobs_) {
    std::cerr << clear_line << '[' << ++started << '/' << jobs_.size() << "] "
              << printable(job.input.filename()) << (terminal ? "" : "\n");
    try {
      fs::create_directories(job.output.parent_path());
      work(job);
    } catch (const std::exception& error) {
      std::cerr << clear_line << "sylvite: " << printable(error.what()) << '\n';
      ++failed;
    }
  }
  std::cerr << clear_line;
  if (failed > 0) {
    throw std::runtime_error(std::to_string(failed) + " of " + std::to_string(jobs_.size()) +
                             " files failed");
  }
}

std::string Batch::describe() const {
  if (!is_folder_) return printable(output_);
  const std::string others = " (files of other kinds left out: " + std::to_string(ignored_) + ")";
  return std::to_string(jobs_.size()) + (jobs_.size() == 1 ? " image in " : " images in ") +
         printable(output_) + (ignored_ > 0 ? others : "");
}

}  // namespace sylvite::cli
