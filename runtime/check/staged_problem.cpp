#include "runtime/check/staged_problem.h"

#include <algorithm>

#include "runtime/check/test_memory.h"
#include "runtime/core/error.h"
#include "runtime/core/tensor.h"

namespace sylvite::checker {
namespace {

using Bytes = std::vector<std::uint8_t>;
using std::int64_t;

int64_t bytes_of(const Tensor& tensor) { return detail::byte_range(tensor).size(); }

Tensor bytes_at(const Array& memory, int64_t offset, int64_t count) {
  return detail::slice(memory, 0, offset, count);
}

Tensor on_host(Tensor layout, Bytes& bytes) {
  bytes.resize(bytes_of(layout));
  layout.data = bytes.data();
  return layout;
}

Array upload_poison(const Context& context, int64_t count) {
  const Bytes bytes(count, poison);
  return context.upload(view(bytes.data(), {count}));
}

}  // namespace

int64_t StagedProblem::Slots::offset(int64_t copy) const {
  return guard_bytes + (copy * detail::round_up(bytes + guard_bytes, guard_bytes));
}

Tensor StagedProblem::Slots::tensor(int64_t copy) const {
  Tensor placed = layout;
  placed.data = memory.tensor().data;
  placed.location = memory.tensor().location;
  placed.byte_offset = offset(copy);
  return placed;
}

StagedProblem::Slots StagedProblem::allocate(const Tensor& layout, int64_t copies) const {
  Slots slots{layout, bytes_of(layout), poison_};
  slots.memory = context_.allocate(SYLVITE_UINT8, {slots.offset(copies)});
  poison_bytes(slots.memory, slots.offset(copies));
  return slots;
}

StagedProblem::StagedProblem(const Context& context, std::unique_ptr<Problem> problem, bool timed)
    : context_(context),
      problem_(std::move(problem)),
      poison_(upload_poison(context, timed ? 8 << 20 : 64 << 10)),
      host_outputs_(problem_->outputs.size()),
      workspace_(context.allocate(SYLVITE_UINT8, {0})) {
  int64_t bytes = 0;
  for (const Tensor& input : problem_->inputs) bytes += bytes_of(input);
  for (const Tensor& output : problem_->outputs) bytes += bytes_of(output);
  if (static_cast<std::uint64_t>(bytes) > context.device().memory_bytes) {
    throw std::runtime_error(detail::concat("its ", bytes, " bytes exceed the device's memory"));
  }
  if (timed) copies_ = copies_to_evict(bytes);

  std::vector<Bytes> storage(problem_->inputs.size());
  Tensors host;
  for (const Tensor& input : problem_->inputs) host.push_back(on_host(input, storage[host.size()]));
  problem_->prepare(host);
  for (std::size_t i = 0; i < host.size(); ++i) {
    const Slots& slots = inputs_.emplace_back(allocate(problem_->inputs[i], copies_));
    for (int64_t copy = 0; copy < copies_; ++copy) context_.copy(host[i], slots.tensor(copy));
  }
  for (const Tensor& output : problem_->outputs) outputs_.push_back(allocate(output, copies_));
}

void StagedProblem::poison_bytes(const Array& memory, int64_t count) const {
  const int64_t chunk = poison_.tensor().shape[0];
  for (int64_t done = 0; done < count; done += chunk) {
    const int64_t part = std::min(chunk, count - done);
    context_.copy(bytes_at(poison_, 0, part), bytes_at(memory, done, part));
  }
}

void StagedProblem::require_poison(const Array& memory, int64_t offset, const char* what) const {
  Bytes guard(guard_bytes);
  context_.copy(bytes_at(memory, offset, guard_bytes), view(guard.data(), {guard_bytes}));
  if (guard != Bytes(guard_bytes, poison)) {
    throw WrongResult(detail::concat("it wrote ", what));
  }
}

auto StagedProblem::call_on(int64_t copy) const {
  return [this, copy](sylvite_context* context, sylvite_call* request) {
    Tensors in;
    Tensors out;
    for (const Slots& input : inputs_) in.push_back(input.tensor(copy));
    for (const Slots& output : outputs_) out.push_back(output.tensor(copy));
    return problem_->call(context, request, in, out);
  };
}

bool StagedProblem::fits(const std::string& variants) const {
  sylvite_call request{};
  request.action = SYLVITE_PLAN;
  request.variants = variants.c_str();
  return call_on(0)(context_.get(), &request) == SYLVITE_OK;
}

void StagedProblem::check(const std::string& variants) {
  const std::size_t needed = context_.workspace_size(call_on(0), {nullptr, 0, variants});
  const int64_t guarded = static_cast<int64_t>(needed) + guard_bytes;
  if (workspace_.tensor().shape[0] < guarded) {
    workspace_ = context_.allocate(SYLVITE_UINT8, {guarded});
  }
  const CallOptions options{workspace_.tensor().data, needed, variants};
  try {
    context_.warm_up(call_on(0), options);
  } catch (const Error& error) {
    if (error.status() == SYLVITE_UNAVAILABLE) throw;
    throw CompileFailure(error.what());
  }

  poison_bytes(workspace_, guarded);
  for (const Slots& output : outputs_) poison_bytes(output.memory, output.offset(1));
  context_.run(call_on(0), options);

  require_poison(workspace_, guarded - guard_bytes, "past the workspace");
  Tensors host;
  for (const Slots& output : outputs_) {
    require_poison(output.memory, 0, "before an output");
    require_poison(output.memory, output.offset(0) + output.bytes, "past an output");
    host.push_back(on_host(output.layout, host_outputs_[host.size()]));
    context_.copy(output.tensor(0), host.back());
  }
  const std::string mismatch = problem_->mismatch(host);
  if (!mismatch.empty()) {
    throw WrongResult(detail::concat("in ", detail::Described{host.data()}, ", ", mismatch));
  }
}

void StagedProblem::launch(const std::string& variants) {
  const Tensor& workspace = workspace_;
  context_.run(call_on(next_copy_++ % copies_),
               {workspace.data, static_cast<std::size_t>(workspace.shape[0]), variants});
}

}  // namespace sylvite::checker
