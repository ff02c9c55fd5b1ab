#include "generators/common/kernel_source.h"

#include <cstring>
#include <sstream>

namespace sylvite {
namespace {

using namespace Halide;
using namespace Halide::Internal;

// Halide turns kernels into source after the custom passes, so this one does that itself.
class EditKernelSource : public IRMutator {
 public:
  using Edit = std::string (*)(const std::string&);
  EditKernelSource(const Target& target, Edit edit) : target_(target), edit_(edit) {}

  using IRMutator::mutate;
  Stmt mutate(const Stmt& body) override {
    if (offloaded_) return IRMutator::mutate(body);
    const ScopedValue<bool> once(offloaded_, true);
    return IRMutator::mutate(inject_gpu_offload(body, target_));
  }

 protected:
  using IRMutator::visit;

  Expr visit(const Variable* variable) override {
    if (!variable->image.defined() || !ends_with(variable->image.name(), "_gpu_source_kernels")) {
      return variable;
    }
    const std::string text = edit_(static_cast<const char*>(variable->image.data()));
    size_ = static_cast<int>(text.size() + 1);
    Buffer<uint8_t> edited(size_, variable->image.name());
    std::memcpy(edited.data(), text.c_str(), size_);
    return Variable::make(variable->type, variable->name, edited);
  }

  Expr visit(const Call* call) override {
    if (!ends_with(call->name, "_initialize_kernels")) return IRMutator::visit(call);
    const Expr source = mutate(call->args[1]);
    return Call::make(call->type, call->name, {call->args[0], source, size_}, call->call_type);
  }

 private:
  Target target_;
  Edit edit_;
  bool offloaded_ = false;
  int size_ = 0;
};

std::string compacted(const std::string& source) {
  std::string text;
  std::istringstream lines(source);
  for (std::string line; std::getline(lines >> std::ws, line);) {
    if (!starts_with(line, "//")) text += replace_all(line, " = ", "=") + '\n';
  }
  return text;
}

// What lies in `text` between the first `open` and the next of the characters `close`.
std::string between(const std::string& text, const std::string& open, const char* close) {
  const std::size_t start = text.find(open) + open.size();
  return text.substr(start, text.find_first_of(close, start) - start);
}

// A call is a block that stores each argument, calls, and loads the result.
std::string as_instruction(const std::string& call) {
  std::string result;
  std::string operands;
  std::istringstream lines(call);
  for (std::string line; std::getline(lines >> std::ws, line);) {
    if (starts_with(line, "st.param")) operands += "," + between(line, "],", ";");
    if (starts_with(line, "ld.param")) result = "%" + between(line, "%", ",");
  }
  return replace_all(between(call, ptx_prefix, ","), "_", ".") + " " + result + operands + ";\n";
}

std::string with_instructions(const std::string& source) {
  if (source.find(ptx_prefix) == std::string::npos) return source;
  std::string text;
  std::istringstream lines(source);
  for (std::string line; std::getline(lines, line);) {
    std::string statement;
    if (starts_with(line, ".version")) {
      text += ".version 7.2\n";  // The first to have all that sylvite calls.
    } else if (starts_with(line, ".extern .func") && line.find(ptx_prefix) != std::string::npos) {
      std::getline(lines, statement, ';');
    } else if (line.find("{ // callseq") != std::string::npos) {
      std::getline(lines, statement, '}');
      const bool ours = statement.find(ptx_prefix) != std::string::npos;
      text += ours ? as_instruction(statement) : "{\n" + statement + "}";
    } else {
      text += line + '\n';
    }
  }
  return compacted(text);
}

}  // namespace

void compact_kernel_source(Pipeline pipeline, const Target& target) {
  pipeline.add_custom_lowering_pass(new EditKernelSource(target, compacted));
}

void inline_ptx_instructions(Pipeline pipeline, const Target& target) {
  pipeline.add_custom_lowering_pass(new EditKernelSource(target, with_instructions));
}

}  // namespace sylvite
