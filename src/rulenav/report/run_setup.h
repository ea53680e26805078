#pragma once

#include <map>

#include "rulenav/core/json.h"

namespace rulenav {

/// What a run measured, and what it was measured on. Runs of every format read into this.
struct RunSetup {
  /// By name, in words. A fact is absent if it is unknown, or has no bearing on the run.
  using Facts = std::map<std::string, std::string>;

  nlohmann::json options;  ///< As stored.
  std::vector<std::string> labels;
  std::string data_set;                  ///< Empty if the run does not name it.
  std::size_t episodes_of_data_set = 0;  ///< 0 if unknown.
  /// As "suite town-v1" or "no suite". Empty for a run from before there were suites.
  std::string suite;
  std::vector<std::string> departures;  ///< From that suite.
  bool is_touchdown = false;
  /// The test that was set. Figures are comparable only where these agree.
  Facts task;
  /// What took the test: the agent, the shield, its sight, and their options.
  Facts system;

  /// As text. Empty if the run has no such option.
  std::string option(const std::string& key) const;
  /// Its level, agent, shield, and any sight that was used.
  std::string parts() const;
};

RunSetup read_setup(const JsonValue& summary);

/// Each fact that both know and disagree on, as "protocol (strict, release)".
std::vector<std::string> disagreements(const RunSetup::Facts& first, const RunSetup::Facts& second);

/// The disagreements of two tasks. With `any_level`, two levels of one benchmark have none.
std::vector<std::string> task_differences(const RunSetup& first, const RunSetup& second,
                                          bool any_level = false);

/// Whether a fact of the system is worth stating even where no other run differs in it.
bool is_notable(const std::string& name, const std::string& value);

/// As "miss rate 0.5".
std::string fact_text(const std::string& name, const std::string& value);

}  // namespace rulenav
