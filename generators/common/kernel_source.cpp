#include "generators/common/kernel_source.h"

#include <algorithm>
#include <cstring>
#include <map>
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

// NVIDIA's compiler sees a thread's id as the low half of 64 bits. It then shifts every index that
// has a constant added up and down again, which costs two instructions for each load and store.
constexpr const char* opaque_ids = R"(
int opaque(int id) { asm("" : "+r"(id)); return id; }
#define get_local_id(dimension) opaque(get_local_id(dimension))
#define get_group_id(dimension) opaque(get_group_id(dimension))
)";

std::string as_assembly(const std::string& name, int operands) {
  std::string parameters;
  std::string instruction = replace_all(name.substr(ptx_prefix.size()), "_", ".") + " %0";
  std::string bindings;
  for (int i = 1; i <= operands; ++i) {
    const std::string number = std::to_string(i);
    parameters += "uint a" + number + ",";
    instruction += ",%" + number;
    bindings += (i == 1 ? R"("r"(a)" : R"(,"r"(a)") + number + ")";
  }
  // A shuffle must stay where every thread reaches it.
  const std::string keyword = starts_with(instruction, "shfl") ? "asm volatile" : "asm";
  return "uint " + name + "(" + parameters + "uint r){" + keyword + "(\"" + instruction +
         R"(;":"=r"(r):)" + bindings + ");return r;}\n";
}

std::string as_portable(const std::string& name, int operands) {
  std::string text = "#define " + name + "(";
  for (int i = 1; i <= operands; ++i) text += "a" + std::to_string(i) + ",";
  return text + "portable) portable\n";
}

std::string with_definitions(const std::string& source) {
  std::map<std::string, int> called;
  std::istringstream lines(source);
  for (std::string line; std::getline(lines, line);) {
    if (line.find(ptx_prefix) == std::string::npos) continue;
    called[ptx_prefix + between(line, ptx_prefix, "(")] =
        static_cast<int>(std::count(line.begin(), line.end(), ','));
  }
  std::string nvidia = opaque_ids;
  std::string others;
  for (const auto& [name, operands] : called) {
    nvidia += as_assembly(name, operands);
    others += as_portable(name, operands);
  }
  // Halide's runtime knows OpenCL C by its first line.
  std::string text = source;
  text.insert(text.find('\n'), "\n#ifdef SYLVITE_PTX" + nvidia + "#else\n" + others + "#endif");
  return compacted(text);
}

}  // namespace

void finish_opencl_source(Pipeline pipeline, const Target& target) {
  pipeline.add_custom_lowering_pass(new EditKernelSource(target, with_definitions));
}

void inline_ptx_instructions(Pipeline pipeline, const Target& target) {
  pipeline.add_custom_lowering_pass(new EditKernelSource(target, with_instructions));
}

}  // namespace sylvite
