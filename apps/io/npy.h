// NumPy's .npy files: formats 1 to 3, integers and floats, either byte order, C or Fortran order.
#pragma once

#include "apps/io/file.h"
#include "apps/io/host_array.h"

namespace sylvite::io {

constexpr std::string_view npy_magic = "\x93NUMPY";

HostArray decode_npy(std::string_view bytes);
HostArray read_npy(const Path& path);
void write_npy(const Path& path, const HostArray& array);

}  // namespace sylvite::io
