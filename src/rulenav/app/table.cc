#include "rulenav/report/table.h"

#include <print>

#include "rulenav/app/command.h"

namespace rulenav::app {

void add_table(Command& command) {
  struct Arguments {
    std::vector<fs::path> folders;
    TableFormat format = TableFormat::kMarkdown;
    bool by_rule = false;
  };
  auto& arguments = command.arguments<Arguments>();
  command.paths("RUN", arguments.folders, "Folders of runs, or that hold them").required();
  command.choice("--format", arguments.format, "What to print it as");
  command.flag("--by-rule", arguments.by_rule,
               "Give the closures, one-way streets, turns and U-turns broken");
  command.action = [&] {
    std::print("{}", table_text(read_results_in(arguments.folders), arguments.format,
                                arguments.by_rule ? Figures::kByRule : Figures::kMetrics));
  };
}

}  // namespace rulenav::app
