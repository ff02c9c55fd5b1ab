// Writes a SPIR-V module that has one compute function.
#pragma once

#include <Halide.h>

#include <cstdint>
#include <map>
#include <set>
#include <spirv/unified1/spirv.hpp>
#include <string>
#include <vector>

namespace sylvite::spirv {

using Id = std::uint32_t;
using Words = std::vector<std::uint32_t>;

// The text and at least one zero byte, as whole words.
Words words_of(const std::string& text);

class Builder {
 public:
  Builder();

  Id new_id() { return next_id_++; }
  void require_capability(spv::Capability capability, const std::string& extension = "");
  void set_mode(spv::ExecutionMode mode, const Words& operands);
  void decorate(Id target, spv::Decoration decoration, const Words& operands = {});
  void set_member_offset(Id structure, std::uint32_t member, std::uint32_t bytes);

  // All integer types are unsigned, because it is the operations that tell the sign.
  Id type(const Halide::Type& type);
  // The type with these operands, which is declared once.
  Id type(spv::Op kind, const Words& operands);
  // A type of its own, which can be decorated.
  Id new_type(spv::Op kind, const Words& operands);
  Id pointer(spv::StorageClass storage, Id pointee);
  Id constant(const Halide::Type& scalar, std::uint64_t bits);
  Id word(std::uint32_t value) { return constant(Halide::UInt(32), value); }
  Id new_constant(spv::Op kind, Id type, const Words& operands);
  // Declares `id`, which code may have used already.
  Id variable(Id id, spv::StorageClass storage, Id pointee);

  // Appends an instruction that has no result.
  void statement(spv::Op op, const Words& operands);
  Id instruction(spv::Op op, Id type, const Words& operands);
  // The same, but this reuses the result of an equal instruction that is still in reach. An exact
  // one is rounded as written, and never fused with another.
  Id pure(spv::Op op, Id type, const Words& operands, bool exact = false);
  Id glsl(std::uint32_t function, Id type, const Words& operands);

  // `yes` and `no` append the code of the two sides, and return equally many values of `type`. This
  // returns those of the side that ran.
  using Side = std::function<Words()>;
  Words branch(Id condition, const Side& yes, const Side& no, Id type = 0);
  // Runs the body for each 32-bit integer from `first` up to, but not including, `end`.
  void loop(Id first, Id end, const std::function<void(Id)>& body);
  // Runs the body until the condition that it returns is true. The body must not branch. Later code
  // can use the results of its last run.
  void repeat_until(const std::function<Id()>& body);

  [[nodiscard]] Words finish(const std::string& entry_point);

 private:
  void start_block(Id label);
  // Runs `body`, and then forgets its results, which later code cannot reach.
  Words in_own_scope(const Side& body);
  Id declared_once(spv::Op op, const Words& before_id, const Words& after_id);

  Id next_id_ = 1;
  Id function_ = new_id(), glsl_ = new_id(), first_block_ = new_id(), block_ = first_block_;
  std::set<spv::Capability> capabilities_;
  std::set<std::string> extensions_;
  Words inputs_, modes_, decorations_, declarations_, local_variables_, code_;
  std::map<Words, Id> declared_, results_;
  std::vector<std::map<Words, Id>::iterator> results_in_order_;
};

}  // namespace sylvite::spirv
