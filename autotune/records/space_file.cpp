#include "autotune/records/space_file.h"

#include <set>

#include "autotune/records/files.h"
#include "autotune/records/json.h"

namespace sylvite::tune {
namespace {

// `size`, with the buffers and scalars that `changes` names replaced.
Size overlaid(Size size, const Field& changes) {
  for (const auto& [name, value] : changes.members()) {
    const Json& json = value.json();
    if (!json.is_array()) {
      value.must_be(json.is_number() || json.is_boolean(), "a list of extents or a scalar's value");
      size.scalars[name] = json.is_boolean() ? static_cast<double>(value.flag()) : value.number();
      continue;
    }
    std::vector<int>& extents = size.buffers[name] = {};
    for (const Field& extent : value.items()) {
      const std::int64_t length = extent.whole_number();
      extent.must_be(length > 0 && length <= INT32_MAX, "a positive 32-bit integer");
      extents.push_back(static_cast<int>(length));
    }
  }
  return size;
}

// Takes the same amount from every long extent, so that an input which is larger than its output,
// as a stencil's is, stays larger by as much.
Size shortened(Size size, int cut) {
  for (auto& [name, extents] : size.buffers) {
    for (int& extent : extents) extent -= extent > 32 ? cut : 0;
  }
  return size;
}

}  // namespace

Sizes parse_sizes(const std::string& text) {
  const Json json = Json::parse(text);
  const Field fields(json);
  Sizes sizes{overlaid({}, fields.at("timed")), {}, 1e-5};
  if (const auto tolerance = fields.find("tolerance")) sizes.tolerance = tolerance->number();
  if (const auto checked = fields.find("checked")) {
    for (const Field& size : checked->items()) sizes.checked.push_back(overlaid(sizes.timed, size));
  }
  if (sizes.checked.empty()) sizes.checked = {shortened(sizes.timed, 1), shortened(sizes.timed, 6)};
  return sizes;
}

SpaceFile read_space_file(const std::filesystem::path& file) {
  const std::string content = read_file(file);
  return reading(file, [&] {
    const Json json = Json::parse(content);
    const Field document(json);
    check_version(document, 1);
    const std::set<std::string> known{"version", "generator", "target",
                                      "fixed",   "knobs",     "threads"};
    Json sizes = Json::object();
    for (const auto& [name, value] : document.members()) {
      if (name == "timed" || name == "checked" || name == "tolerance") {
        sizes[name] = value.json();
      } else if (known.count(name) == 0) {
        throw std::runtime_error("a space has no key '" + name + "'");
      }
    }
    SpaceFile space;
    space.generator = document.at("generator").text();
    space.target = document.text_or_empty("target");
    if (const auto fixed = document.find("fixed")) space.fixed = knobs_from_json(*fixed);
    space.axes = axes_from_json(document.at("knobs"));
    if (const auto threads = document.find("threads")) space.threads = threads->texts();
    space.sizes = sizes.dump();
    parse_sizes(space.sizes);
    for (const std::string& name : space.threads) {
      if (!document.at("knobs").find(name))
        throw std::runtime_error("threads names no knob: " + name);
    }
    return space;
  });
}

}  // namespace sylvite::tune
