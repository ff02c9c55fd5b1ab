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
    const Json json = Json::parse(content);
    const Field document(json);
    check_version(document);
    std::vector<Task> tasks;
    for (const Field& fields : document.at("tasks").items()) {
      Task& task = tasks.emplace_back();
      task.key = key_from_json(fields);
      task.spec = fields.at("spec").text();
      task.recipe = {fields.at("generator").text(), fields.at("generator_hash").text(),
                     fields.at("target").text(), fields.at("arguments").texts(),
                     fields.at("foreign").flag()};
      task.defaults = knobs_from_json(fields.at("default"));
      const Space whole = Space::product(axes_from_json(fields.at("knobs")));
      task.space.axes = whole.axes;
      for (const Field& point : fields.at("points").items()) {
        point.must_be(whole.contains(point.whole_number()), "the number of a combination of knobs");
        task.space.points.push_back(point.whole_number());
      }
    }
    if (tasks.empty()) throw BadField("'tasks' is empty");
    return tasks;
  });
}

}  // namespace sylvite::tune
