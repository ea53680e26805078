#include "rulenav/report/table.h"

#include <print>

#include "rulenav/app/command.h"

namespace rulenav::app {
namespace {

struct TableArguments {
  std::vector<fs::path> folders;
  TableFormat format = TableFormat::kMarkdown;
};

void run(const TableArguments& arguments) {
  std::print("{}", table_text(read_results_in(arguments.folders), arguments.format));
}

}  // namespace

void add_table(Commands& commands) {
  auto [command, arguments] = add_command<TableArguments>(
      commands, run, "table", "Print the paper's table of some runs, with intervals");
  command.paths("RUN", arguments.folders, "Folders of runs, or that hold them").required();
  command.choice("--format", arguments.format, "What to print it as");
}

}  // namespace rulenav::app
