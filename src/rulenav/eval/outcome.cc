#include "rulenav/eval/outcome.h"

#include <nlohmann/json.hpp>

#include "rulenav/core/version.h"

namespace rulenav {

std::string episode_line(const Graph& graph, const Episode& episode, const Outcome& outcome,
                         const Scores& scores, std::span<const std::string> labels) {
  const Trace& trace = outcome.trace;
  Json line{{"id", id_json(episode)}, {"format", kFormatVersion}, {"labels", labels}};
  for (const Metric metric : kMetrics) line[name_of(metric)] = plain_number(scores[metric]);
  line["violations"] = trace.violations.size();
  line["exposures"] = trace.exposures;
  line["violated_at"] = trace.violations;
  line["ended"] = name_of(outcome.ending);
  line["interventions"] = Json::array();
  for (const Intervention& each : outcome.interventions) {
    Json entry{{"at", each.at},
               {"until", each.until},
               {"blocked", graph.name(each.blocked)},
               {"sign", each.objection.sign},
               {"reason", each.objection.reason},
               {"resumed", each.resumed}};
    if (!each.resumed) entry["halt_reason"] = each.halt_reason;
    if (each.saw) entry["saw"] = {{"view", each.saw->view}, {"box", each.saw->box}};
    line["interventions"].push_back(std::move(entry));
  }
  if (outcome.sight) line["sight"] = to_json(*outcome.sight);
  line["heading"] = plain_number(trace.heading.degrees());
  line["path"] = path_json(trace.path, graph);
  return line.dump();
}

}  // namespace rulenav
