#include "rulenav/app/siting_options.h"

#include <print>

namespace rulenav::app {

void SitingArguments::bind(Command& command) {
  command.choice("--siting", siting.style, "Where signs stand (default the region's style)");
  command.choice("--traffic-side", siting.side, "The side of the road (default the region's)")
      .rare();
  command.choice("--u-turns", u_turns, "Where a traveller may turn round, besides at dead ends");
}

void print_siting(const Benchmark& benchmark, const SitingAccount& account) {
  if (benchmark.siting == Siting::kSurveyed) {
    std::println("{} signs stand where they were surveyed, {} of them for one of the map's rules.",
                 account.surveyed, account.surveyed_for_a_regulation);
  }
  if (account.added > 0)
    std::println("{} signs were added, so that every rule can be known.", account.added);
}

}  // namespace rulenav::app
