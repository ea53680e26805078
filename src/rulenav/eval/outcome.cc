#include "rulenav/eval/outcome.h"

#include "rulenav/core/version.h"

namespace rulenav {
namespace {

void add_exchanges(std::span<const Exchange> exchanges, Json& line) {
  Tokens tokens;
  for (const Exchange& each : exchanges) {
    tokens += each.tokens;
    line["exchanges"].push_back({{"step", each.step},
                                 {"repeated_lines", each.repeated_lines},
                                 {"prompt", each.prompt},
                                 {"pictures", each.pictures},
                                 {"answer", each.answer},
                                 {"tokens", to_json(each.tokens)}});
  }
  if (!exchanges.empty()) line["tokens"] = to_json(tokens);
}

}  // namespace

std::string episode_line(const Graph& graph, const Episode& episode, const Outcome& outcome,
                         const Scores& scores, std::span<const std::string> labels) {
  const Trace& trace = outcome.trace;
  Json line{{"id", id_json(episode)}, {"format", kFormatVersion}, {"labels", labels}};
  for (const Metric metric : kMetrics)
    line[name_of(metric)] = is_scored(scores[metric]) ? plain_number(scores[metric]) : Json();
  line["violations"] = trace.violations.size();
  line["exposures"] = trace.exposures;
  line["violated_at"] = trace.violations;
  if (outcome.by_rule) line["by_rule"] = to_json(*outcome.by_rule);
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
    if (each.vetoed) entry["vetoed"] = *each.vetoed;
    if (const auto& offset = each.objection.offset) {
      entry["chance"] = rounded(each.objection.chance, 2);
      entry["distance"] = rounded(offset->length(), 1);
    }
    if (each.saw) entry["saw"] = {{"view", each.saw->view}, {"box", each.saw->box}};
    line["interventions"].push_back(std::move(entry));
  }
  if (!outcome.planner.empty()) line["planner"] = outcome.planner;
  if (outcome.sight) line["sight"] = to_json(*outcome.sight);
  if (outcome.unusable_answers > 0) line["unusable_answers"] = outcome.unusable_answers;
  add_exchanges(outcome.exchanges, line);
  for (const auto& [at, action, heading] : outcome.proposals) {
    line["proposed"].push_back({at, name_of(action), std::lround(heading)});
  }
  for (const auto& [at, forbidden] : outcome.beliefs) {
    const auto exits = graph.exits(trace.path[at]);
    for (ExitIndex exit = 0; exit < exits.size(); ++exit) {
      if (forbidden[exit]) line["believed_forbidden"].push_back({at, graph.name(exits[exit].to)});
    }
  }
  for (const auto& [at, exit, risk, truly_forbidden] : outcome.risks) {
    line["risks"].push_back({at, graph.name(graph.exits(trace.path[at])[exit].to),
                             rounded(risk.chance, 2), truly_forbidden});
  }
  for (const auto& [at, sign] : outcome.signs) {
    Json& entry = line["believed_signs"].emplace_back(
        Json{{"at", at}, {"id", sign.id}, {"chance", rounded(sign.chance, 2)}});
    if (sign.chance == 0) continue;
    entry.update({{"category", sign.category},
                  {"offset", {rounded(sign.offset.x, 1), rounded(sign.offset.y, 1)}},
                  {"spread",
                   {rounded(sign.spread.length(), 1), rounded(sign.spread_across, 1),
                    std::lround(heading_of(sign.spread).degrees())}},
                  {"facing", std::lround(sign.facing)}});
  }
  if (outcome.cause) line["cause"] = name_of(*outcome.cause);
  line["heading"] = plain_number(trace.heading.degrees());
  line["path"] = path_json(trace.path, graph);
  return json_text(line);
}

std::vector<Scores> scores_of(const TextFile& lines) {
  std::vector<Scores> all;
  PerMetric<bool> lacking;
  for_each_record(lines, [&](const JsonValue& line) {
    Scores& scores = all.emplace_back();
    const bool was_run = line.at("ended").text() != name_of(Ending::kNotRun);
    for (const Metric metric : kMetrics) {
      if (metric > Metric::kKpa && !line.find(name_of(metric))) {
        lacking[metric] = true;
      } else {
        scores[metric] =
            metric == Metric::kCvr && !was_run ? kNotScored : line.at(name_of(metric)).number();
      }
    }
  });
  for (const Metric metric : kMetrics) {
    if (!lacking[metric]) continue;
    for (Scores& scores : all) scores[metric] = kNotScored;
  }
  return all;
}

std::vector<Proposal> proposals_of(const JsonValue& line) {
  std::vector<Proposal> proposals;
  const auto list = line.find("proposed");
  if (!list) return proposals;
  const auto places = std::ssize(line.at("path").raw());
  for (std::int64_t at = 0; const JsonValue& item : list->items()) {
    const std::vector<JsonValue> fields = item.items();
    if (fields.size() != 3 || fields[0].integer() < at || fields[0].integer() >= places)
      line.source().fail("a proposed action is malformed", "Make the run again, with --overwrite");
    at = fields[0].integer();
    proposals.push_back({static_cast<std::uint32_t>(at),
                         parse_named<Action>(fields[1].text(), line.source()),
                         static_cast<float>(Heading(fields[2].number()).degrees())});
  }
  return proposals;
}

}  // namespace rulenav
