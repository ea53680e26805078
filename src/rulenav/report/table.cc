#include "rulenav/report/table.h"

#include <format>
#include <functional>
#include <set>

#include "rulenav/core/text.h"
#include "rulenav/report/detail/escaping.h"
#include "rulenav/shield/make_shield.h"

namespace rulenav {
namespace {

using Cells = std::vector<std::string>;

constexpr std::array kPaperMetrics{Metric::kTc, Metric::kSpd, Metric::kSpl, Metric::kCvr,
                                   Metric::kLegalTc};
/// A run has these options only if they are not the default.
constexpr std::array kOptionalSettings{
    "conditions", "camera", "closures", "siting", "u_turns", "policy_reads_signs", "shard"};
/// These have a column, or follow from the agent or the episodes.
constexpr std::array kNoSettings{"level", "agent",   "shield",     "credit",
                                 "limit", "dialect", "max_actions"};

struct TableRow {
  const RunResults* run;
  Cells notes;  ///< How it differs from others.
};

struct Table {
  std::vector<TableRow> rows;
  std::string caption;
};

std::vector<TableRow> rows_in_order(std::span<const RunResults> runs) {
  std::vector<TableRow> rows;
  Cells agents;
  for (const RunResults& run : runs) {
    rows.push_back({&run});
    if (!std::ranges::contains(agents, run.option("agent"))) agents.push_back(run.option("agent"));
  }
  std::ranges::stable_sort(rows, {}, [&](const TableRow& row) {
    constexpr auto kShields = names_of(ShieldKind{});
    return std::tuple(row.run->option("level"), std::ranges::find(agents, row.run->option("agent")),
                      std::ranges::find(kShields, row.run->option("shield")) - kShields.begin());
  });
  return rows;
}

/// The options in which the runs differ, and those that any figure depends on.
std::set<std::string> settings_to_state(std::span<const RunResults> runs) {
  std::map<std::string, std::set<std::string>> values;
  std::set<std::string> keys{std::from_range, kOptionalSettings};
  keys.insert({"protocol", "sight"});
  for (const RunResults& run : runs) {
    if (run.option("sight") == "own") keys.insert("reader");
    for (const auto& [key, value] : run.options.items()) {
      if (!value.is_null()) values[key].insert(run.option(key));
      if (values[key].size() > 1 && !std::ranges::contains(kNoSettings, key)) keys.insert(key);
    }
  }
  return keys;
}

Table table_of(std::span<const RunResults> runs) {
  Table table{rows_in_order(runs)};
  // What holds of every run goes in the caption, and anything else in its runs' rows.
  const auto state = [&](const auto& text_of, Cells& common) {
    const std::string first = text_of(runs.front());
    if (std::ranges::all_of(runs, [&](const RunResults& run) { return text_of(run) == first; })) {
      if (!first.empty()) common.push_back(first);
      return;
    }
    for (TableRow& row : table.rows) {
      if (std::string text = text_of(*row.run); !text.empty()) row.notes.push_back(std::move(text));
    }
  };
  Cells settings;
  state([](const RunResults& run) { return std::format("{} episodes", run.episodes.size()); },
        settings);
  for (const std::string& key : settings_to_state(runs)) {
    std::string words = key;
    std::ranges::replace(words, '_', ' ');
    state(
        [&](const RunResults& run) {
          return run.option(key).empty()     ? ""
                 : run.option(key) == "true" ? words
                                             : words + ' ' + run.option(key);
        },
        settings);
  }
  std::set<std::string> labels;
  std::set<std::string> credits;
  for (const RunResults& run : runs) {
    labels.insert_range(run.labels);
    if (!run.option("credit").empty()) credits.insert(run.option("credit"));
  }
  Cells privileges;
  for (const std::string& label : labels)
    state(
        [&](const RunResults& run) {
          return std::ranges::contains(run.labels, label) ? label : "";
        },
        privileges);

  const auto heading_of = [](const TableRow& row) { return row.run->parts() + joined(row.notes); };
  const auto headings =
      table.rows | std::views::transform(heading_of) | std::ranges::to<std::multiset>();
  const auto share_episodes = [](const RunResults& a, const RunResults& b) {
    return a.graph == b.graph && a.routes == b.routes;
  };
  const bool one_set =
      std::ranges::all_of(runs, std::bind_front(share_episodes, std::cref(runs.front())));
  for (TableRow& row : table.rows) {
    if (headings.count(heading_of(row)) > 1) {
      row.notes.push_back("run " + row.run->name);
    } else if (!one_set) {
      const auto first =
          std::ranges::find_if(runs, std::bind_front(share_episodes, std::cref(*row.run)));
      row.notes.push_back("episodes as in run " + first->name);
    }
  }

  table.caption = "Means and 95% bootstrap intervals, in %, and SPD in links.";
  if (!settings.empty()) table.caption += std::format(" Setting: {}.", joined(settings));
  if (!privileges.empty())
    table.caption += std::format(" Privileged: {}.", joined(privileges, "; "));
  for (const std::string& credit : credits) table.caption += ' ' + credit;
  return table;
}

/// The titles, and then each run. `with_interval` takes a mean and its interval's ends.
std::vector<Cells> cells_of(
    const Table& table, std::string (*escaped)(std::string_view),
    std::format_string<std::string, std::string, std::string> with_interval) {
  const bool has_notes =
      std::ranges::any_of(table.rows, [](const TableRow& row) { return !row.notes.empty(); });
  std::vector<Cells> lines{{"Level", "Agent", "Shield"}};
  for (const Metric metric : kPaperMetrics) lines.front().emplace_back(title_of(metric));
  if (has_notes) lines.front().emplace_back("Notes");
  for (const auto& [run, notes] : table.rows) {
    Cells& cells = lines.emplace_back();
    for (const char* key : {"level", "agent", "shield"}) cells.push_back(escaped(run->option(key)));
    for (const Metric metric : kPaperMetrics) {
      const auto [mean, low, high] = run->metrics[metric];
      cells.push_back(std::format(with_interval, figure_of(metric, mean), figure_of(metric, low),
                                  figure_of(metric, high)));
    }
    if (has_notes) cells.push_back(escaped(joined(notes, "; ")));
  }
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
      text += std::format("| {:{}} ", cell, width);
    text += "|\n";
  }
  return std::format("{}\n{}\n", text, markdown_text(table.caption));
}

/// To fit a narrow page, intervals stand under their means, and notes in the caption.
std::string latex_of(const Table& table) {
  constexpr std::size_t kShieldColumn = 2;
  constexpr std::size_t kColumns = 3 + kPaperMetrics.size();
  std::vector<Cells> lines = cells_of(table, latex_text, R"(\estimate{{{}}}{{{}--{}}})");
  std::string caption = latex_text(table.caption);
  Cells notes;
  std::string body;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (i > 0 && !table.rows[i - 1].notes.empty()) {
      const std::string& note = lines[i].back();
      const std::string mark = std::format(R"(\textsuperscript{{{}}})",
                                           std::ranges::find(notes, note) - notes.begin() + 1);
      lines[i][kShieldColumn] += mark;
      if (!std::ranges::contains(notes, note))
        caption += std::format(" {}~{}.", mark, notes.emplace_back(note));
    }
    if (i > 0 && lines[i].front() != lines[i - 1].front()) body += "\\midrule\n";
    body += joined(lines[i] | std::views::take(kColumns), " & ") + " \\\\\n";
  }
  return std::format(R"(% Needs \usepackage{{booktabs}}
\begin{{table*}}
\centering\footnotesize\setlength{{\tabcolsep}}{{3pt}}
\def\estimate#1#2{{\begin{{tabular}}[t]{{@{{}}r@{{}}}}#1\\[-3pt]\tiny #2\end{{tabular}}}}
\caption{{{}}}
\begin{{tabular}}{{lllrrrrr}}
\toprule
{}\bottomrule
\end{{tabular}}
\end{{table*}}
)",
                     caption, body);
}

std::string csv_of(const Table& table) {
  constexpr std::array kOptions{"agent", "level",  "shield", "protocol",
                                "sight", "reader", "credit"};
  // The mark at the start tells a spreadsheet of UTF-8.
  std::string text = "\uFEFFrun,episodes";
  for (const Metric metric : kMetrics)
    text += std::format(",{0},{0}_low,{0}_high", name_of(metric));
  text += std::format(",{},privileges,notes\r\n", joined(kOptions, ","));
  for (const auto& [run, notes] : table.rows) {
    text += std::format("{},{}", csv_text(run->name), run->episodes.size());
    for (const Metric metric : kMetrics) {
      const auto [mean, low, high] = run->metrics[metric];
      text += std::format(",{},{},{}", mean, low, high);
    }
    for (const char* key : kOptions) text += ',' + csv_text(run->option(key));
    text += std::format(",{},{}\r\n", csv_text(joined(run->labels, "; ")),
                        csv_text(joined(notes, "; ")));
  }
  return text;
}

}  // namespace

std::string table_text(std::span<const RunResults> runs, TableFormat format) {
  if (runs.empty()) throw Error("a table needs a run", "Name one or more");
  const Table table = table_of(runs);
  if (format == TableFormat::kCsv) return csv_of(table);
  return format == TableFormat::kLatex ? latex_of(table) : markdown_of(table);
}

}  // namespace rulenav
