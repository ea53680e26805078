#include "rulenav/report/table.h"

#include <print>

#include "rulenav/app/command.h"

namespace rulenav::app {

void add_table(Command& command) {
  struct Arguments {
    std::vector<fs::path> folders;
    TableFormat format = TableFormat::kMarkdown;
  };
  auto& arguments = command.arguments<Arguments>();
  command.paths("RUN", arguments.folders, "Folders of runs, or that hold them").required();
  command.choice("--format", arguments.format, "What to print it as");
  command.action = [&] {
    std::print("{}", table_text(read_results_in(arguments.folders), arguments.format));
  };
}

}  // namespace rulenav::app
