#include <iostream>
#include <print>

#include "rulenav/app/command.h"
#include "rulenav/app/progress_bar.h"
#include "rulenav/net/datasets.h"

namespace rulenav::app {

void add_fetch(Command& command) {
  auto& options = command.arguments<FetchOptions>();
  command.choice("DATASET", options.dataset, "The data set").required();
  command.choice("--scenario", options.scenario, "Whether dev and test share the training area");
  command.path("--cache", options.cache, "Where downloads are kept; also $RULENAV_CACHE").rare();
  command.text("--base-url", options.base_url, "A mirror of GitHub's raw files").rare().variable =
      "RULENAV_BASE_URL";
  command.action = [&] {
    const fs::path folder = fetch_dataset(options, show_progress);
    std::cerr << credit_of(options.dataset) << '\n';
    std::println("{}", folder.string());
  };
}

}  // namespace rulenav::app
