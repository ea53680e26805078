#include "rulenav/report/detail/page_statistics.h"

#include "rulenav/report/comparison.h"
#include "rulenav/report/table.h"

namespace rulenav {
namespace {

/// A table of the page has room for the level and the shield, and for no other difference.
bool has_same_system(const RunResults& first, const RunResults& second) {
  RunSetup::Facts system = first.setup.system;
  system.erase("shield");
  const auto was_played = [](const RunResults& run) {
    return run.setup.task.contains("conditions");
  };
  return was_played(first) == was_played(second) &&
         disagreements(system, second.setup.system).empty();
}

/// The task, and what is notable of the system or sets it apart from another table's.
std::string note_of(std::span<const RunResults> own, std::span<const RunResults> all) {
  RunSetup::Facts system;
  for (const RunResults& run : own) system.insert_range(run.setup.system);
  std::vector<std::string> settings;
  for (const auto& [name, value] : system) {
    const auto differs = [&](const RunResults& run) {
      const auto other = run.setup.system.find(name);
      return other != run.setup.system.end() && other->second != value;
    };
    if (name != "agent" && name != "shield" &&
        (is_notable(name, value) || std::ranges::any_of(all, differs)))
      settings.push_back(fact_text(name, value));
  }
  return formatted("Measured on {}.", task_text(own)) +
         (settings.empty() ? "" : formatted(" Setting: {}.", joined(settings)));
}

nlohmann::json tables_of(std::span<const RunResults> runs) {
  auto tables = nlohmann::json::array();
  for (const std::vector<std::size_t>& indices : comparable_groups(runs, has_same_system)) {
    const auto own = indices | std::views::transform([&](std::size_t i) { return runs[i]; }) |
                     std::ranges::to<std::vector>();
    tables.push_back({{"runs", indices},
                      {"note", note_of(own, runs)},
                      {"csv", table_text(own, TableFormat::kCsv)},
                      {"latex", table_text(own, TableFormat::kLatex)}});
  }
  return tables;
}

nlohmann::json comparison_data(const Comparison& comparison) {
  const auto brief = [](double value) {
    return parse_number(formatted("{:.7g}", value)).value_or(0);
  };
  auto rows = nlohmann::json::array();
  for (const Metric metric : kMetrics) {
    const std::optional<PairedDifference>& found = comparison.metrics[metric];
    if (!found) continue;
    const auto& [a, b, difference, p_value, higher, lower] = *found;
    rows.push_back({std::to_underlying(metric), brief(a), brief(b), brief(difference.mean),
                    brief(difference.low), brief(difference.high), brief(p_value), higher, lower});
  }
  return {
      {"rows", rows}, {"unlike", comparison.unlike}, {"changes", system_differences(comparison)}};
}

nlohmann::json comparisons_of(std::span<const RunResults> runs) {
  // All pairs of 64 runs. Each takes some 900 bytes of the page.
  constexpr std::size_t kMostComparisons = 2'016;
  auto comparisons = nlohmann::json::object();
  Comparer comparer;
  for (std::size_t second = 1; second < runs.size(); ++second) {
    for (std::size_t first = 0; first < second && comparisons.size() < kMostComparisons; ++first) {
      const Comparison comparison = comparer.compare(runs[first], runs[second]);
      if (comparison.pairs.empty()) continue;
      comparisons[formatted("{} {}", first, second)] = comparison_data(comparison);
    }
  }
  return comparisons;
}

}  // namespace

nlohmann::json run_statistics(const RunResults& run) {
  nlohmann::json data{{"labels", run.setup.labels},     {"remarks", run.remarks()},
                      {"data_set", run.setup.data_set}, {"task", run.setup.task},
                      {"system", run.setup.system},     {"measured_on", task_text(run)}};
  for (const Metric metric : kMetrics) {
    const auto [mean, low, high] = run.metrics[metric];
    if (!is_scored(mean)) continue;
    data["metrics"][name_of(metric)] = mean;
    data["intervals"][name_of(metric)] = {low, high};
  }
  for (const auto& [kind, count] : std::views::enumerate(run.by_rule.value_or(Encounters()))) {
    if (run.by_rule)
      data["by_rule"].push_back({title_of(static_cast<RuleKind>(kind)), figure_of(count)});
  }
  return data;
}

nlohmann::json page_statistics(std::span<const RunResults> runs) {
  return {{"tables", tables_of(runs)}, {"comparisons", comparisons_of(runs)}};
}

}  // namespace rulenav
