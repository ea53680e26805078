#include "rulenav/report/table.h"

#include <set>

#include "rulenav/report/escaping.h"
#include "rulenav/shield/make_shield.h"

namespace rulenav {
namespace {

using Cells = std::vector<std::string>;

constexpr std::array kPaperMetrics{Metric::kTc, Metric::kSpd, Metric::kSpl, Metric::kCvr,
                                   Metric::kLegalTc};
/// These have a column, or follow from the agent.
constexpr std::array kNoSettings{"agent", "shield", "dialect", "max actions"};

struct TableRow {
  const RunResults* run;
  Cells notes;  ///< How it differs from others.
};

struct Table {
  std::vector<TableRow> rows;
  Figures figures;
  std::string caption;
};

std::vector<TableRow> rows_in_order(std::span<const RunResults> runs) {
  std::vector<TableRow> rows;
  Cells agents;
  for (const RunResults& run : runs) {
    rows.push_back({&run});
    if (!std::ranges::contains(agents, run.setup.option("agent")))
      agents.push_back(run.setup.option("agent"));
  }
  std::ranges::stable_sort(rows, {}, [&](const TableRow& row) {
    constexpr auto kShields = names_of(ShieldKind{});
    return std::tuple(
        row.run->setup.option("level"), std::ranges::find(agents, row.run->setup.option("agent")),
        std::ranges::find(kShields, row.run->setup.option("shield")) - kShields.begin());
  });
  return rows;
}

/// The facts of the system in which the runs differ, and those that are always stated.
std::set<std::string> settings_to_state(std::span<const RunResults> runs) {
  std::map<std::string, std::set<std::string>> values;
  std::set<std::string> names;
  for (const RunResults& run : runs) {
    for (const auto& [name, value] : run.setup.system) {
      values[name].insert(value);
      if (is_notable(name, value) ||
          (values[name].size() > 1 && !std::ranges::contains(kNoSettings, name)))
        names.insert(name);
    }
  }
  return names;
}

/// `text_of` gives a run's text, which may be empty, or nothing if it has no bearing on the run.
/// What holds of all the others is added to `common`, and anything else to its runs' rows.
void state(Table& table, const std::function<std::optional<std::string>(const RunSetup&)>& text_of,
           Cells& common) {
  std::set<std::string> texts;
  for (const TableRow& row : table.rows) {
    if (const auto text = text_of(row.run->setup)) texts.insert(*text);
  }
  if (texts.size() == 1) {
    if (!texts.begin()->empty()) common.push_back(*texts.begin());
    return;
  }
  for (TableRow& row : table.rows) {
    if (std::string text = text_of(row.run->setup).value_or(""); !text.empty())
      row.notes.push_back(std::move(text));
  }
}

std::optional<std::string> setting_text(const std::string& name, const RunSetup& setup) {
  if (const auto fact = setup.system.find(name); fact != setup.system.end())
    return fact_text(name, fact->second);
  // Without a shield, a run needs no sight. Another tool's may have had any.
  const bool is_blind = setup.task.contains("conditions") && !setup.system.contains("sight");
  return is_blind && (name == "sight" || name == "reader") ? std::nullopt
                                                           : std::optional<std::string>("");
}

/// Of runs that are comparable.
Table table_of(std::span<const RunResults> runs, Figures figures) {
  Table table{rows_in_order(runs), figures};
  Cells settings;
  for (const std::string& name : settings_to_state(runs))
    state(table, std::bind_front(setting_text, name), settings);
  std::set<std::string> labels;
  std::set<std::string> credits;
  for (const RunResults& run : runs) {
    labels.insert_range(run.setup.labels);
    if (!run.setup.option("credit").empty()) credits.insert(run.setup.option("credit"));
  }
  Cells privileges;
  for (const std::string& label : labels) {
    const auto if_labelled = [&](const RunSetup& setup) {
      return std::ranges::contains(setup.labels, label) ? label : "";
    };
    state(table, if_labelled, privileges);
  }

  const auto heading_of = [](const TableRow& row) {
    return row.run->setup.parts() + joined(row.notes);
  };
  const auto headings =
      table.rows | std::views::transform(heading_of) | std::ranges::to<std::multiset>();
  for (TableRow& row : table.rows) {
    if (headings.count(heading_of(row)) > 1) row.notes.push_back("run " + row.run->name);
    row.notes.append_range(row.run->remarks());
  }

  table.caption = formatted("{} Measured on {}.",
                            figures == Figures::kByRule
                                ? "Rules broken, in % of those met."
                                : "Means and 95% Wilson intervals, in %, and SPD in links.",
                            task_text(runs));
  if (!settings.empty()) table.caption += formatted(" Setting: {}.", joined(settings));
  if (!privileges.empty()) table.caption += formatted(" Privileged: {}.", joined(privileges, "; "));
  for (const std::string& credit : credits) table.caption += ' ' + credit;
  return table;
}

/// Why some runs are not in the first table.
std::string reason_apart(std::span<const RunResults> first, std::span<const RunResults> runs) {
  for (const auto& [own, other] : std::views::cartesian_product(first, runs)) {
    if (const Cells unlike = task_differences(own.setup, other.setup, true); !unlike.empty())
      return joined(unlike);
  }
  return "the episodes played";
}

/// Takes a mean and its interval's ends.
using WithInterval = std::format_string<std::string, std::string, std::string>;

/// Each with its column's title.
std::vector<std::pair<std::string_view, std::string>> figures_of(const RunResults& run,
                                                                 Figures figures,
                                                                 WithInterval with_interval) {
  std::vector<std::pair<std::string_view, std::string>> cells;
  if (figures == Figures::kByRule) {
    for (const auto& [kind, count] : std::views::enumerate(run.by_rule.value_or(Encounters())))
      cells.emplace_back(title_of(static_cast<RuleKind>(kind)),
                         run.by_rule ? figure_of(count) : "unknown");
    return cells;
  }
  for (const Metric metric : kPaperMetrics) {
    const auto [mean, low, high] = run.metrics[metric];
    cells.emplace_back(title_of(metric),
                       formatted(with_interval, figure_of(metric, mean), figure_of(metric, low),
                                 figure_of(metric, high)));
  }
  return cells;
}

/// The titles, and then each run.
std::vector<Cells> cells_of(const Table& table, std::string (*escaped)(std::string_view),
                            WithInterval with_interval) {
  const bool has_notes =
      std::ranges::any_of(table.rows, [](const TableRow& row) { return !row.notes.empty(); });
  std::vector<Cells> lines{{"Level", "Agent", "Shield"}};
  for (const auto& [run, notes] : table.rows) {
    Cells& cells = lines.emplace_back();
    for (const char* key : {"level", "agent", "shield"})
      cells.push_back(escaped(run->setup.option(key)));
    for (const auto& [title, figure] : figures_of(*run, table.figures, with_interval)) {
      if (lines.size() == 2) lines.front().emplace_back(title);
      cells.push_back(figure);
    }
    if (has_notes) cells.push_back(escaped(joined(notes, "; ")));
  }
  if (has_notes) lines.front().emplace_back("Notes");
  return lines;
}

std::string markdown_of(const Table& table) {
  std::vector<Cells> lines = cells_of(table, markdown_text, "{} ({}-{})");
  std::vector<std::size_t> widths(lines.front().size());
  for (const Cells& cells : lines) {
    for (auto [width, cell] : std::views::zip(widths, cells)) width = std::max(width, cell.size());
  }
  Cells& rule = *lines.emplace(lines.begin() + 1);
  for (const std::size_t width : widths) rule.emplace_back(width, '-');
  std::string text;
  for (const Cells& cells : lines) {
    for (const auto [width, cell] : std::views::zip(widths, cells))
      text += formatted("| {:{}} ", cell, width);
    text += "|\n";
  }
  return formatted("{}\n{}\n", text, markdown_text(table.caption));
}

/// To fit a narrow page, intervals stand under their means, and notes in the caption.
std::string latex_of(const Table& table) {
  constexpr std::size_t kShieldColumn = 2;
  const std::size_t figures =
      table.figures == Figures::kByRule ? Encounters().size() : kPaperMetrics.size();
  std::vector<Cells> lines = cells_of(table, latex_text, R"(\estimate{{{}}}{{{}--{}}})");
  std::string caption = latex_text(table.caption);
  Cells notes;
  std::string body;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (i > 0 && !table.rows[i - 1].notes.empty()) {
      const std::string& note = lines[i].back();
      const std::string mark = formatted(R"(\textsuperscript{{{}}})",
                                         std::ranges::find(notes, note) - notes.begin() + 1);
      lines[i][kShieldColumn] += mark;
      if (!std::ranges::contains(notes, note))
        caption += formatted(" {}~{}.", mark, notes.emplace_back(note));
    }
    if (i > 0 && lines[i].front() != lines[i - 1].front()) body += "\\midrule\n";
    body += joined(lines[i] | std::views::take(kShieldColumn + 1 + figures), " & ") + " \\\\\n";
  }
  return formatted(R"(% Needs \usepackage{{booktabs}}
\begin{{table*}}
\centering\footnotesize\setlength{{\tabcolsep}}{{3pt}}
\def\estimate#1#2{{\begin{{tabular}}[t]{{@{{}}r@{{}}}}#1\\[-3pt]\tiny #2\end{{tabular}}}}
\caption{{{}}}
\begin{{tabular}}{{lll{}}}
\toprule
{}\bottomrule
\end{{tabular}}
\end{{table*}}
)",
                   caption, std::string(figures, 'r'), body);
}

constexpr std::array kCsvOptions{"agent", "level", "shield", "protocol"};
constexpr std::array kCsvSystem{"sight", "reader"};
constexpr std::array kCsvTask{"pictures", "siting", "conditions"};

std::string csv_titles() {
  // The mark at the start tells a spreadsheet of UTF-8.
  std::string text = "\uFEFFrun,episodes";
  for (const Metric metric : kMetrics) text += formatted(",{0},{0}_low,{0}_high", name_of(metric));
  text += formatted(",{},{},credit,privileges,notes,table,data_set,{},unusable_answers,measured_on",
                    joined(kCsvOptions, ","), joined(kCsvSystem, ","), joined(kCsvTask, ","));
  for (const char* kind : {"closure", "one_way", "turn", "u_turn"})
    text += formatted(",{0}_broken,{0}_met", kind);
  return text + ",prompt_tokens,answer_tokens,suite\r\n";
}

std::string csv_row(const TableRow& row, std::size_t table_number) {
  const RunResults& run = *row.run;
  const RunSetup& setup = run.setup;
  const auto cell_of = [](const RunSetup::Facts& facts, const char* name) {
    return csv_text(facts.contains(name) ? facts.at(name) : "");
  };
  Cells cells{csv_text(run.name), std::to_string(run.episodes.size())};
  for (const Metric metric : kMetrics) {
    const auto [mean, low, high] = run.metrics[metric];
    cells.push_back(is_scored(mean) ? formatted("{},{},{}", mean, low, high) : ",,");
  }
  for (const char* key : kCsvOptions) cells.push_back(csv_text(setup.option(key)));
  for (const char* name : kCsvSystem) cells.push_back(cell_of(setup.system, name));
  cells.insert(cells.end(), {csv_text(setup.option("credit")), csv_text(joined(setup.labels, "; ")),
                             csv_text(joined(row.notes, "; ")), std::to_string(table_number),
                             csv_text(setup.data_set)});
  for (const char* name : kCsvTask) cells.push_back(cell_of(setup.task, name));
  cells.insert(cells.end(),
               {std::to_string(run.total("unusable_answers")), csv_text(task_text(run))});
  for (const auto& [broken, met] : run.by_rule.value_or(Encounters()))
    cells.push_back(run.by_rule ? formatted("{},{}", broken, met) : ",");
  cells.insert(cells.end(),
               {std::to_string(run.total("tokens/prompt")),
                std::to_string(run.total("tokens/answer")), csv_text(suite_text({&run, 1}))});
  return joined(cells, ",") + "\r\n";
}

}  // namespace

std::string table_text(std::span<const RunResults> runs, TableFormat format, Figures figures) {
  if (runs.empty()) throw Error("a table needs a run", "Name one or more");
  std::vector<std::vector<RunResults>> groups;
  for (const std::vector<std::size_t>& indices : comparable_groups(runs)) {
    groups.emplace_back(std::from_range,
                        indices | std::views::transform([&](std::size_t i) { return runs[i]; }));
  }
  std::string text = format == TableFormat::kCsv ? csv_titles() : "";
  for (std::size_t i = 0; i < groups.size(); ++i) {
    Table table = table_of(groups[i], figures);
    if (format == TableFormat::kCsv) {
      for (const TableRow& row : table.rows) text += csv_row(row, i + 1);
      continue;
    }
    if (i > 0) {
      text += '\n';
      table.caption += formatted(" Not comparable with the first table, as it differs in: {}.",
                                 reason_apart(groups.front(), groups[i]));
    }
    text += format == TableFormat::kLatex ? latex_of(table) : markdown_of(table);
  }
  return text;
}

}  // namespace rulenav
