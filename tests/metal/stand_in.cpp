// Answers the messages that the Metal back end sends, so that it and the real shaders can run
// without a Mac. It aborts where Metal's validation would. For one thread at a time.
#include <algorithm>
#include <cstdarg>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <functional>
#include <iostream>
#include <map>
#include <memory>

#include "runtime/backends/metal_driver.h"
#include "tests/metal/shader.h"

namespace sylvite::test {
namespace {

using detail::metal::Size;
using std::size_t;

void expect(bool condition, const std::string& rule) {
  if (condition) return;
  std::cerr << "Metal's stand-in: " << rule << '\n';
  std::abort();
}

int live_objects = 0;

// Every kind of object, with the members of all.
struct Object {
  explicit Object(std::string name) : kind(std::move(name)) { ++live_objects; }
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;
  ~Object() {
    for (Object* object : held) object->release();
    --live_objects;
  }
  void release() {
    if (--references == 0) delete this;
  }
  Object* hold(Object* other) {
    ++other->references;
    return held.emplace_back(other);
  }

  std::string kind;
  int references = 1;
  std::vector<Object*> held;
  std::string bytes;                  // A string's or a buffer's.
  std::unique_ptr<Shader> shader;     // A library's.
  Shader::Kernel kernel = nullptr;    // A function's, and so on to the encoder.
  size_t threads = 0;                 // Likewise, from the descriptor.
  Object* commands = nullptr;         // An encoder's.
  std::map<size_t, void*> arguments;  // An encoder's, and the length of its shared memory.
  size_t shared_bytes = 0;
  std::function<void()> work;  // A command buffer's.
  size_t status = 0;
};

constexpr size_t memory_bytes = size_t{1} << 31;
std::vector<std::vector<Object*>> pools;
// Work runs late, so that memory which is freed or read too soon shows.
std::deque<Object*> committed;

Object* autoreleased(const std::string& kind, const std::string& bytes = "") {
  expect(!pools.empty(), "a " + kind + " leaks without an autorelease pool");
  Object* object = pools.back().emplace_back(new Object(kind));
  object->bytes = bytes;
  return object;
}

Object* the_device() {
  static auto* device = new Object("device");
  return device;
}

void run_oldest() {
  Object* commands = committed.front();
  committed.pop_front();
  if (commands->work) commands->work();
  commands->status = detail::metal::status_completed;
  commands->release();
}

// NOLINTNEXTLINE(performance-no-int-to-ptr): messages return integers in the same register.
void* number(size_t value) { return reinterpret_cast<void*>(value); }

struct Arguments {
  template <class T = Object*>
  T next() {
    return va_arg(list, T);
  }
  va_list list;
};

void* to_device(const std::string& method, Arguments& in) {
  if (method == "name") return autoreleased("string", "A stand-in for Metal");
  if (method == "recommendedMaxWorkingSetSize" || method == "maxBufferLength") {
    return number(memory_bytes);
  }
  if (method == "newCommandQueue") return new Object("queue");
  if (method == "newBufferWithLength:options:") {
    const auto length = in.next<size_t>();
    expect(length > 0 && length <= memory_bytes, "a buffer's length is out of range");
    auto* buffer = new Object("buffer");
    buffer->bytes.resize(length);
    return buffer;
  }
  if (method == "newLibraryWithSource:options:error:") {
    auto library = std::make_unique<Object>("library");
    library->shader = std::make_unique<Shader>(in.next()->bytes);
    expect(in.next()->kind == "MTLCompileOptions", "the options are not options");
    if (library->shader->errors().empty()) return library.release();
    *in.next<Object**>() = autoreleased("error", library->shader->errors());
    return nullptr;
  }
  expect(method == "newComputePipelineStateWithDescriptor:options:reflection:error:", method);
  const Object* descriptor = in.next();
  auto* pipeline = new Object("pipeline");
  pipeline->kernel = descriptor->kernel;
  pipeline->threads = descriptor->threads;
  return pipeline;
}

Extents extents_of(Size size) {
  return {static_cast<std::uint32_t>(size.width), static_cast<std::uint32_t>(size.height),
          static_cast<std::uint32_t>(size.depth)};
}

struct Place {
  std::string* buffer;
  size_t offset;
  [[nodiscard]] char* address() const { return buffer->data() + offset; }
};

// Reads a buffer and an offset into it.
Place next_place(Object& encoder, Arguments& in) {
  Object* buffer = encoder.commands->hold(in.next());
  const auto offset = in.next<size_t>();
  expect(buffer->kind == "buffer" && offset < buffer->bytes.size(), "an offset is out of range");
  return {&buffer->bytes, offset};
}

void blit(const Object& encoder, Place from, Place to, size_t size) {
  for (const Place& place : {from, to}) {
    expect(place.offset % 4 == 0 && size % 4 == 0,
           "a blit's offsets and size must be multiples of 4");
    expect(size > 0 && size <= place.buffer->size() - place.offset,
           "a blit's size is out of range");
  }
  encoder.commands->work = [=] { std::memcpy(to.address(), from.address(), size); };
}

void dispatch(const Object& encoder, Extents blocks, Extents threads) {
  expect(size_t{threads[0]} * threads[1] * threads[2] <= encoder.threads, "too many threads");
  expect(encoder.shared_bytes > 0 && encoder.shared_bytes % 16 == 0 &&
             encoder.shared_bytes <= size_t{32} * 1024,
         "threadgroup memory must be a multiple of 16, up to 32 KB");
  std::vector<void*> pointers;
  for (const auto& [slot, pointer] : encoder.arguments) {
    expect(slot == pointers.size() && slot < 31, "a buffer's slot is out of range");
    pointers.push_back(pointer);
  }
  encoder.commands->work = [=, kernel = encoder.kernel, bytes = encoder.shared_bytes]() mutable {
    std::string shared(bytes, '\xFD');
    pointers.push_back(shared.data());
    Shader::run(kernel, blocks, threads, pointers.data());
  };
}

void to_encoder(Object& self, const std::string& method, Arguments& in) {
  if (method == "setComputePipelineState:") {
    const Object* pipeline = in.next();
    self.kernel = pipeline->kernel;
    self.threads = pipeline->threads;
  } else if (method == "setBytes:length:atIndex:") {
    const auto* bytes = in.next<const char*>();
    self.commands->bytes.assign(bytes, in.next<size_t>());
    self.arguments[in.next<size_t>()] = self.commands->bytes.data();
  } else if (method == "setBuffer:offset:atIndex:") {
    char* address = next_place(self, in).address();
    self.arguments[in.next<size_t>()] = address;
  } else if (method == "setThreadgroupMemoryLength:atIndex:") {
    self.shared_bytes = in.next<size_t>();
  } else if (method == "dispatchThreadgroups:threadsPerThreadgroup:") {
    const Extents blocks = extents_of(in.next<Size>());
    dispatch(self, blocks, extents_of(in.next<Size>()));
  } else if (method == "copyFromBuffer:sourceOffset:toBuffer:destinationOffset:size:") {
    const Place from = next_place(self, in);
    const Place to = next_place(self, in);
    blit(self, from, to, in.next<size_t>());
  } else {
    expect(method == "endEncoding", method);
    self.commands->status = 0;
  }
}

void* to_commands(Object& self, const std::string& method) {
  constexpr size_t encoding = 1;
  if (method == "blitCommandEncoder" || method == "computeCommandEncoder") {
    Object* encoder = autoreleased("encoder");
    encoder->commands = &self;
    self.status = encoding;
    return encoder;
  }
  if (method == "commit") {
    expect(self.status != encoding, "an encoder was not ended");
    ++self.references;
    committed.push_back(&self);
    if (committed.size() > 8) run_oldest();
  } else if (method == "waitUntilCompleted") {
    while (self.status < detail::metal::status_completed) run_oldest();
  } else {
    expect(method == "status", method);
  }
  return number(self.status);
}

void* answer(Object& self, const std::string& method, Arguments& in) {
  const auto is = [&](const char* kind, const char* name) {
    return self.kind == kind && method == name;
  };
  const char* descriptor = "MTLComputePipelineDescriptor";
  if (method == "retain") return ++self.references, &self;
  if (method == "release") return self.release(), nullptr;
  if (self.kind == "device") return to_device(method, in);
  if (self.kind == "commands") return to_commands(self, method);
  if (self.kind == "encoder") return to_encoder(self, method, in), nullptr;
  if (is("class", "new")) return new Object(self.bytes);
  if (is("class", "stringWithUTF8String:")) return autoreleased("string", in.next<const char*>());
  if (is("string", "UTF8String") || is("buffer", "contents")) return self.bytes.data();
  if (is("error", "localizedDescription")) return autoreleased("string", self.bytes);
  if (is("array", "firstObject") || is("buffer", "device") || is("queue", "device")) {
    return the_device();
  }
  if (is("buffer", "length")) return number(self.bytes.size());
  if (is("queue", "commandBuffer")) return autoreleased("commands");
  if (is("library", "newFunctionWithName:")) {
    auto function = std::make_unique<Object>("function");
    function->kernel = self.shader->find(in.next()->bytes);
    return function->kernel ? function.release() : nullptr;
  }
  if (is(descriptor, "setComputeFunction:")) {
    self.kernel = in.next()->kernel;
  } else if (is(descriptor, "setMaxTotalThreadsPerThreadgroup:")) {
    self.threads = in.next<size_t>();
  } else {
    expect(is("MTLCompileOptions", "setFastMathEnabled:"), self.kind + " has no " + method);
  }
  return nullptr;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, misc-use-internal-linkage,
// modernize-avoid-variadic-functions)
extern "C" {

void* MTLCopyAllDevices() { return new Object("array"); }
const void* sel_registerName(const char* name) { return name; }
void* objc_getClass(const char* name) { return autoreleased("class", name); }
void* objc_autoreleasePoolPush() { return &pools.emplace_back(); }
void objc_autoreleasePoolPop(void* /*pool*/) {
  for (Object* object : pools.back()) object->release();
  pools.pop_back();
}
void* objc_msgSend(void* receiver, const char* method, ...) {
  Arguments in{};
  va_start(in.list, method);
  void* result = receiver ? answer(*static_cast<Object*>(receiver), method, in) : nullptr;
  va_end(in.list);
  return result;
}
int stand_in_live_objects() { return live_objects; }
}
// NOLINTEND(readability-identifier-naming, misc-use-internal-linkage,
// modernize-avoid-variadic-functions)

}  // namespace sylvite::test
