#include "rulenav/shield/greedy.h"

#include <ranges>

namespace rulenav {

void GreedyPlanner::observe(const Situation& situation) {
  situation_ = situation;
  before_step_.reset();
  if (situation.motion) pose_.advance(*situation.motion);
}

Place GreedyPlanner::place() const {
  Place here = place_at(pose_, situation_.exits, situation_.sighting.appearance);
  here.closed = situation_.closed;
  return here;
}

void GreedyPlanner::begin(ExitIndex blocked) {
  const Place origin = place();
  detour_ = {origin, blocked, unit_vector(origin.exits[blocked])};
  before_step_.reset();
}

DetourStep GreedyPlanner::next() {
  if (before_step_) {
    detour_ = before_step_;
  } else if (situation_.sighting.unseen.any()) {
    before_step_ = detour_;
  }
  Detour& detour = detour_.value();
  const Place here = place();
  if (detour.known_way) return follow(*detour.known_way, here);
  const bool at_origin =
      detour.trail.empty() ||
      (detour.trail.size() > 1 && is_same_spot(detour.origin, here, loop_similarity_));
  if (at_origin) return leave_origin(detour, here);
  if ((detour.position - detour.target).length() < options_.arrival_radius) return HandBack{};
  return choose(detour, here, {});
}

DetourStep GreedyPlanner::follow(std::vector<Heading>& way, const Place& here) {
  if (way.empty()) return HandBack{};
  if (here.exits.empty()) return no_legal_way();
  const ExitIndex exit = here.exit_nearest(way.back());
  way.pop_back();
  return Go{exit};
}

DetourStep GreedyPlanner::leave_origin(Detour& detour, const Place& here) {
  const ExitIndex blocked = here.exit_nearest(detour.origin.exits[detour.blocked]);
  if (!detour.trail.empty()) {
    // A ban on a turn does not hold for another approach.
    if (situation_.allows(blocked))
      return follow(detour.known_way.emplace(1, here.exits[blocked]), here);
    if (situation_.way_back == blocked)
      return follow(detour.known_way.emplace(detour.trail.rbegin() + 1, detour.trail.rend()), here);
  }

  // The start of a detour, or the paper's closed-loop trap, which forces another exit.
  detour.position = {};
  detour.visited.clear();
  detour.trail.clear();
  ExitSet excluded;
  for (ExitIndex exit = 0; exit < here.exits.size(); ++exit)
    excluded[exit] = detour.tried[detour.origin.exit_nearest(here.exits[exit])];
  DetourStep step = choose(detour, here, excluded);
  if (const Go* go = std::get_if<Go>(&step))
    detour.tried.set(detour.origin.exit_nearest(here.exits[go->exit]));
  return step;
}

DetourStep GreedyPlanner::choose(Detour& detour, const Place& here, ExitSet excluded) {
  const auto remembered =
      std::views::reverse(detour.visited) |
      std::views::take(options_.backtrack_memory > 0 ? options_.backtrack_memory
                                                     : std::ssize(detour.visited));
  std::optional<ExitIndex> best;
  double best_cost = 0;
  for (ExitIndex exit = 0; exit < here.exits.size(); ++exit) {
    if (excluded[exit] || !situation_.allows(exit)) continue;
    const Vec2 predicted = detour.position + unit_vector(here.exits[exit]);
    const bool backtracks = std::ranges::any_of(remembered, [&](Vec2 visited) {
      return (predicted - visited).length() < options_.backtrack_radius;
    });
    const double cost =
        (predicted - detour.target).length() + (backtracks ? options_.backtrack_penalty : 0);
    if (!best || cost < best_cost) {
      best = exit;
      best_cost = cost;
    }
  }
  if (!best) return no_legal_way();
  detour.visited.push_back(detour.position);
  detour.trail.push_back(here.exits[*best]);
  detour.position = detour.position + unit_vector(here.exits[*best]);
  return Go{*best};
}

}  // namespace rulenav
