#include "rulenav/report/comparison.h"

#include "rulenav/core/version.h"
#include "rulenav/report/escaping.h"
#include "rulenav/report/run_text.h"

namespace rulenav {
namespace {

Json identity_of(const RunResults& run) {
  return {{"name", run.name},
          {"episodes", run.episodes.size()},
          {"measured_on", task_text(run)},
          {"options", run.setup.options},
          {"labels", run.setup.labels},
          {"remarks", run.remarks()}};
}

/// What the runs are, and how they differ.
std::string heading_of(const Comparison& comparison) {
  std::string text;
  for (const auto& [letter, run] : {std::pair('A', comparison.first), {'B', comparison.second}})
    text += formatted("{}: {}. {}\n", letter, plain_line(run->name), setup_text(*run));
  if (!comparison.unlike.empty()) {
    text += formatted("These are unlike runs. What they were measured on differs in: {}.\n",
                      plain_line(joined(comparison.unlike)));
  }
  if (const auto changes = system_differences(comparison); !changes.empty())
    text += formatted("From A to B these change: {}.\n", plain_line(joined(changes)));
  return text +
         formatted("{} shared episodes. In %, and SPD in links.\n\n", comparison.pairs.size());
}

}  // namespace

const Resampled& Comparer::resampled(const Selection& episodes) {
  if (const auto known = resampled_.find(episodes); known != resampled_.end()) return known->second;
  std::vector<Scores> scores;
  scores.reserve(episodes.second.size());
  for (const std::size_t index : episodes.second)
    scores.push_back(episodes.first->episodes[index].scores);
  return resampled_.emplace(episodes, std::move(scores)).first->second;
}

std::optional<PairedDifference> Comparer::difference_in(Metric metric,
                                                        const Comparison& comparison) {
  Selection first{comparison.first, {}};
  Selection second{comparison.second, {}};
  for (const auto& [own, other] : comparison.pairs) {
    if (!is_scored(comparison.first->episodes[own].scores[metric]) ||
        !is_scored(comparison.second->episodes[other].scores[metric]))
      continue;
    first.second.push_back(own);
    second.second.push_back(other);
  }
  if (first.second.empty()) return std::nullopt;
  return resampled(first).against(resampled(second), metric);
}

Comparison Comparer::compare(const RunResults& first, const RunResults& second) {
  // Each takes some 400 kB.
  constexpr std::size_t kMostKept = 256;
  if (resampled_.size() > kMostKept) resampled_.clear();
  Comparison comparison{
      .first = &first, .second = &second, .unlike = task_differences(first.setup, second.setup)};
  if (first.setup.task.at("graph") != second.setup.task.at("graph")) return comparison;
  std::map<std::pair<std::string_view, std::string_view>, std::size_t> others;
  for (const auto& [index, episode] : std::views::enumerate(second.episodes))
    others[{episode.id, episode.start}] = index;
  for (const auto& [index, episode] : std::views::enumerate(first.episodes)) {
    if (const auto other = others.find({episode.id, episode.start}); other != others.end())
      comparison.pairs.emplace_back(index, other->second);
  }
  for (const Metric metric : kMetrics)
    comparison.metrics[metric] = difference_in(metric, comparison);
  return comparison;
}

Comparison compare_runs(const RunResults& first, const RunResults& second, bool allow_unlike) {
  Comparison comparison = Comparer().compare(first, second);
  const std::string unlike =
      "what they were measured on differs in: " + plain_line(joined(comparison.unlike));
  if (comparison.pairs.empty()) {
    throw Error("these runs have no episode in common" +
                    (comparison.unlike.empty() ? "" : ", and " + unlike),
                "Name two runs of one benchmark");
  }
  if (!comparison.unlike.empty() && !allow_unlike) {
    throw Error("these runs are not comparable, as " + unlike,
                "Run both alike, or give --allow-unlike to measure that difference");
  }
  return comparison;
}

std::vector<std::string> system_differences(const Comparison& comparison) {
  return disagreements(comparison.first->setup.system, comparison.second->setup.system);
}

Json to_json(const Comparison& comparison) {
  Json all{{"format", kFormatVersion},
           {"a", identity_of(*comparison.first)},
           {"b", identity_of(*comparison.second)},
           {"unlike", comparison.unlike},
           {"differences", system_differences(comparison)},
           {"episodes", comparison.pairs.size()}};
  for (const Metric metric : kMetrics) {
    const std::optional<PairedDifference>& found = comparison.metrics[metric];
    if (!found) continue;
    const PairedDifference& each = *found;
    all["metrics"][name_of(metric)] = {{"a", each.first},
                                       {"b", each.second},
                                       {"difference", each.difference.mean},
                                       {"low", each.difference.low},
                                       {"high", each.difference.high},
                                       {"p_value", each.p_value},
                                       {"higher", each.higher},
                                       {"lower", each.lower}};
  }
  all["changed"] = Json::array();
  for (const auto& [own, other] : comparison.pairs) {
    const ScoredEpisode& before = comparison.first->episodes[own];
    const Scores& after = comparison.second->episodes[other].scores;
    const auto has_changed = [&](Metric metric) {
      return std::islessgreater(before.scores[metric], after[metric]);
    };
    if (std::ranges::none_of(kMetrics, has_changed)) continue;
    Json entry{{"id", before.id}};
    for (const Metric metric : kMetrics) {
      entry["a"][name_of(metric)] = before.scores[metric];
      entry["b"][name_of(metric)] = after[metric];
    }
    all["changed"].push_back(std::move(entry));
  }
  return all;
}

std::string comparison_text(const Comparison& comparison) {
  constexpr std::string_view kRow = "{:<10}{:>7}{:>7}{:>8}{:>18}{:>10}{:>8}{:>7}\n";
  std::string text = heading_of(comparison);
  text += formatted(kRow, "", "A", "B", "B - A", "95% interval", "p", "higher", "lower");
  for (const Metric metric : kMetrics) {
    const std::optional<PairedDifference>& found = comparison.metrics[metric];
    if (!found) continue;
    const PairedDifference& each = *found;
    const auto gain = [&](double value) {
      return (value > 0 ? "+" : "") + figure_of(metric, value);
    };
    text += formatted(kRow, title_of(metric), figure_of(metric, each.first),
                      figure_of(metric, each.second), gain(each.difference.mean),
                      gain(each.difference.low) + " to " + gain(each.difference.high),
                      formatted("{:.2g}", each.p_value), each.higher, each.lower);
  }
  for (const auto& [verb, change] : {std::pair("Gained", 1), std::pair("Lost", -1)}) {
    constexpr std::size_t kMostListed = 20;
    std::vector<std::string> ids;
    for (const auto& [own, other] : comparison.pairs) {
      const ScoredEpisode& before = comparison.first->episodes[own];
      if (comparison.second->episodes[other].scores[Metric::kLegalTc] -
              before.scores[Metric::kLegalTc] ==
          change)
        ids.push_back(excerpt(before.id));
    }
    text += formatted("\n{} by B, in legal TC: {}{}{}{}", verb, ids.size(), ids.empty() ? "" : ": ",
                      joined(ids | std::views::take(kMostListed)),
                      ids.size() > kMostListed ? ", and more (--json lists all)" : "");
  }
  const std::string credit = comparison.first->setup.option("credit");
  return text + (credit.empty() ? "\n" : "\n" + credit + "\n");
}

}  // namespace rulenav
