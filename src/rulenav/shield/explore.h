#pragma once

#include <map>
#include <memory>
#include <optional>

#include "rulenav/mapping/street_memory.h"
#include "rulenav/shield/planner.h"

namespace rulenav {

/// Searches its memory of the streets, and a guess at those not yet seen, for the way round. It
/// takes the first move of the cheapest way, and searches again as it learns more.
class ExplorePlanner final : public Planner {
 public:
  explicit ExplorePlanner(std::shared_ptr<const LoopCheck> loop_check,
                          Closures closures = Closures::kLink)
      : memory_(std::move(loop_check)), closures_(closures) {}

  void observe(const Situation& situation) override { memory_.observe(situation); }
  void revise(const Situation& situation) override { memory_.revise(situation); }
  void begin(ExitIndex blocked) override;
  DetourStep next() override;
  void forget() override;

 private:
  /// The exit that leads on, where there is nothing to decide.
  std::optional<ExitIndex> plain_way_on() const;

  StreetMemory memory_;
  Closures closures_;
  StreetMemory::Stance blocked_;  ///< The place of the conflict, and the forbidden exit.
  double step_ = 0;
  int moves_ = 0;  ///< Of this detour.
  int all_moves_ = 0;
  int moves_since_search_ = 0;
  std::map<StreetMemory::Stance, int> departures_;  ///< Of this detour, by place and exit.
};

}  // namespace rulenav
