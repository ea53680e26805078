#include "rulenav/eval/merge.h"

#include "rulenav/app/command.h"
#include "rulenav/app/printing.h"

namespace rulenav::app {

void add_merge(Command& command) {
  struct Arguments {
    std::vector<fs::path> shards;
    fs::path benchmark;
    fs::path out;
    bool overwrite = false;
  };
  auto& arguments = command.arguments<Arguments>();
  command.paths("RUN", arguments.shards, "Folders of `run --shard`, or that hold them").required();
  command.path("--out", arguments.out, "Folder to write").required();
  command.path("--bench", arguments.benchmark, "Their benchmark, if it has moved");
  command.flag("--overwrite", arguments.overwrite, "Replace another run that --out holds");
  command.action = [&] {
    print_run(arguments.out, merge_runs(arguments.shards, arguments.benchmark, arguments.out,
                                        arguments.overwrite));
  };
}

}  // namespace rulenav::app
