#include "tests/metal/shader.h"

#include <dlfcn.h>
#include <ucontext.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <memory>

namespace sylvite::test {
namespace {

namespace fs = std::filesystem;

// A block's threads take turns, each running from one barrier to the next.
struct Fiber {
  static constexpr std::size_t stack_bytes = 1 << 19;
  char* stack = nullptr;
  ucontext_t context{};
  std::array<Extents, 2> at{};
  bool finished = false;
};

struct Block {
  Shader::Kernel kernel;
  void* const* pointers;
  ucontext_t scheduler;
  Fiber* running;
};
thread_local Block block;

void run_fiber() {
  block.kernel(block.running->at.data(), block.pointers);
  block.running->finished = true;
}

Extents position(std::uint32_t index, const Extents& extents) {
  return {index % extents[0], index / extents[0] % extents[1], index / extents[0] / extents[1]};
}

void start(Fiber& fiber, const Extents& block_at, const Extents& thread_at) {
  fiber.at = {block_at, thread_at};
  fiber.finished = false;
  fiber.context.uc_stack = {fiber.stack, 0, Fiber::stack_bytes};
  fiber.context.uc_link = &block.scheduler;
  makecontext(&fiber.context, run_fiber, 0);
  fiber.context.uc_stack = {};  // Or AddressSanitizer clears the stack's shadow at each switch.
}

}  // namespace

extern "C" void stand_in_barrier() { swapcontext(&block.running->context, &block.scheduler); }

Shader::Shader(const std::string& source) {
  static int count = 0;
  const fs::path folder = fs::temp_directory_path() /
                          ("shader-" + std::to_string(getpid()) + "-" + std::to_string(++count));
  fs::create_directory(folder);
  std::ofstream file(folder / "shader.cpp");
  file << source;
  const std::string opening = "kernel void ";
  for (auto at = source.find(opening); at != std::string::npos; at = source.find(opening, at)) {
    at += opening.size();
    const std::string name = source.substr(at, source.find('(', at) - at);
    file << "extern \"C\" void run" << name << "(const uint3* at, void* const* pointers) {"
         << "run_thread(" << name << ", at, pointers); }\n";
  }
  file.close();

  const std::string command = "cd '" + folder.string() + "' && " COMPILE_SHADER +
                              " $SHADER_FLAGS -shared -fPIC shader.cpp -o shader.so 2>errors";
  // NOLINTNEXTLINE(concurrency-mt-unsafe, bugprone-command-processor)
  if (std::system(command.c_str()) == 0) {
    // The shader finds its barrier in this library, once that is global.
    dlopen("libmetal-stand-in.so", RTLD_NOW | RTLD_NOLOAD | RTLD_GLOBAL);
    library_ = dlopen((folder / "shader.so").c_str(), RTLD_NOW);
  }
  if (!library_) {
    std::getline(std::ifstream(folder / "errors"), errors_, '\0');
    errors_ += "the shader did not load";
  }
  fs::remove_all(folder);
}

Shader::Kernel Shader::find(const std::string& name) const {
  return reinterpret_cast<Kernel>(dlsym(library_, ("run" + name).c_str()));
}

void Shader::run(Kernel kernel, Extents blocks, Extents threads, void* const* pointers) {
  thread_local std::vector<std::unique_ptr<char[]>> stacks;  // Slow to allocate under a sanitizer.
  std::vector<Fiber> fibers(std::size_t{threads[0]} * threads[1] * threads[2]);
  while (stacks.size() < fibers.size()) stacks.emplace_back(new char[Fiber::stack_bytes]);
  for (std::size_t t = 0; t < fibers.size(); ++t) {
    fibers[t].stack = stacks[t].get();
    getcontext(&fibers[t].context);
  }
  block = {kernel, pointers, {}, nullptr};
  for (std::uint32_t b = 0; b < blocks[0] * blocks[1] * blocks[2]; ++b) {
    for (std::uint32_t t = 0; t < fibers.size(); ++t) {
      start(fibers[t], position(b, blocks), position(t, threads));
    }
    for (bool waiting = true; waiting;) {
      waiting = false;
      for (Fiber& fiber : fibers) {
        if (fiber.finished) continue;
        block.running = &fiber;
        swapcontext(&block.scheduler, &fiber.context);
        waiting = waiting || !fiber.finished;
      }
    }
  }
}

}  // namespace sylvite::test
