#include "rulenav/report/comparison.h"

#include <format>
#include <ranges>

#include "rulenav/core/text.h"
#include "rulenav/core/version.h"

namespace rulenav {
namespace {

Json identity_of(const RunResults& run) {
  return {{"name", run.name},
          {"episodes", run.episodes.size()},
          {"options", run.options},
          {"labels", run.labels}};
}

std::string description_of(const RunResults& run) {
  std::string text = std::format("{} ({})", run.name, run.parts());
  if (!run.labels.empty()) text += ". Privileged: " + joined(run.labels, "; ");
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' '; }, ' ');
  return text;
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

Comparison Comparer::compare(const RunResults& first, const RunResults& second) {
  // Each takes some 350 kB.
  constexpr std::size_t kMostKept = 256;
  if (resampled_.size() > kMostKept) resampled_.clear();
  Comparison comparison{&first, &second};
  if (first.graph != second.graph) return comparison;
  std::map<std::pair<std::string_view, std::string_view>, std::size_t> others;
  for (const auto& [index, episode] : std::views::enumerate(second.episodes))
    others[{episode.id, episode.start}] = index;
  for (const auto& [index, episode] : std::views::enumerate(first.episodes)) {
    if (const auto other = others.find({episode.id, episode.start}); other != others.end())
      comparison.pairs.emplace_back(index, other->second);
  }
  if (comparison.pairs.empty()) return comparison;
  const Resampled& own = resampled({&first, {std::from_range, std::views::keys(comparison.pairs)}});
  const Resampled& other =
      resampled({&second, {std::from_range, std::views::values(comparison.pairs)}});
  for (const Metric metric : kMetrics) comparison.metrics[metric] = own.against(other, metric);
  return comparison;
}

Comparison compare_runs(const RunResults& first, const RunResults& second) {
  Comparison comparison = Comparer().compare(first, second);
  if (comparison.pairs.empty())
    throw Error("these runs have no episode in common", "Name two runs of one benchmark");
  return comparison;
}

Json to_json(const Comparison& comparison) {
  Json all{{"format", kFormatVersion},
           {"a", identity_of(*comparison.first)},
           {"b", identity_of(*comparison.second)},
           {"episodes", comparison.pairs.size()}};
  for (const Metric metric : kMetrics) {
    const PairedDifference& each = comparison.metrics[metric];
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
    if (before.scores == after) continue;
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
  std::string text = std::format("A: {}\nB: {}\n{} shared episodes. In %, and SPD in links.\n\n",
                                 description_of(*comparison.first),
                                 description_of(*comparison.second), comparison.pairs.size());
  text += std::format(kRow, "", "A", "B", "B - A", "95% interval", "p", "higher", "lower");
  for (const Metric metric : kMetrics) {
    const PairedDifference& each = comparison.metrics[metric];
    const auto gain = [&](double value) {
      return (value > 0 ? "+" : "") + figure_of(metric, value);
    };
    text += std::format(kRow, title_of(metric), figure_of(metric, each.first),
                        figure_of(metric, each.second), gain(each.difference.mean),
                        gain(each.difference.low) + " to " + gain(each.difference.high),
                        std::format("{:.2g}", each.p_value), each.higher, each.lower);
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
    text += std::format("\n{} by B, in legal TC: {}{}{}{}", verb, ids.size(),
                        ids.empty() ? "" : ": ", joined(ids | std::views::take(kMostListed)),
                        ids.size() > kMostListed ? ", and more (--json lists all)" : "");
  }
  const std::string credit = comparison.first->option("credit");
  return text + (credit.empty() ? "\n" : "\n" + credit + "\n");
}

}  // namespace rulenav
