#include "rulenav/benchmark/audit.h"

#include <print>

#include "rulenav/app/command.h"
#include "rulenav/app/printing.h"
#include "rulenav/benchmark/benchmark_io.h"
#include "rulenav/core/version.h"

namespace rulenav::app {

void add_audit(Command& command) {
  struct Arguments {
    fs::path benchmark;
    bool json = false;
    bool recompile = false;
  };
  auto& arguments = command.arguments<Arguments>();
  command.path("BENCH", arguments.benchmark, "Folder made by `rulenav build`").required();
  command.flag("--json", arguments.json,
               "Print JSON, with the unsolvable episodes and the unknowable and ambiguous rules");
  command.flag("--recompile", arguments.recompile,
               "Write each forbidden.tsv anew from the postings");
  command.action = [&] {
    const Benchmark benchmark =
        read_benchmark(arguments.benchmark,
                       arguments.recompile ? ForbiddenFiles::kRewrite : ForbiddenFiles::kCheck);
    const std::vector<LevelAudit> levels = audit(benchmark);
    if (!arguments.json) {
      print_audit(benchmark, levels);
      return;
    }
    Json output{{"format", kFormatVersion},
                {"episodes", benchmark.episodes.size()},
                {"levels", Json::array()}};
    for (const LevelAudit& level : levels) output["levels"].push_back(to_json(level));
    std::println("{}", json_text(output, 2));
  };
}

}  // namespace rulenav::app
