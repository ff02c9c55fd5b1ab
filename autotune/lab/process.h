// A child process that can be talked to in lines, waited for, and killed with its own children.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "autotune/lab/deadline.h"
#include "runtime/programs/installation.h"

namespace sylvite::tune {

using programs::own_executable;

// The child's standard input is a socket for both directions. Its output is kept for `wait`.
class Process {
 public:
  explicit Process(const std::vector<std::string>& command);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  void send(const std::string& line) const;
  // Nothing if the deadline passes first, or the child has `ended`.
  std::optional<std::string> receive(Deadline deadline);
  [[nodiscard]] bool ended() const { return ended_; }

  // Once it has ended: empty if it succeeded, else how it failed and what it last printed.
  std::string wait();
  void kill() const;

 private:
  pid_t pid_ = 0;
  int socket_ = -1;
  int output_ = -1;
  bool ended_ = false;
  std::string received_;
};

// Sends a whole line down a socket, unless the other end has gone.
void send_line(int socket, const std::string& line);

}  // namespace sylvite::tune
