#include "rulenav/app/siting_options.h"

#include <print>

namespace rulenav::app {

void SitingArguments::bind(Command& command) {
  command.choice("--siting", siting.style, "Where signs stand (default the region's style)");
  command.choice("--traffic-side", siting.side, "The side of the road (default the region's)")
      .rare();
  command
      .number("--width", siting.width, kNarrowestStreet, kWidestStreet,
              "Metres, for every street (default the map's, or by the seed)")
      .rare();
  command.choice("--u-turns", u_turns, "Where a traveller may turn round, besides at dead ends");
}

void print_siting(const SitingAccount& account) {
  if (account.moved > 0) {
    std::println("{} of {} signs were moved, since they might have been for another rule.",
                 account.moved, account.drawn);
  }
  if (account.added > 0)
    std::println("{} signs were added, so that every rule can be known.", account.added);
}

}  // namespace rulenav::app
