#include "rulenav/report/run_text.h"

#include "rulenav/report/escaping.h"

namespace rulenav {

std::string setup_text(const RunResults& run) {
  std::string text = formatted("{}.\nMeasured on {}.\n", plain_line(run.setup.parts()),
                               plain_line(task_text(run)));
  if (!run.setup.labels.empty())
    text += formatted("Privileged: {}.\n", plain_line(joined(run.setup.labels, "; ")));
  if (const std::vector<std::string> remarks = run.remarks(); !remarks.empty())
    text += formatted("Note: {}.\n", joined(remarks, "; "));
  return text;
}

std::string figures_text(const RunResults& run) {
  std::string text = formatted("{} episodes, {} violations in {} exposures, {} interventions\n\n",
                               run.episodes.size(), run.total("violations"), run.total("exposures"),
                               run.total("interventions"));
  text += formatted("{:<10}{:>8}        {:.0f}% interval\n", "metric", "mean", 100 * kConfidence);
  for (const Metric metric : kMetrics) {
    const auto [mean, low, high] = run.metrics[metric];
    if (!is_scored(mean)) continue;
    const bool is_rate = metric != Metric::kSpd;
    const double scale = is_rate ? 100 : 1;
    text += formatted("{:<10}{:>8.2f}{:<6}{:>6.2f} to {:.2f}\n", name_of(metric), scale * mean,
                      is_rate ? "%" : " links", scale * low, scale * high);
  }
  std::string kinds;
  for (const auto& [kind, count] : std::views::enumerate(run.by_rule.value_or(Encounters()))) {
    if (count.met > 0)
      kinds += formatted("{:<17}{}\n", title_of(static_cast<RuleKind>(kind)), figure_of(count));
  }
  if (!kinds.empty()) text += "\nRules broken, in % of those met\n" + kinds;
  if (const std::string credit = run.setup.option("credit"); !credit.empty())
    text += formatted("\n{}\n", plain_line(credit));
  return text;
}

}  // namespace rulenav
