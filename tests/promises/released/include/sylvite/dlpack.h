/* Views to and from DLPack, with no copy. Needs the caller's <dlpack/dlpack.h>. */
#ifndef SYLVITE_DLPACK_H
#define SYLVITE_DLPACK_H

#include <dlpack/dlpack.h>

#include "sylvite/core.h"

static inline DLDataType sylvite_dtype_to_dlpack(sylvite_dtype dtype) {
  static const uint8_t codes[] = {kDLUInt, kDLInt, kDLUInt,  kDLInt,    kDLUInt,  kDLInt,
                                  kDLUInt, kDLInt, kDLFloat, kDLBfloat, kDLFloat, kDLFloat};
  DLDataType result = {0, (uint8_t)(8 * sylvite_dtype_size(dtype)), 1};
  if (result.bits != 0) result.code = codes[dtype];
  return result;
}

/* The result points at `tensor`'s shape and strides. */
static inline DLTensor sylvite_tensor_to_dlpack(sylvite_tensor* tensor, int device_index) {
  static const DLDeviceType types[] = {kDLCPU, kDLCUDA, kDLOpenCL, kDLMetal};
  DLTensor result;
  result.data = tensor->data;
  result.device.device_type = types[tensor->location];
  result.device.device_id = device_index;
  result.ndim = tensor->rank;
  result.dtype = sylvite_dtype_to_dlpack(tensor->dtype);
  result.shape = tensor->shape;
  result.strides = tensor->strides;
  result.byte_offset = (uint64_t)tensor->byte_offset;
  return result;
}

/* Returns NULL, or a message that says why sylvite cannot view `source`. */
static inline const char* sylvite_tensor_from_dlpack(const DLTensor* source,
                                                     sylvite_tensor* tensor) {
  sylvite_backend location = SYLVITE_CPU;
  switch (source->device.device_type) {
    case kDLCPU:
    case kDLCUDAHost: break;
    case kDLCUDA:
    case kDLCUDAManaged: location = SYLVITE_CUDA; break;
    case kDLOpenCL: location = SYLVITE_OPENCL; break;
    case kDLMetal: location = SYLVITE_METAL; break;
    default: return "the DLPack tensor is on a kind of device that sylvite lacks";
  }
  if (source->ndim > SYLVITE_MAX_RANK) return "the DLPack tensor has more than 8 dimensions";

  for (int dtype = 0; dtype <= SYLVITE_FLOAT64; ++dtype) {
    const DLDataType type = sylvite_dtype_to_dlpack((sylvite_dtype)dtype);
    if (type.code != source->dtype.code || type.bits != source->dtype.bits ||
        source->dtype.lanes != 1) {
      continue;
    }
    *tensor = sylvite_tensor_dense(source->data, location, (sylvite_dtype)dtype, source->ndim,
                                   source->shape);
    tensor->byte_offset = (int64_t)source->byte_offset;
    for (int d = 0; source->strides && d < source->ndim; ++d) {
      tensor->strides[d] = source->strides[d];
    }
    return NULL;
  }
  return "the DLPack tensor has an element type that sylvite lacks";
}

#endif
