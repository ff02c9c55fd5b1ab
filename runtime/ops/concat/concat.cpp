#include "sylvite/concat.h"

#include <string>

#include "generated/concat_arguments.h"
#include "runtime/core/elementwise.h"
#include "runtime/ops/concat/rows.h"

namespace sylvite::detail {

namespace {

using concat::Spec;

// At least that many, kept between calls.
const std::vector<std::string>& names_for(std::size_t count) {
  thread_local std::vector<std::string> names;
  while (names.size() < count) names.push_back("arrays[" + std::to_string(names.size()) + "]");
  return names;
}

void require_arrays(const Tensor* arrays, std::size_t count) {
  constexpr std::size_t max_count = std::size_t{1} << 20;
  require(count > 0, "there are no arrays to join");
  require(arrays != nullptr, "arrays is null");
  if (count > max_count) fail(SYLVITE_LIMIT_EXCEEDED, count, " arrays are over ", max_count);
}

// The result's type and shape, and the axis counted from the start.
struct Joined {
  Tensor form;
  int axis;

  // The arrays must be valid.
  Joined(const Tensor* arrays, std::size_t count, int given_axis)
      : form(arrays[0]), axis(given_axis < 0 ? given_axis + form.rank : given_axis) {
    require(axis >= 0 && axis < form.rank, "axis is ", given_axis, ", but the arrays have rank ",
            form.rank);
    int64_t total = 0;
    for (std::size_t i = 0; i < count; ++i) {
      form.shape[axis] = arrays[i].shape[axis];
      require(arrays[i].dtype == form.dtype && same_shape(arrays[i], form), "arrays[", i, "] is ",
              Described{&arrays[i]}, ", which does not join arrays[0], ", Described{arrays},
              ", along axis ", axis);
      if (__builtin_add_overflow(total, form.shape[axis], &total)) {
        fail(SYLVITE_LIMIT_EXCEEDED, "the result is too large to address");
      }
    }
    form.shape[axis] = total;
  }
};

// An input that is not rows, and its first index along the output's axis.
struct Strided {
  const Tensor* tensor;
  int64_t begin;
};

ConcatVariants::Choice choose_for_rows(Call& call, const std::vector<Placed>& inputs,
                                       const Rows& out) {
  int64_t bits = out.alignment_bits();
  for (const Placed& input : inputs) bits |= input.rows.alignment_bits() | input.start;
  const auto bytes = static_cast<double>(out.count * out.width);
  auto wanted = static_cast<int>(inputs.size());
  const auto judge = [&](const Spec& spec) {
    if (spec.slots < wanted) return Fit::unrelated();
    return bits % spec.unit == 0 ? Fit::yes() : Fit::no("an address or a row is not aligned to it");
  };
  // The fewest slots that hold every input, else the most that the back end has.
  for (; wanted > 1; wanted /= 2) {
    if (const auto choice = concat_variants().try_choose(call, bytes, judge)) return *choice;
  }
  return concat_variants().choose(call, bytes, judge);
}

void copy_strided(Call& call, const ConcatVariants::Choice& choice, const Tensor& from,
                  const Tensor& to) {
  constexpr int rank = concat::strided_rank;
  for_each_piece(collapsed({from, to}, rank), rank, [&](std::vector<Tensor> piece) {
    for (Tensor& tensor : piece) split_into_words(tensor, choice.spec);
    call.launch(choice, ConcatCopyArguments().array(piece[0]).output(piece[1]));
  });
}

void run(Call& call, const std::vector<const Tensor*>& inputs, const Tensor& out, int axis) {
  int64_t rows = 1;
  for (int d = 0; d < axis; ++d) rows *= out.shape[d];
  call.note_workload("concat", "bytes:", element_size(out), ",arrays:", inputs.size(),
                     ",rows:", rows, ",width:", element_count(*inputs.front()) / rows,
                     ",last_width:", element_count(*inputs.back()) / rows);

  const RowLayout layout(out, axis);
  // The CPU has no kernel for rows.
  const auto out_rows = call.device().backend == SYLVITE_CPU ? std::nullopt : layout.rows_of(out);
  std::vector<Placed> placed;
  placed.reserve(inputs.size());
  std::vector<Strided> strided;
  const int64_t index_bytes = out_rows ? out_rows->width / out.shape[axis] : 0;
  int64_t begin = 0;
  for (const Tensor* input : inputs) {
    if (input->shape[axis] == 0) continue;
    if (const auto own = out_rows ? layout.rows_of(*input) : std::nullopt) {
      placed.push_back({*own, begin * index_bytes});
    } else {
      strided.push_back({input, begin});
    }
    begin += input->shape[axis];
  }

  std::optional<ConcatVariants::Choice> for_rows;
  std::optional<ConcatVariants::Choice> for_strided;
  if (out_rows && !placed.empty()) for_rows = choose_for_rows(call, placed, *out_rows);
  if (!strided.empty()) {
    for_strided = concat_variants().choose(
        call, static_cast<double>(element_count(out)), [&](const Spec& spec) {
          return spec.strided() && spec.unit == element_size(out) ? Fit::yes() : Fit::unrelated();
        });
  }
  if (!call.start()) return;

  if (out_rows && for_rows) join_rows(call, *for_rows, placed, *out_rows);
  if (!for_strided) return;
  for (const auto& [tensor, first] : strided) {
    copy_strided(call, *for_strided, *tensor, slice(out, axis, first, tensor->shape[axis]));
  }
}

}  // namespace
}  // namespace sylvite::detail

using namespace sylvite::detail;

sylvite_status sylvite_concat_shape(const sylvite_tensor* arrays, size_t count, int axis,
                                    int64_t* shape) {
  return guarded([&] {
    require(shape != nullptr, "shape is null");
    require_arrays(arrays, count);
    const std::vector<std::string>& names = names_for(count);
    for (std::size_t i = 0; i < count; ++i) validate(arrays[i], names[i].c_str());
    const Joined joined(arrays, count, axis);
    std::copy_n(joined.form.shape, joined.form.rank, shape);
  });
}

sylvite_status sylvite_concat(sylvite_context* context, const sylvite_tensor* arrays, size_t count,
                              int axis, const sylvite_tensor* out, sylvite_call* call) {
  return run_call(context, call, [&](Call& running) {
    require_arrays(arrays, count);
    const std::vector<std::string>& names = names_for(count);
    std::vector<const sylvite_tensor*> inputs(count);
    for (std::size_t i = 0; i < count; ++i) inputs[i] = &running.input(arrays[i], names[i].c_str());
    const auto [form, along] = Joined(arrays, count, axis);
    const sylvite_tensor& result = running.output(not_null(out, "out"), "out");
    require_form(result, "out", form.dtype, form.rank, form.shape);
    if (element_count(result) > 0) run(running, inputs, result, along);
  });
}
