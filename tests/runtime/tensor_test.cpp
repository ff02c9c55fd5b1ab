// Views: DLPack, and overlap against a count of every address.
#include "runtime/core/tensor.h"

#include <random>
#include <set>

#include "sylvite/dlpack.h"
#include "tests/support/backend_test.h"

namespace sylvite::test {
namespace {

TEST(DLPack, EveryTypeComesBackAsItWent) {
  std::int64_t memory = 0;
  for (int dtype = 0; dtype <= SYLVITE_FLOAT64; ++dtype) {
    Tensor tensor = view(&memory, static_cast<DType>(dtype), {2, 3}, SYLVITE_CUDA);
    tensor.strides[0] = 7;
    tensor.byte_offset = 16;
    const DLTensor exported = sylvite_tensor_to_dlpack(&tensor, 1);
    EXPECT_EQ(exported.device.device_type, kDLCUDA);
    EXPECT_EQ(exported.dtype.bits, 8 * sylvite_dtype_size(tensor.dtype));

    Tensor back{};
    ASSERT_EQ(sylvite_tensor_from_dlpack(&exported, &back), nullptr);
    EXPECT_TRUE(detail::same_shape(back, tensor));
    EXPECT_EQ(std::tie(back.data, back.byte_offset, back.location, back.dtype, back.strides[0]),
              std::tie(tensor.data, tensor.byte_offset, tensor.location, tensor.dtype,
                       tensor.strides[0]));
  }
}

TEST(DLPack, MissingStridesMeanDenseAndOtherTypesAreRefused) {
  Shape shape{4, 5};
  DLTensor source{nullptr, {kDLCPU, 0}, 2, {kDLBfloat, 16, 1}, shape.data(), nullptr, 0};
  Tensor tensor{};
  ASSERT_EQ(sylvite_tensor_from_dlpack(&source, &tensor), nullptr);
  EXPECT_EQ(tensor.dtype, SYLVITE_BFLOAT16);
  EXPECT_EQ(tensor.strides[0], 5);
  source.dtype = {kDLComplex, 64, 1};
  EXPECT_NE(sylvite_tensor_from_dlpack(&source, &tensor), nullptr);
}

TEST(Views, RangeAndOverlapAgreeWithEveryAddress) {
  std::mt19937 random(3);
  for (int round = 0; round < 2000; ++round) {
    const auto below = [&](int limit) { return static_cast<std::int64_t>(random() % limit); };
    Tensor tensor = view(nullptr, SYLVITE_INT16, {1 + below(3), 1 + below(3), 1 + below(3)});
    for (int d = 0; d < 3; ++d) tensor.strides[d] = below(15) - 7;

    std::set<std::int64_t> addresses;
    const std::int64_t count = detail::element_count(tensor);
    for (std::int64_t i = 0; i < count; ++i) {
      std::int64_t address = 0;
      for (std::int64_t d = 0, rest = i; d < 3; rest /= tensor.shape[d++]) {
        address += 2 * (rest % tensor.shape[d]) * tensor.strides[d];
      }
      addresses.insert(address);
    }
    const bool distinct = static_cast<std::int64_t>(addresses.size()) == count;
    const detail::ByteRange range = detail::byte_range(tensor);
    ASSERT_EQ(range.begin, *addresses.begin());
    ASSERT_EQ(range.end, *addresses.rbegin() + 2);
    ASSERT_TRUE(distinct || detail::may_overlap_itself(tensor));
    ASSERT_EQ(detail::is_compact(tensor), distinct && range.size() == 2 * count);
  }
}

TEST(Views, MalformedOnesAreRefused) {
  const auto refused = [](sylvite_status status, const char* words, const Tensor& tensor) {
    return fails_with(status, words, [&] { detail::validate(tensor, "x"); });
  };
  const std::vector<float> floats(2);
  const auto* odd = reinterpret_cast<const char*>(floats.data()) + 1;
  EXPECT_TRUE(refused(SYLVITE_INVALID_ARGUMENT, "rank 9", view(floats.data(), Shape(9, 1))));
  EXPECT_TRUE(refused(SYLVITE_INVALID_ARGUMENT, "negative", view(floats.data(), {-1})));
  EXPECT_TRUE(refused(SYLVITE_INVALID_ARGUMENT, "aligned", view(odd, SYLVITE_FLOAT32, {1})));
  EXPECT_TRUE(refused(SYLVITE_LIMIT_EXCEEDED, "too large", view(floats.data(), Shape(4, 1 << 30))));
}

}  // namespace
}  // namespace sylvite::test
