#include "rulenav/report/picture_data.h"

#include "rulenav/benchmark/benchmark_io.h"
#include "rulenav/benchmark/injection_record.h"
#include "rulenav/benchmark/levels.h"

namespace rulenav {
namespace {

using Data = nlohmann::json;

Data level_data(const JsonValue& record) {
  Data data{{"takes", Data::array()}, {"examples", Data::array()}};
  for (const std::string key :
       {"source", "road_mask", "synthesis", "least_likeness", "score_model", "mixture"}) {
    const std::optional<JsonValue> value = record.find(key);
    data[key] = value ? value->raw() : Data();
  }
  const std::vector<JsonValue> signs = record.at("signs").items();
  data["planned"] = signs.size();
  data["standing"] = std::ranges::count_if(
      signs, [](const JsonValue& sign) { return sign.at("fate").text() == "stands"; });
  data["moved"] = std::ranges::count_if(
      signs, [](const JsonValue& sign) { return sign.at("moved").boolean(); });
  for (const JsonValue& sign : signs) {
    const std::vector<JsonValue> takes = sign.at("takes").items();
    if (takes.empty()) continue;
    const JsonValue& first = takes.front();
    Data attempt{{"passed", first.at("passed").boolean()},
                 {"likeness", first.at("likeness").number()}};
    if (const auto score = first.find("score")) attempt["score"] = score->number();
    data["takes"].push_back(std::move(attempt));
  }
  for (const JsonValue& example : record.at("examples").items()) {
    Data& entry = data["examples"].emplace_back();
    for (const std::string key : {"node", "category", "before", "after"})
      entry[key] = example.at(key).text();
  }
  return data;
}

}  // namespace

std::vector<Data> picture_data(const fs::path& folder) {
  std::vector<Data> levels;
  std::optional<Benchmark> benchmark;
  for (int level = 1; level <= kLevels; ++level) {
    const fs::path file = level_folder(folder, level) / kInjectionFile;
    if (!fs::exists(file)) continue;
    if (!benchmark) benchmark = read_benchmark(folder);
    if (!benchmark->levels.contains(level) || !has_current_pictures(*benchmark, level, folder)) {
      warn(file.string() + " is unfinished or about other signs, and is left out of the report.");
      continue;
    }
    with_json(read_text(file),
              [&](const JsonValue& record) { levels.push_back(level_data(record)); });
    levels.back().update(
        {{"level", level}, {"benchmark", fs::canonical(folder).filename().string()}});
  }
  return levels;
}

}  // namespace rulenav
