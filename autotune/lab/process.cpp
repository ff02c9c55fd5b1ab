#include "autotune/lab/process.h"

#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <system_error>

namespace sylvite::tune {

namespace {

std::vector<std::string> copy_environment() {
  std::vector<std::string> variables;
  for (char** variable = environ; *variable; ++variable) variables.emplace_back(*variable);
  return variables;
}

// Copied before main. Khronos's OpenCL loader cuts OCL_ICD_FILENAMES short in place, and a worker
// that inherited that would see only the first platform.
const std::vector<std::string> first_environment = copy_environment();

std::vector<char*> null_terminated(const std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  for (std::size_t i = 0; i < strings.size(); ++i)
    pointers[i] = const_cast<char*>(strings[i].c_str());
  return pointers;
}

}  // namespace

void send_line(int socket, const std::string& line) {
  const std::string whole = line + '\n';
  for (std::size_t sent = 0; sent < whole.size();) {
    const ssize_t count = ::send(socket, &whole[sent], whole.size() - sent, MSG_NOSIGNAL);
    if (count <= 0) return;
    sent += count;
  }
}

Process::Process(const std::vector<std::string>& command)
    : output_(memfd_create("output", MFD_CLOEXEC)) {
  std::array<int, 2> ends{};
  if (output_ < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot start " + command.front());
  }
  socket_ = ends[0];

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, ends[1], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&files, output_, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&files, output_, STDERR_FILENO);
  // The child gets its own process group. Otherwise Ctrl-C would kill it, and be logged as a crash.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

  const int error =
      posix_spawnp(&pid_, command[0].c_str(), &files, &attributes, null_terminated(command).data(),
                   null_terminated(first_environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  close(ends[1]);
  if (error != 0) {
    close(socket_);
    close(output_);
    throw std::system_error(error, std::generic_category(), "cannot start " + command.front());
  }
}

Process::~Process() {
  kill();
  if (pid_ != 0) waitpid(pid_, nullptr, 0);
  close(socket_);
  close(output_);
}

void Process::kill() const {
  if (pid_ != 0) ::kill(-pid_, SIGKILL);
}

void Process::send(const std::string& line) const { send_line(socket_, line); }

std::optional<std::string> Process::receive(Deadline deadline) {
  while (received_.find('\n') == std::string::npos) {
    if (ended_ || deadline.passed()) return std::nullopt;
    pollfd readable{socket_, POLLIN, 0};
    if (poll(&readable, 1, 20) <= 0) continue;
    std::array<char, 4096> bytes{};
    const ssize_t count = read(socket_, bytes.data(), bytes.size());
    ended_ = count <= 0;
    if (!ended_) received_.append(bytes.data(), count);
  }
  std::string line = received_.substr(0, received_.find('\n'));
  received_.erase(0, line.size() + 1);
  return line;
}

std::string Process::wait() {
  int status = 0;
  waitpid(pid_, &status, 0);
  pid_ = 0;
  if (status == 0) return "";

  std::string tail(600, '\0');
  const off_t start = lseek(output_, 0, SEEK_END) - static_cast<off_t>(tail.size());
  tail.resize(
      std::max<ssize_t>(pread(output_, tail.data(), tail.size(), std::max<off_t>(start, 0)), 0));
  tail.erase(tail.find_last_not_of(" \n") + 1);
  if (!tail.empty()) tail.insert(0, ": ");
  // NOLINTNEXTLINE(concurrency-mt-unsafe): it returns a constant.
  if (WIFSIGNALED(status)) return strsignal(WTERMSIG(status)) + tail;
  return "exit status " + std::to_string(WEXITSTATUS(status)) + tail;
}

}  // namespace sylvite::tune
