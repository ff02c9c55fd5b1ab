// Metal through the Objective-C runtime, so that neither Apple's SDK nor its compiler is needed.
#pragma once

#include <cstddef>
#include <memory>

#include "runtime/backends/shared_library.h"

namespace sylvite::detail::metal {

using Object = void*;

struct Size {
  std::size_t width, height, depth;
};

inline constexpr std::size_t shared_storage = 0;
inline constexpr std::size_t status_completed = 4;
inline constexpr std::size_t status_error = 5;
inline constexpr std::size_t max_inline_bytes = 4096;

struct Driver {
#ifdef __APPLE__
  SharedLibrary library{"/System/Library/Frameworks/Metal.framework/Metal"};
#else
  SharedLibrary library{"libmetal-stand-in.so"};  // From tests/metal.
#endif

  Object (*all_devices)() = library["MTLCopyAllDevices"];
  // These come from the framework's own dependencies.
  void (*send)() = library["objc_msgSend"];
  void* (*selector)(const char*) = library["sel_registerName"];
  Object (*find_class)(const char*) = library["objc_getClass"];
  void* (*push_pool)() = library["objc_autoreleasePoolPush"];
  void (*pop_pool)(void*) = library["objc_autoreleasePoolPop"];
};

// Throws if there is no Metal.
inline const Driver& driver() {
  static const Driver loaded;
  return loaded;
}

// The arguments must have the method's exact types: an NSUInteger is a size_t.
template <class Result = Object, class... Arguments>
Result send(Object receiver, const char* method, Arguments... arguments) {
  const auto typed = reinterpret_cast<Result (*)(Object, void*, Arguments...)>(driver().send);
  return typed(receiver, driver().selector(method), arguments...);
}

struct Release {
  void operator()(Object object) const { send<void>(object, "release"); }
};
// Holds one reference, such as a method whose name starts with "new" returns.
using Owned = std::unique_ptr<void, Release>;

inline Owned retained(Object object) { return Owned(send(object, "retain")); }
inline Owned make(const char* class_name) {
  return Owned(send(driver().find_class(class_name), "new"));
}

// Frees the objects that other methods return. The caller's thread may have no pool of its own.
inline auto autorelease_pool() {
  return std::unique_ptr<void, void (*)(void*)>(driver().push_pool(), driver().pop_pool);
}

inline Object to_string(const char* text) {
  return send(driver().find_class("NSString"), "stringWithUTF8String:", text);
}
inline const char* text_of(Object string) { return send<const char*>(string, "UTF8String"); }

[[noreturn]] inline void fail_to(const char* doing, Object error) {
  fail(SYLVITE_DEVICE_ERROR, "Metal failed to ", doing, ": ",
       error ? text_of(send(error, "localizedDescription")) : "unknown error");
}

}  // namespace sylvite::detail::metal
