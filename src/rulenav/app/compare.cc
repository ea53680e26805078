#include <print>

#include "rulenav/app/command.h"
#include "rulenav/report/comparison.h"

namespace rulenav::app {

void add_compare(Command& command) {
  struct Arguments {
    fs::path first;
    fs::path second;
    bool json = false;
    bool allow_unlike = false;
  };
  auto& arguments = command.arguments<Arguments>();
  command.path("A", arguments.first, "The folder of a run").required();
  command.path("B", arguments.second, "That of the run to set against it").required();
  command.flag("--allow-unlike", arguments.allow_unlike,
               "Compare runs of different levels, benchmarks, protocols or conditions");
  command.flag("--json", arguments.json, "Print JSON, with every episode that changed");
  command.action = [&] {
    const RunResults first = read_results(arguments.first);
    const RunResults second = read_results(arguments.second);
    const Comparison comparison = compare_runs(first, second, arguments.allow_unlike);
    std::print("{}", arguments.json ? json_text(to_json(comparison), 2) + '\n'
                                    : comparison_text(comparison));
  };
}

}  // namespace rulenav::app
