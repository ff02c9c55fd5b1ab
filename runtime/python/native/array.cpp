#include "runtime/python/native/array.h"

#include <algorithm>
#include <array>

namespace sylvite::python {
namespace {

// The start of DLPack's DLPackExchangeAPI, major version 1.
struct ExchangeApi {
  std::uint32_t major_version, minor_version;
  void* unused[4];
  int (*describe)(void* object, nb::dlpack::dltensor* description);
};

PyTypeObject* direct_type = nullptr;
const ExchangeApi* direct_api = nullptr;

[[noreturn]] void refuse(const char* name, const char* reason) {
  throw nb::type_error((std::string(name) + " " + reason).c_str());
}

DType element_type(nb::dlpack::dtype type, const char* name) {
  using Code = nb::dlpack::dtype_code;
  constexpr std::array codes{Code::UInt,  Code::Int,    Code::UInt,  Code::Int,
                             Code::UInt,  Code::Int,    Code::UInt,  Code::Int,
                             Code::Float, Code::Bfloat, Code::Float, Code::Float};
  for (std::size_t i = 0; i < codes.size(); ++i) {
    const auto dtype = static_cast<DType>(i);
    if (static_cast<Code>(type.code) == codes[i] && type.lanes == 1 &&
        type.bits == 8 * sylvite_dtype_size(dtype)) {
      return dtype;
    }
  }
  refuse(name, "must hold integers or floats of 8 to 64 bits");
}

Backend location_of(int device_type, const char* name) {
  switch (device_type) {
    case nb::device::cpu::value:
    case nb::device::cuda_host::value: return SYLVITE_CPU;
    case nb::device::cuda::value:
    case nb::device::cuda_managed::value: return SYLVITE_CUDA;
    default: refuse(name, "must be in host or CUDA memory");
  }
}

Tensor tensor_of(const nb::dlpack::dltensor& array, const char* name) {
  if (array.ndim > SYLVITE_MAX_RANK) refuse(name, "must have at most 8 dimensions");
  Tensor tensor = sylvite_tensor_dense(static_cast<char*>(array.data) + array.byte_offset,
                                       location_of(array.device.device_type, name),
                                       element_type(array.dtype, name), array.ndim, array.shape);
  if (array.strides) std::copy_n(array.strides, array.ndim, tensor.strides);
  return tensor;
}

std::shared_ptr<void> allocate_on_host(DType dtype, const Shape& shape) {
  constexpr std::align_val_t alignment{64};  // Or JAX copies it.
  std::size_t bytes = sylvite_dtype_size(dtype);
  for (const std::int64_t extent : shape) {
    if (__builtin_mul_overflow(bytes, extent, &bytes)) throw std::bad_alloc();
  }
  return {operator new(bytes, alignment), [=](void* data) { operator delete(data, alignment); }};
}

}  // namespace

bool Array::read_directly(nb::type_object type) {
  constexpr const char* capsule_name = "dlpack_exchange_api";
  const nb::object capsule = nb::getattr(type, "__dlpack_c_exchange_api__", nb::none());
  if (!PyCapsule_IsValid(capsule.ptr(), capsule_name)) return false;
  const auto* api = static_cast<ExchangeApi*>(PyCapsule_GetPointer(capsule.ptr(), capsule_name));
  if (api->major_version != 1 || !api->describe) return false;
  direct_api = api;
  direct_type = reinterpret_cast<PyTypeObject*>(type.release().ptr());
  return true;
}

Array::Array(nb::handle source, const char* name) {
  if (source.is_none()) return;
  if (direct_type && PyObject_TypeCheck(source.ptr(), direct_type)) {
    nb::dlpack::dltensor description;
    if (direct_api->describe(source.ptr(), &description) != 0) throw nb::python_error();
    borrowed_ = nb::borrow(source);
    tensor_ = tensor_of(description, name);
  } else if (nb::isinstance<Array>(source)) {
    *this = nb::cast<const Array&>(source);
  } else {
    if (!nb::try_cast(source, memory_, false)) refuse(name, "must be an array of numbers");
    tensor_ = tensor_of({memory_.data_handle(),
                         {memory_.device_type(), memory_.device_id()},
                         static_cast<std::int32_t>(memory_.ndim()),
                         memory_.dtype(),
                         const_cast<std::int64_t*>(memory_.shape_ptr()),
                         const_cast<std::int64_t*>(memory_.stride_ptr()),
                         memory_.byte_offset()},
                        name);
  }
}

Array Array::empty(const Context& context, const Shape& shape) const {
  using Owner = std::shared_ptr<void>;
  const bool on_host = tensor_.location == SYLVITE_CPU;
  Owner memory;
  if (on_host) {
    memory = allocate_on_host(tensor_.dtype, shape);
  } else {
    const auto owner = std::make_shared<sylvite::Array>(context.allocate(tensor_.dtype, shape));
    memory = Owner(owner, owner->tensor().data);
  }
  const nb::capsule owner(new Owner(memory),
                          [](void* held) noexcept { delete static_cast<Owner*>(held); });
  const std::vector<std::size_t> extents(shape.begin(), shape.end());
  const nb::ndarray<> writable(
      memory.get(), extents.size(), extents.data(), owner, nullptr, memory_.dtype(),
      on_host ? nb::device::cpu::value : nb::device::cuda::value, memory_.device_id());
  return {nb::ndarray<nb::ro>(writable),
          view(memory.get(), tensor_.dtype, shape, tensor_.location)};
}

}  // namespace sylvite::python
