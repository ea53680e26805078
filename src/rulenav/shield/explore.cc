#include "rulenav/shield/explore.h"

#include "rulenav/shield/detail/detour_search.h"
#include "rulenav/shield/detail/explore_constants.h"

namespace rulenav {
namespace {

/// In mid-block, and far from the conflict, it searches only this often.
constexpr int kMovesBetweenSearches = 4;
constexpr double kNearTheConflict = 60;

}  // namespace

void ExplorePlanner::begin(ExitIndex blocked) {
  blocked_ = {memory_.here().place, memory_.remembered_exit(blocked)};
  step_ = memory_.usual_step();
  moves_ = 0;
  departures_.clear();
}

void ExplorePlanner::forget() {
  memory_.clear();
  all_moves_ = 0;
}

std::optional<ExitIndex> ExplorePlanner::plain_way_on() const {
  const auto& [place, entry] = memory_.here();
  if (moves_ == 0 || !entry || memory_.place(place).exits.size() != 2) return std::nullopt;
  const ExitIndex on = 1 - *entry;
  const Vec2 offset = memory_.place(place).position - memory_.place(blocked_.place).position;
  if (memory_.forbidden(memory_.here())[on] || offset.length() < kNearTheConflict)
    return std::nullopt;
  return on;
}

DetourStep ExplorePlanner::next() {
  blocked_ = memory_.resolved(blocked_);
  DetourStep step = no_legal_way();
  if (const auto on = plain_way_on(); on && ++moves_since_search_ < kMovesBetweenSearches) {
    step = Go{*on};
  } else {
    moves_since_search_ = 0;
    const double hurry = 1 + std::pow(all_moves_ / exploring::kPatience, 2);
    step = exploring::first_step(memory_, {memory_, blocked_, closures_, step_, hurry}, step_,
                                 departures_);
  }
  if (Go* go = std::get_if<Go>(&step)) {
    ++departures_[{memory_.here().place, go->exit}];
    go->exit = memory_.observed_exit(go->exit);
    ++moves_;
    ++all_moves_;
  }
  return step;
}

}  // namespace rulenav
