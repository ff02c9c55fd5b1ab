#include "autotune/lab/worker.h"

#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cmath>
#include <iostream>
#include <thread>

#include "autotune/lab/process.h"
#include "autotune/records/json.h"
#include "runtime/check/staged_problem.h"

namespace sylvite::tune {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunnerSetup, device, device_name, op, call, timed, awkward,
                                   runtime, reference)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Candidate, variant, knobs, library, built_knobs, needs_avx512)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Outcome, status, detail, microseconds)

namespace {

// NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE works only with the unordered kind of JSON.
using Message = nlohmann::json;

double seconds_per_call(Runner& runner, int calls) {
  const double start = clock_seconds();
  for (int i = 0; i < calls; ++i) runner.launch();
  runner.wait();
  return (clock_seconds() - start) / calls;
}

// The first call warms up and sizes a burst, long enough to hide the host's launch and wait.
double sample_microseconds(Runner& runner) {
  constexpr double burst = 3e-3;
  const double first = seconds_per_call(runner, 1);
  if (first > 10 * burst) return first * 1e6;
  return seconds_per_call(runner, static_cast<int>(std::ceil(burst / first))) * 1e6;
}

Outcome handle(const Message& request, std::unique_ptr<Runner>& runner) {
  try {
    if (request.contains("setup")) {
      const RunnerSetup setup = request["setup"];
      runner.reset();
      // A driver that fails to start here would shift the numbering, and mislabel every time.
      const std::string found = local_device(setup.device).name;
      if (found != setup.device_name)
        throw std::runtime_error(setup.device + " is " + found + " in the worker");
      runner = setup.runtime.empty() ? make_operator_runner(setup) : make_generator_runner(setup);
      return {};
    }
    runner->use(request["lineup"]);
    if (request["action"] == Worker::Action::time) {
      return {Status::ok, "", sample_microseconds(*runner)};
    }
    runner->check();
    return {};
  } catch (const Failure& failure) {
    return {failure.status, failure.what()};
  } catch (const WrongResult& wrong) {
    return {Status::wrong, wrong.what()};
  } catch (const CompileFailure& failure) {
    return {Status::compile, failure.what()};
  } catch (const std::exception& error) {
    return {Status::error, error.what()};
  }
}

}  // namespace

Outcome Worker::ask(const RunnerSetup& setup, Action action, const std::vector<Candidate>& lineup,
                    double patience, Deadline deadline) {
  const std::string wanted = dump(Message{{"setup", setup}});
  if (!process_ || setup_ != wanted) {
    if (!process_)
      process_ = std::make_unique<Process>(std::vector<std::string>{own_executable(), "worker"});
    // Working out the reference may take longer than any candidate does.
    const Outcome ready = exchange(wanted, 20 * patience, deadline);
    if (!ready.ok()) throw std::runtime_error("cannot set up the workload: " + ready.detail);
    setup_ = wanted;
  }
  return exchange(dump(Message{{"action", action}, {"lineup", lineup}}), patience, deadline);
}

Outcome Worker::exchange(const std::string& request, double patience, Deadline deadline) {
  process_->send(request);
  Outcome outcome{Status::hang, "no answer in time"};
  if (const auto reply = process_->receive(deadline.within(patience))) {
    outcome = Message::parse(*reply);
  } else if (deadline.passed()) {
    process_.reset();
    throw OutOfTime();
  } else if (process_->ended()) {
    outcome = {Status::crash, process_->wait()};
  }
  // A candidate that exceeds the limits has not run, so it has damaged nothing.
  if (!outcome.ok() && outcome.status != Status::limits) process_.reset();
  return outcome;
}

void Worker::kill() const {
  if (process_) process_->kill();
}

void serve() {
  const rlimit no_core_files{0, 0};
  setrlimit(RLIMIT_CORE, &no_core_files);
  // Each loaded candidate of a user's own generator keeps a file descriptor open.
  rlimit descriptors{};
  getrlimit(RLIMIT_NOFILE, &descriptors);
  descriptors.rlim_cur = descriptors.rlim_max;
  setrlimit(RLIMIT_NOFILE, &descriptors);
  // A hung candidate must not outlive a tuner that was killed.
  std::thread([] {
    pollfd closed{STDIN_FILENO, POLLRDHUP, 0};
    while (poll(&closed, 1, -1) <= 0) {
    }
    _exit(0);
  }).detach();

  std::unique_ptr<Runner> runner;
  for (std::string line; std::getline(std::cin, line);) {
    send_line(STDIN_FILENO, dump(Message(handle(Message::parse(line), runner))));
  }
  _exit(0);
}

}  // namespace sylvite::tune
