#include "rulenav/report/report.h"

#include <print>

#include "cli/command.h"

namespace rulenav::cli {
namespace {

struct ReportArguments {
  std::vector<fs::path> runs;
  fs::path out;
};

}  // namespace

void add_report(CLI::App& program) {
  Command command(program, "report", "Write one self-contained HTML page about some runs");
  auto& arguments = command.arguments<ReportArguments>();
  command.paths("RUN", arguments.runs, "Folders of runs or that hold them, and injected benchmarks")
      .required();
  command.path("--out", arguments.out, "The HTML file to write").required();
  command.action([&] {
    write_atomically(arguments.out, report_html(arguments.runs));
    std::println("Wrote {}", arguments.out.string());
  });
}

}  // namespace rulenav::cli
