// On macOS a blit's offsets and size must be multiples of 4, so a shader copies all other bytes.
#pragma once

#include <algorithm>
#include <cstdint>

#include "runtime/core/queue.h"

namespace sylvite::detail::metal {

inline constexpr std::int64_t blit_alignment = 4;

// It takes its arguments as Halide's shaders do, so that a queue launches it like any other.
inline constexpr const char* byte_copy_shader = R"(#include <metal_stdlib>
using namespace metal;
struct copy_bytes_args { uint count; uint block_bytes; uint block_threads; };
kernel void copy_bytes(uint3 group [[ threadgroup_position_in_grid ]],
                       uint3 member [[ thread_position_in_threadgroup ]],
                       const device copy_bytes_args* args [[ buffer(0) ]],
                       const device uchar* source [[ buffer(1) ]],
                       device uchar* destination [[ buffer(2) ]],
                       threadgroup int4* unused [[ threadgroup(0) ]]) {
  const uint start = group.x * args->block_bytes;
  const uint end = min(start + args->block_bytes, args->count);
  for (uint i = start + member.x; i < end; i += args->block_threads) destination[i] = source[i];
})";

inline Address advanced(Address address, std::int64_t bytes) {
  return {address.data, address.offset + bytes};
}

inline void copy_with_shader(Queue& queue, Address source, Address destination,
                             std::int64_t bytes) {
  constexpr int block_threads = 128;
  constexpr int block_bytes = 4096;
  constexpr std::int64_t launch_bytes = 1 << 30;  // The shader indexes with 32 bits.
  for (std::int64_t done = 0; done < bytes; done += launch_bytes) {
    const auto count = static_cast<int>(std::min(launch_bytes, bytes - done));
    GpuLaunch launch{};
    launch.source = byte_copy_shader;
    launch.entry = "copy_bytes";
    launch.blocks = {(count + block_bytes - 1) / block_bytes, 1, 1};
    launch.threads = {block_threads, 1, 1};
    launch.parameters = {{&count, sizeof count, {}, 0},
                         {&block_bytes, sizeof block_bytes, {}, 0},
                         {&block_threads, sizeof block_threads, {}, 0},
                         {nullptr, 0, advanced(source, done), 0},
                         {nullptr, 0, advanced(destination, done), 0}};
    queue.launch(launch);
  }
}

}  // namespace sylvite::detail::metal
