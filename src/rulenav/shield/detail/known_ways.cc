#include "rulenav/shield/detail/known_ways.h"

#include <queue>
#include <set>

namespace rulenav::exploring {

KnownWays::KnownWays(const StreetMemory& memory, double step,
                     const std::map<Stance, int>& departures, const ExplorePrices& prices) {
  constexpr int kUsualDepartures = 2;
  const double there_and_back =
      memory.u_turns() == UTurns::kAnywhere ? 2 * step : prices.to_a_junction_and_back;
  // Dijkstra's search is over stances, since what is forbidden depends on the way in.
  using Visit = std::tuple<double, Stance, std::optional<ExitIndex>>;
  std::priority_queue<Visit, std::vector<Visit>, std::greater<>> queue;
  std::set<Stance> done;
  for (queue.emplace(0, memory.here(), std::nullopt); !queue.empty();) {
    const auto [so_far, stance, first] = queue.top();
    queue.pop();
    if (!done.insert(stance).second) continue;
    to_places_.try_emplace(stance.place, so_far, first);
    const ExitSet forbidden = memory.forbidden(stance);
    // Before it gives up, it looks again at the beliefs that trap it.
    const ExitSet unchecked = first ? memory.unchecked(stance) : ExitSet();
    for (ExitIndex exit = 0; exit < memory.place(stance.place).exits.size(); ++exit) {
      if (forbidden[exit] && !unchecked[exit]) continue;
      const Stance leaving{stance.place, exit};
      const auto taken = departures.find(leaving);
      const int repeats = taken == departures.end() ? 0 : taken->second - kUsualDepartures;
      const Way way{
          so_far + (forbidden[exit] ? prices.checking : 0) +
              prices.violation * std::pow(memory.risk(stance, exit), prices.violation_power) +
              prices.repeating * std::max(repeats, 0),
          first.value_or(exit)};
      if (const auto& next = memory.beyond(stance.place, exit)) {
        queue.emplace(way.price + step, *next, way.first);
        continue;
      }
      Way& out = out_by_.try_emplace(leaving, way).first->second;
      if (way.price < out.price) out = way;
      // Going out and turning back makes another approach, which other signs govern.
      queue.emplace(way.price + there_and_back, leaving, way.first);
    }
  }
}

}  // namespace rulenav::exploring
