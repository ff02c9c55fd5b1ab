#include "generators/compiler/code_hash.h"

#include <cctype>
#include <functional>
#include <map>
#include <set>
#include <sstream>
#include <unordered_map>

#include "generators/compiler/halide_ir.h"
#include "generators/shared/digest.h"

namespace sylvite {
namespace {

using namespace ir;

// The text, with each name that `is_chosen` accepts replaced by its order of first appearance.
std::string numbered(const std::string& text, const char* punctuation_in_names,
                     const std::function<bool(const std::string&)>& is_chosen) {
  std::string letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
  letters += punctuation_in_names;
  std::unordered_map<std::string, std::string> replacements;
  int chosen = 0;
  std::string result;
  for (std::size_t done = 0; done < text.size();) {
    const std::size_t start = std::min(text.find_first_of(letters, done), text.size());
    const std::size_t end = std::min(text.find_first_not_of(letters, start), text.size());
    const auto [known, is_new] = replacements.try_emplace(text.substr(start, end - start));
    if (is_new)
      known->second = is_chosen(known->first) ? '#' + std::to_string(chosen++) : known->first;
    result.append(text, done, start - done).append(known->second);
    done = end;
  }
  return result;
}

// Drops what does not bear on speed but whose order follows names: the checks of the arguments,
// and the lets that unpack them. Collects the names in what is left.
class Essentials : public IRMutator {
 public:
  std::set<std::string> names;

 protected:
  using IRMutator::visit;

  Stmt visit(const AssertStmt* /*check*/) override { return Evaluate::make(0); }
  Stmt visit(const LetStmt* let) override {
    const auto* call = let->value.as<Call>();
    if (call && starts_with(call->name, "_halide_buffer_get_")) return mutate(let->body);
    return IRMutator::visit(named(let));
  }
  Stmt visit(const For* loop) override { return IRMutator::visit(named(loop)); }
  Stmt visit(const ProducerConsumer* stage) override { return mutate(stage->body); }
  Stmt visit(const Allocate* array) override { return IRMutator::visit(named(array)); }
  Stmt visit(const Store* store) override { return IRMutator::visit(named(store)); }
  Expr visit(const Let* let) override { return IRMutator::visit(named(let)); }
  Expr visit(const Load* load) override { return IRMutator::visit(named(load)); }
  Expr visit(const Variable* variable) override { return named(variable); }
  Expr visit(const StringImm* /*message*/) override { return StringImm::make(""); }

 private:
  template <class Node>
  const Node* named(const Node* node) {
    names.insert(node->name);
    return node;
  }
};

// Halide lists a kernel's parameters in the order of their names, so the list must not count.
bool declares_parameter(const std::string& line) {
  return starts_with(line, ".param") || starts_with(line, "#define __address_space_") ||
         ends_with(line, ",");
}

}  // namespace

std::string hash_of_code(const Halide::Internal::Stmt& code) {
  Essentials essentials;
  std::ostringstream text;
  text << essentials.mutate(code);
  return digest({numbered(text.str(), "_.$", [&](const std::string& word) {
    return essentials.names.count(word) != 0;
  })});
}

std::string hash_of_source(const std::string& source) {
  std::string text;
  std::istringstream lines(source);
  for (std::string line; std::getline(lines >> std::ws, line);) {
    const bool is_comment = starts_with(line, "//") || starts_with(line, "/*");
    if (!is_comment && !declares_parameter(line)) text += line.substr(0, line.find("//")) + '\n';
  }
  // Halide starts each of its identifiers with one underscore, and PTX each register with a %.
  return digest({numbered(text, "_%", [](const std::string& word) {
    const bool is_register = word.size() > 1 && word[0] == '%' && std::isdigit(word.back()) != 0;
    return is_register || starts_with(word, "__address_space_") ||
           (starts_with(word, "_") && !starts_with(word, "__"));
  })});
}

}  // namespace sylvite
