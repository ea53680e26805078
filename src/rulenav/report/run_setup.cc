#include "rulenav/report/run_setup.h"

#include "rulenav/agents/agent.h"
#include "rulenav/core/hash.h"
#include "rulenav/eval/provenance.h"

namespace rulenav {
namespace {

using Facts = RunSetup::Facts;

/// The options that belong to the task, in the words of facts.
constexpr std::array kOfTheTask{"level",     "protocol",   "traveller", "start heading",
                                "max moves", "conditions", "siting",    "u turns"};
/// These play no part in a run in which nothing looks at the signs.
constexpr std::array kOfTheSight{"sight",     "reader",         "sight input",   "camera",
                                 "miss rate", "confusion rate", "odometry noise"};

/// A run stores some options only where they are not these defaults.
const Facts& unstated_defaults() {
  static const Facts kDefaults{
      {"conditions", "ideal"}, {"siting", "fixed"},       {"u turns", "anywhere"},
      {"camera", "panorama"},  {"closures", "link"},      {"policy reads signs", "false"},
      {"miss rate", "0.0"},    {"confusion rate", "0.0"}, {"odometry noise", "0.0"}};
  return kDefaults;
}

std::string value_text(const nlohmann::json& value) {
  return value.is_string() ? value.get<std::string>() : json_text(value);
}

void add_facts(const JsonValue& object, std::string_view suffix, Facts& facts) {
  for (const JsonValue& member : object.members()) {
    std::string name = member.key();
    std::ranges::replace(name, '_', ' ');
    if (!member.raw().is_null()) facts[name.append(suffix)] = value_text(member.raw());
  }
}

/// Moves a fact from the system to the task, if there is one.
void move_to_task(RunSetup& setup, const std::string& from, const std::string& to) {
  if (const auto fact = setup.system.extract(from)) setup.task[to] = fact.mapped();
}

/// The pictures that the shield or the agent was shown.
void settle_pictures(RunSetup& setup, bool looks) {
  // A policy of the user's may ask for a view at any time.
  const bool is_own_policy = !find_named<AgentKind>(setup.option("agent"));
  if (is_own_policy) setup.task["pictures"] = "rendered";
  if (looks || is_own_policy) {
    move_to_task(setup, "pictures", "pictures");
    move_to_task(setup, "pictures input", "pixels");
  }
  move_to_task(setup, "agent pictures", "pictures");
  setup.system.erase("pictures");
  setup.system.erase("pictures input");
}

void read_data_set(const JsonValue& benchmark, RunSetup& setup) {
  if (const auto name = benchmark.find("name")) setup.data_set = name->text();
  setup.episodes_of_data_set = benchmark.at("episodes").integer();
  setup.task["episodes"] = benchmark.at("fingerprint").text();
  setup.task["benchmark seed"] = value_text(benchmark.at("seed").raw());
  setup.task["u turns"] = benchmark.at("u_turns").text();
  for (const char* key : {"origin", "mix", "siting"}) setup.task[key] = benchmark.at(key).text();
  const auto version = benchmark.find("pictures_version");
  if (!version) return;
  if (setup.task.contains("pictures") && setup.task["pictures"] == "rendered")
    setup.task["pictures version"] = version->id();
  setup.is_touchdown = benchmark.at("touchdown").boolean();
  setup.suite = "no suite";
  if (const auto suite = benchmark.find("suite")) {
    setup.suite = formatted("suite {}{}", suite->at("name").text(),
                            suite->at("mini").boolean() ? " mini" : "");
    for (const JsonValue& each : suite->at("departures").items())
      setup.departures.push_back(each.text());
  }
}

}  // namespace

std::string RunSetup::option(const std::string& key) const {
  const auto value = options.find(key);
  return value == options.end() || value->is_null() ? "" : value_text(*value);
}

std::string RunSetup::parts() const {
  std::string text = formatted("Level {}, agent {}, shield {}", option("level"), option("agent"),
                               option("shield"));
  for (const auto& [name, value] : system) {
    if (is_notable(name, value)) text += ", " + fact_text(name, value);
  }
  return text;
}

RunSetup read_setup(const JsonValue& summary) {
  RunSetup setup;
  setup.options = summary.at("options").raw();
  setup.labels = stored_labels(summary);
  const bool was_played = summary.at("command").text() == "run";
  if (was_played) setup.system = unstated_defaults();
  add_facts(summary.at("options"), "", setup.system);
  add_facts(summary.at("inputs"), " input", setup.system);
  setup.system["version"] = summary.at("versions").at("rulenav").text();
  // These are of the task, only choose the episodes, or are no setting.
  for (const char* name : {"graph input", "rules input", "episodes input", "runs input", "limit",
                           "sample", "shard", "credit"})
    setup.system.erase(name);
  for (const char* name : kOfTheTask) move_to_task(setup, name, name);
  for (const char* name : {"graph", "rules"})
    setup.task[name] = summary.at("inputs").at(name).text();

  const bool looks = used_sight(summary);
  if (was_played) settle_pictures(setup, looks);
  if (!looks) {
    for (const char* name : kOfTheSight) setup.system.erase(name);
  }
  if (setup.option("sight") == setup.option("reader")) setup.system.erase("reader");
  if (const auto benchmark = summary.find("benchmark")) read_data_set(*benchmark, setup);
  return setup;
}

std::vector<std::string> disagreements(const Facts& first, const Facts& second) {
  std::vector<std::string> found;
  for (const auto& [name, value] : first) {
    const auto other = second.find(name);
    if (other == second.end() || other->second == value) continue;
    found.push_back(is_fingerprint(value) ? name
                                          : formatted("{} ({}, {})", name, value, other->second));
  }
  return found;
}

std::vector<std::string> task_differences(const RunSetup& first, const RunSetup& second,
                                          bool any_level) {
  Facts own = first.task;
  if (first.option("level") != second.option("level")) {
    // These follow from the level.
    own.erase("rules");
    own.erase("pixels");
    if (any_level) own.erase("level");
  }
  return disagreements(own, second.task);
}

bool is_notable(const std::string& name, const std::string& value) {
  constexpr std::array kModels{"sight", "reader",     "detector",  "grounder",       "vlm",
                               "llm",   "llm prompt", "llm views", "landmark source"};
  const auto usual = unstated_defaults().find(name);
  return usual != unstated_defaults().end() ? usual->second != value
                                            : std::ranges::contains(kModels, name);
}

std::string fact_text(const std::string& name, const std::string& value) {
  return value == "true" ? name : name + ' ' + value;
}

}  // namespace rulenav
