// Operations that some targets have an instruction for, each beside its portable form.
#pragma once

#include <Halide.h>

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "generators/common/kernel_source.h"

namespace sylvite {

class Intrinsics {
 public:
  using Expr = Halide::Expr;

  explicit Intrinsics(const Halide::Target& target)
      : cuda_(target.has_feature(Halide::Target::CUDA)),
        sm80_(target.has_feature(Halide::Target::CUDACapability80)),
        sm86_(target.has_feature(Halide::Target::CUDACapability86)),
        opencl_(target.has_feature(Halide::Target::OpenCL)),
        metal_(target.has_feature(Halide::Target::Metal)),
        gpu_(target.has_gpu_feature()),
        converts_halves_(gpu_ ? !opencl_ || target.has_feature(Halide::Target::CLHalf)
                              : target.has_feature(Halide::Target::ARMFp16) ||
                                    target.has_feature(Halide::Target::F16C)) {}

  [[nodiscard]] bool is_gpu() const { return gpu_; }
  [[nodiscard]] bool is_cuda() const { return cuda_; }

  // An unsigned value of that many bits in its cheapest type: narrow lanes on a CPU, a whole
  // register on a GPU.
  [[nodiscard]] Expr narrow(int bits, const Expr& value) const {
    return Halide::cast(gpu_ ? Halide::Int(32) : Halide::UInt(bits), value);
  }

  // A select that evaluates one side only. Scalars only on OpenCL.
  [[nodiscard]] static Expr lazy_select(const Expr& condition, const Expr& yes, const Expr& no) {
    using Halide::Internal::Call;
    return Call::make(yes.type(), Call::if_then_else, {condition, yes, no}, Call::PureIntrinsic);
  }

  // The PTX instruction on NVIDIA's OpenCL, and `portable` elsewhere. All are 32-bit integers.
  [[nodiscard]] Expr in_opencl(const std::string& mnemonic, std::vector<Expr> operands,
                               const Expr& portable) const {
    if (!opencl_) return portable;
    operands.push_back(portable);
    return call(portable.type(), ptx_prefix + mnemonic, operands);
  }

  // That instruction on CUDA too.
  [[nodiscard]] Expr on_nvidia(const std::string& mnemonic, const std::vector<Expr>& operands,
                               const Expr& portable) const {
    return cuda_ ? call(portable.type(), ptx_prefix + mnemonic, operands)
                 : in_opencl(mnemonic, operands, portable);
  }

  // Byte `index` of a uint32, as an int32.
  [[nodiscard]] static Expr byte_of(const Expr& word, const Expr& index) {
    return Halide::cast<int>((word >> Halide::cast<uint32_t>(8 * index)) & 255);
  }

  // Four values in 0..255 as one uint32, the first in the low byte.
  [[nodiscard]] Expr pack_bytes(const std::array<Expr, 4>& bytes) const {
    const auto at = [&](int i) { return Halide::cast<uint32_t>(bytes[i]); };
    const Expr low = permute(at(0), at(1), 0x0040, at(0) | (at(1) << 8));
    const Expr high = permute(at(2), at(3), 0x0040, at(2) | (at(3) << 8));
    if (cuda_ || opencl_) return permute(low, high, 0x5410, low | (high << 16));
    return at(0) | (at(1) << 8) | (at(2) << 16) | (at(3) << 24);
  }

  // The uint32 that starts `offset` bytes (0..3) into `low` and runs on into `high`.
  [[nodiscard]] Expr unaligned_word(const Expr& low, const Expr& high, const Expr& offset) const {
    const Expr bits = Halide::cast<uint32_t>(8 * offset);
    if (cuda_) return call(Halide::UInt(32), "llvm.fshr.i32", {high, low, bits});
    // Two shifts: one by 32 is undefined.
    return in_opencl("shf_r_wrap_b32", {low, high, bits},
                     (low >> bits) | ((high << 1) << (31 - bits)));
  }

  // float16 is stored as uint16, because OpenCL devices and older CPUs lack the type. There,
  // Halide's own emulation would lose a NaN.
  [[nodiscard]] Expr half_to_float(const Expr& bits) const {
    using namespace Halide;
    // Halide's own helper: a driver that has the type need not have as_half.
    if (converts_halves_ && opencl_) return cast<float>(call(Float(16), "half_from_bits", {bits}));
    if (converts_halves_) return cast<float>(reinterpret(Float(16), bits));
    const Expr wide = cast<uint32_t>(bits);
    const Expr magnitude = wide & 0x7fff;
    const Expr subnormal = reinterpret<uint32_t>(cast<float>(magnitude) * 0x1p-24F);
    const Expr exponent_bias = cast<uint32_t>(select(magnitude >= 0x7c00, 224 << 23, 112 << 23));
    const Expr value = select(magnitude < 0x400, subnormal, (magnitude << 13) + exponent_bias);
    return reinterpret<float>(in_opencl("cvt_f32_f16", {wide}, value | ((wide & 0x8000) << 16)));
  }

  // Rounds to nearest, ties to even.
  [[nodiscard]] Expr float_to_half(const Expr& value) const {
    using namespace Halide;
    // NVIDIA's OpenCL has no as_ushort for the type, so this reads the variable's bytes.
    if (converts_halves_ && opencl_) return call(UInt(16), "*(ushort*)&", {cast(Float(16), value)});
    if (converts_halves_) return reinterpret<uint16_t>(cast(Float(16), value));
    const Expr wide = reinterpret<uint32_t>(value);
    const Expr magnitude = wide & 0x7fffffff;
    // Beside 0.5, the last bit of a float is worth the smallest float16.
    const Expr subnormal = reinterpret<uint32_t>(reinterpret<float>(magnitude) + 0.5F) & 0x7ff;
    const Expr normal = (magnitude - (112 << 23) + 0xfff + ((magnitude >> 13) & 1)) >> 13;
    const Expr half = select(magnitude > 0x7f800000, Expr(0x7e00U), magnitude < (113 << 23),
                             subnormal, min(normal, 0x7c00));
    return cast<uint16_t>(in_opencl("cvt_rn_f16_f32", {wide}, half | ((wide >> 16) & 0x8000)));
  }

  // bfloat16 is the upper half of a float.
  [[nodiscard]] static Expr bfloat_to_float(const Expr& bits) {
    return Halide::reinterpret<float>(Halide::cast<uint32_t>(bits) << 16);
  }

  // Rounds to nearest, ties to even. A NaN must not round up into the sign.
  [[nodiscard]] static Expr float_to_bfloat(const Expr& value) {
    using namespace Halide;
    const Expr wide = reinterpret<uint32_t>(value);
    const Expr rounded = (wide + 0x7fff + ((wide >> 16) & 1)) >> 16;
    return cast<uint16_t>(select((wide & 0x7fffffff) > 0x7f800000, Expr(0x7fc0U), rounded));
  }

  // The absolute value of a float. CUDA folds its own form into the instruction that uses it.
  [[nodiscard]] Expr magnitude(const Expr& value) const {
    if (!cuda_) return Halide::abs(value);
    return call(value.type(), "llvm.fabs.f" + std::to_string(value.type().bits()), {value});
  }

  // e^x for x <= 0, the logarithm and 1 / x. In float32, CUDA's are one or two instructions and
  // good to a few parts in a million.
  [[nodiscard]] Expr quick_exp(const Expr& x) const {
    if (!approximates(x)) return Halide::exp(x);
    return call(x.type(), "llvm.nvvm.ex2.approx.ftz.f", {x * 1.44269504F});
  }
  [[nodiscard]] Expr quick_log(const Expr& x) const {
    if (!approximates(x)) return Halide::log(x);
    return call(x.type(), "llvm.nvvm.lg2.approx.ftz.f", {x}) * 0.693147181F;
  }
  [[nodiscard]] Expr quick_inverse(const Expr& x) const {
    if (!approximates(x)) return 1 / x;
    // Halide's fast_inverse is the correctly rounded one, which takes ten and a branch.
    return call(x.type(), "llvm.nvvm.rcp.approx.ftz.f", {x});
  }

  // Limits a float to ±`limit`, which must not be negative. Unlike `clamp`, it keeps a NaN.
  [[nodiscard]] Expr clamp_magnitude(const Expr& value, const Expr& limit) const {
    using namespace Halide;
    const Type type = value.type();
    if (cuda_ && sm80_ && type.bits() == 32) {
      const Expr below = call(type, "llvm.nvvm.fmin.nan.f", {value, limit});
      return call(type, "llvm.nvvm.fmax.nan.f", {below, -limit});
    }
    const Type bits = UInt(type.bits());
    const Expr sign = reinterpret(bits, value) & (cast(bits, 1) << (bits.bits() - 1));
    Expr portable =
        select(magnitude(value) > limit, reinterpret(type, reinterpret(bits, limit) | sign), value);
    if (!sm86_ || type.bits() != 32) return portable;
    return reinterpret(type, on_nvidia("min_NaN_xorsign_abs_f32",
                                       {reinterpret(bits, value), reinterpret(bits, limit)},
                                       reinterpret(bits, portable)));
  }

  // The uint32 `word` moved up by `count` bits (0..31), with the top of `next` shifted in.
  [[nodiscard]] Expr shift_in(const Expr& word, const Expr& next, const Expr& count) const {
    const Expr bits = Halide::cast<uint32_t>(count);
    if (cuda_) return call(Halide::UInt(32), "llvm.fshl.i32", {word, next, bits});
    return in_opencl("shf_l_wrap_b32", {next, word, bits},
                     (word << bits) | ((next >> 1) >> (31 - bits)));
  }

  // The uint32 `word` moved up by one bit, with the sign of the float32 `value` shifted in.
  [[nodiscard]] Expr shift_in_sign(const Expr& word, const Expr& value) const {
    const Expr bits = Halide::reinterpret<uint32_t>(value);
    // Halide's bounds analysis takes exponential time over a chain of the general form.
    return cuda_ ? shift_in(word, bits, 1) : word * 2 + (bits >> 31);
  }

  // The number of set bits in a uint32. For OpenCL and Metal, Halide's own names a function that
  // is not there.
  [[nodiscard]] Expr count_bits(const Expr& word) const {
    return opencl_ || metal_ ? call(word.type(), "popcount", {word}) : Halide::popcount(word);
  }

  // The upper half of the product of two uint32.
  [[nodiscard]] Expr multiply_high(const Expr& a, const Expr& b) const {
    using namespace Halide;
    if (metal_) return call(UInt(32), "mulhi", {a, b});  // Metal has no 64-bit integers.
    return cast<uint32_t>((cast<uint64_t>(a) * cast<uint64_t>(b)) >> 32);
  }

 private:
  [[nodiscard]] bool approximates(const Expr& x) const { return cuda_ && x.type().bits() == 32; }

  static Expr call(const Halide::Type& type, const std::string& name,
                   const std::vector<Expr>& arguments) {
    return Halide::Internal::Call::make(type, name, arguments, Halide::Internal::Call::PureExtern);
  }

  // NVIDIA's byte permute: each hex digit of `selector` picks one of the eight bytes of a and b.
  [[nodiscard]] Expr permute(const Expr& a, const Expr& b, uint32_t selector,
                             const Expr& portable) const {
    if (!cuda_) return in_opencl("prmt_b32", {a, b, Expr(selector)}, portable);
    return call(Halide::UInt(32), "llvm.nvvm.prmt", {a, b, Expr(selector)});
  }

  bool cuda_;
  bool sm80_;
  bool sm86_;
  bool opencl_;
  bool metal_;
  bool gpu_;
  bool converts_halves_;
};

}  // namespace sylvite
