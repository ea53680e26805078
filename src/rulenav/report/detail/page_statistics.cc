#include "rulenav/report/detail/page_statistics.h"

#include <format>

#include "rulenav/core/text.h"
#include "rulenav/report/comparison.h"
#include "rulenav/report/table.h"

namespace rulenav {
namespace {

nlohmann::json tables_of(std::span<const RunResults> runs) {
  std::map<std::string, std::size_t> table_by_key;
  std::vector<std::vector<std::size_t>> members;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    nlohmann::json options = runs[i].options;
    if (options.is_object()) options.update({{"level", nullptr}, {"shield", nullptr}});
    const auto [entry, fresh] =
        table_by_key.emplace(runs[i].graph + runs[i].routes + options.dump(), members.size());
    if (fresh) members.emplace_back();
    members[entry->second].push_back(i);
  }
  auto tables = nlohmann::json::array();
  for (const std::vector<std::size_t>& indices : members) {
    const auto own = indices | std::views::transform([&](std::size_t i) { return runs[i]; }) |
                     std::ranges::to<std::vector>();
    tables.push_back({{"runs", indices},
                      {"csv", table_text(own, TableFormat::kCsv)},
                      {"latex", table_text(own, TableFormat::kLatex)}});
  }
  return tables;
}

nlohmann::json comparisons_of(std::span<const RunResults> runs) {
  // All pairs of 64 runs. Each takes some 600 bytes of the page.
  constexpr std::size_t kMostComparisons = 2'016;
  const auto brief = [](double value) {
    return parse_number(std::format("{:.7g}", value)).value_or(0);
  };
  auto comparisons = nlohmann::json::object();
  Comparer comparer;
  for (std::size_t second = 1; second < runs.size(); ++second) {
    for (std::size_t first = 0; first < second && comparisons.size() < kMostComparisons; ++first) {
      const Comparison comparison = comparer.compare(runs[first], runs[second]);
      if (comparison.pairs.empty()) continue;
      auto& rows = comparisons[std::format("{} {}", first, second)];
      for (const Metric metric : kMetrics) {
        const auto& [a, b, difference, p_value, higher, lower] = comparison.metrics[metric];
        rows.push_back({brief(a), brief(b), brief(difference.mean), brief(difference.low),
                        brief(difference.high), brief(p_value), higher, lower});
      }
    }
  }
  return comparisons;
}

}  // namespace

nlohmann::json page_statistics(std::span<const RunResults> runs) {
  return {{"tables", tables_of(runs)}, {"comparisons", comparisons_of(runs)}};
}

}  // namespace rulenav
