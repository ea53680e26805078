#include <iostream>
#include <print>

#include "rulenav/app/progress_bar.h"
#include "rulenav/app/shared_options.h"

namespace rulenav::app {

void add_fetch(Command& command) {
  auto& options = command.arguments<FetchOptions>();
  command.choice("DATASET", options.dataset, "The data set").required();
  command.choice("--scenario", options.scenario, "Whether dev and test share the training area");
  bind_downloads(command, options);
  command.action = [&] {
    const fs::path folder = fetch_dataset(options, show_progress);
    std::cerr << credit_of(options.dataset) << '\n';
    std::println("{}", folder.string());
  };
}

}  // namespace rulenav::app
