#include "bindings.h"
#include "rulenav/report/comparison.h"
#include "rulenav/report/run_text.h"
#include "rulenav/report/table.h"

namespace rulenav::python {
namespace {

/// A name with the texts of summary.json and episodes.jsonl, or else a folder.
using GivenRun = std::variant<std::tuple<std::string, std::string, std::string>, fs::path>;

RunResults results_of(const GivenRun& given) {
  if (const auto* folder = std::get_if<fs::path>(&given)) return read_results(*folder);
  const auto& [name, summary, episodes] = std::get<0>(given);
  return read_results(name, {name, summary}, {name, episodes});
}

std::string table_of(const std::vector<GivenRun>& given, std::string_view format, bool by_rule) {
  std::vector<RunResults> runs;
  for (const GivenRun& each : given) {
    if (const auto* folder = std::get_if<fs::path>(&each)) {
      runs.append_range(read_results_in({folder, 1}));
    } else {
      runs.push_back(results_of(each));
    }
  }
  return table_text(runs, named<TableFormat>(format, "format"),
                    by_rule ? Figures::kByRule : Figures::kMetrics);
}

std::pair<std::string, std::string> json_and_text(const GivenRun& a, const GivenRun& b,
                                                  bool allow_unlike) {
  const RunResults first = results_of(a);
  const RunResults second = results_of(b);
  const Comparison comparison = compare_runs(first, second, allow_unlike);
  return {json_text(to_json(comparison)), comparison_text(comparison)};
}

std::string text_of_run(const GivenRun& given) {
  const RunResults run = results_of(given);
  return setup_text(run) + figures_text(run);
}

}  // namespace

void bind_tables(nb::module_& module) {
  module.def("table", table_of, "runs"_a, "format"_a, "by_rule"_a, WithoutGil());
  module.def("compare", json_and_text, "a"_a, "b"_a, "allow_unlike"_a, WithoutGil());
  module.def("describe", text_of_run, "run"_a, WithoutGil());
}

}  // namespace rulenav::python
