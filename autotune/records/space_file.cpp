#include "autotune/records/space_file.h"

#include <set>

#include "autotune/records/files.h"
#include "autotune/records/json.h"

namespace sylvite::tune {
namespace {

Size overlaid(Size size, const Json& json) {
  for (const auto& [name, value] : json.get_ref<const Json::object_t&>()) {
    if (!value.is_array()) {
      size.scalars[name] =
          value.is_boolean() ? static_cast<double>(value.get<bool>()) : value.get<double>();
      continue;
    }
    for (const Json& extent : value) {
      if (extent.is_number_integer() && extent > 0 && extent <= INT32_MAX) continue;
      throw std::runtime_error("the extents of " + name + " must be positive integers");
    }
    value.get_to(size.buffers[name]);
  }
  return size;
}

// The same cut from every long extent keeps an input's margin over an output.
Size shortened(Size size, int cut) {
  for (auto& [name, extents] : size.buffers) {
    for (int& extent : extents) extent -= extent > 32 ? cut : 0;
  }
  return size;
}

}  // namespace

Sizes parse_sizes(const std::string& text) {
  const Json json = Json::parse(text);
  Sizes sizes{overlaid({}, json.at("timed")), {}, json.value("tolerance", 1e-5)};
  for (const Json& size : json.value("checked", Json::array())) {
    sizes.checked.push_back(overlaid(sizes.timed, size));
  }
  if (sizes.checked.empty()) sizes.checked = {shortened(sizes.timed, 1), shortened(sizes.timed, 6)};
  return sizes;
}

SpaceFile read_space_file(const std::filesystem::path& file) {
  const std::string content = read_file(file);
  return reading(file, [&] {
    const Json document = Json::parse(content);
    check_version(document);
    const std::set<std::string> known{"version", "generator", "target",
                                      "fixed",   "knobs",     "threads"};
    Json sizes = Json::object();
    for (const auto& [name, value] : document.get_ref<const Json::object_t&>()) {
      if (name == "timed" || name == "checked" || name == "tolerance") {
        sizes[name] = value;
      } else if (known.count(name) == 0) {
        throw std::runtime_error("a space has no key '" + name + "'");
      }
    }
    SpaceFile space{document.at("generator"),
                    document.value("target", ""),
                    knobs_from_json(document.value("fixed", Json::object())),
                    axes_from_json(document.at("knobs")),
                    document.value("threads", std::vector<std::string>()),
                    sizes.dump()};
    parse_sizes(space.sizes);
    for (const std::string& name : space.threads) {
      if (!document["knobs"].contains(name))
        throw std::runtime_error("threads names no knob: " + name);
    }
    return space;
  });
}

}  // namespace sylvite::tune
