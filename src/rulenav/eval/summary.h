#pragma once

#include <map>
#include <string>
#include <vector>

#include "rulenav/detection/tally.h"
#include "rulenav/metrics/encounters.h"
#include "rulenav/metrics/intervals.h"
#include "rulenav/net/chat_model.h"

namespace rulenav {

/// The figures of a whole run.
struct Summary {
  std::size_t episodes = 0;
  PerMetric<Estimate> metrics;
  std::size_t violations = 0;
  std::size_t exposures = 0;
  std::size_t interventions = 0;
  std::map<std::string, std::size_t> endings;
  /// What the run was given that a real robot lacks, such as "oracle sight".
  std::vector<std::string> labels;
  std::optional<SightTally> sight;   ///< If the shield read pictures.
  std::size_t unusable_answers = 0;  ///< As in Agent.
  Tokens tokens;                     ///< Of the agent's language model.
  std::optional<Encounters> by_rule;
};

}  // namespace rulenav
