#include "autotune/records/plan_file.h"

#include "autotune/records/files.h"
#include "autotune/records/json.h"

namespace sylvite::tune {

// It does not end in .json, which in a folder of tunings means a tuning file.
constexpr const char* plan_name = "plan";

void write_plan(const std::filesystem::path& bundle, const std::vector<Task>& tasks) {
  Json document{{"version", format_version}, {"tasks", Json::array()}};
  for (const Task& task : tasks) {
    Json json = key_to_json(task.key);
    json["spec"] = task.spec;
    json["generator"] = task.recipe.generator;
    json["generator_hash"] = task.recipe.generator_hash;
    json["target"] = task.recipe.target;
    json["arguments"] = task.recipe.arguments;
    json["foreign"] = task.recipe.foreign;
    json["knobs"] = axes_to_json(task.space.axes);
    json["default"] = knobs_to_json(task.defaults);
    json["points"] = task.space.points;
    document["tasks"].push_back(json);
  }
  replace_file(bundle / plan_name, dump(document) + '\n');
}

std::vector<Task> read_plan(const std::filesystem::path& bundle) {
  const std::string content = read_file(bundle / plan_name);
  return reading(bundle / plan_name, [&] {
    const Json document = Json::parse(content);
    check_version(document);
    std::vector<Task> tasks;
    for (const Json& json : document.at("tasks")) {
      const Recipe recipe{json.at("generator"), json.at("generator_hash"), json.at("target"),
                          json.at("arguments"), json.at("foreign")};
      Space space = Space::product(axes_from_json(json.at("knobs")));
      json.at("points").get_to(space.points);
      tasks.push_back({key_from_json(json), json.at("spec"), recipe, space,
                       knobs_from_json(json.at("default"))});
    }
    return tasks;
  });
}

}  // namespace sylvite::tune
