#include "rulenav/eval/fleet.h"

#include <algorithm>
#include <format>

namespace rulenav {

Fleet::Fleet(const LevelRun& run, std::size_t size, std::uint64_t seed)
    : run_(&run), random_(seed, "fleet") {
  constexpr std::size_t kLargest = 1'000'000;
  if (size == 0 || size > kLargest)
    throw Error("the number of environments is out of range", "Ask for 1 to 1000000");
  Columns& c = columns_;
  const auto make_room = [&](auto&... column) { (column.resize(size), ...); };
  make_room(c.episode, c.exits, c.moved, c.turn, c.node, c.heading, c.reward, c.cost, c.terminated,
            c.truncated, c.intervened);
  c.mask.resize(size * kActions);
}

Journey Fleet::begin(std::size_t index) {
  columns_.reward[index] = columns_.cost[index] = 0;
  columns_.terminated[index] = columns_.truncated[index] = columns_.intervened[index] = 0;
  return run_->player().begin(run_->episodes()[columns_.episode[index]]);
}

void Fleet::reset(std::span<const std::int64_t> episodes) {
  const auto known = [&](std::int64_t each) {
    return each >= 0 && each < std::ssize(run_->episodes());
  };
  if (!episodes.empty() && (episodes.size() != size() || !std::ranges::all_of(episodes, known))) {
    throw Error("these episodes cannot be played",
                std::format("Give {} indices below {}", size(), run_->episodes().size()));
  }
  journeys_.clear();
  for (std::size_t i = 0; i < size(); ++i) {
    columns_.episode[i] = episodes.empty() ? random_.below(run_->episodes().size()) : episodes[i];
    journeys_.push_back(begin(i));
    observe(i);
  }
}

void Fleet::step(std::span<const std::int64_t> actions) {
  if (journeys_.empty()) throw Error("no episode has begun", "Call reset first");
  const auto known = [](std::int64_t each) { return each >= 0 && std::cmp_less(each, kActions); };
  if (actions.size() != size() || !std::ranges::all_of(actions, known)) {
    throw Error("these actions cannot be taken",
                std::format("Give {} of them, each from 0 to {}", size(), kActions - 1));
  }
  // Drawn first, so that the order of the threads decides nothing.
  for (std::size_t i = 0; i < size(); ++i) {
    if ((columns_.terminated[i] | columns_.truncated[i]) != 0)
      columns_.episode[i] = random_.below(run_->episodes().size());
  }
  // A step takes tens of nanoseconds, unless a shield has to look round.
  const std::size_t batch = run_->player().options().shield == ShieldKind::kOff ? 512 : 1;
  const auto work = [&](std::size_t number) {
    for (std::size_t i = number * batch; i < std::min((number + 1) * batch, size()); ++i) {
      advance(i, static_cast<Action>(actions[i]));
      observe(i);
    }
  };
  if (size() <= batch) {
    work(0);
  } else {
    parallel_for((size() + batch - 1) / batch, work);
  }
}

void Fleet::advance(std::size_t index, Action action) {
  Journey& journey = journeys_[index];
  if (journey.over()) {
    journey = begin(index);
    return;
  }
  const std::size_t violations = journey.walk().trace().violations.size();
  const std::size_t interventions = journey.interventions().size();
  journey.act(action);
  columns_.cost[index] = static_cast<double>(journey.walk().trace().violations.size() - violations);
  columns_.intervened[index] = journey.interventions().size() > interventions ? 1 : 0;
  if (!journey.over()) return;

  const bool decided = journey.ending() == Ending::kStopped || journey.ending() == Ending::kHalted;
  (decided ? columns_.terminated : columns_.truncated)[index] = 1;
  const NodeId end = journey.walk().state().node;
  const NodeId goal = run_->episodes()[columns_.episode[index]].goal();
  const bool arrived =
      end == goal || std::ranges::contains(journey.walk().graph().neighbours(end), goal);
  columns_.reward[index] = arrived ? 1 : 0;
}

void Fleet::observe(std::size_t index) {
  const Journey& journey = journeys_[index];
  const Walk& walk = journey.walk();
  const State& state = walk.state();
  columns_.exits[index] = std::ssize(walk.graph().exits(state.node));
  columns_.moved[index] = state.just_took ? 1 : 0;
  columns_.turn[index] =
      static_cast<float>(turn_between(journey.previous().heading, state.heading) / 180);
  columns_.node[index] = state.node.index();
  columns_.heading[index] = state.heading.degrees();
  const std::span mask = std::span(columns_.mask).subspan(index * kActions, kActions);
  std::ranges::fill(mask, 1);
  mask[std::to_underlying(Action::kForward)] = walk.would_violate(Action::kForward) ? 0 : 1;
  if (!has_action(run_->player().options().walk.dialect, Action::kTurnAround))
    mask[std::to_underlying(Action::kTurnAround)] = 0;
}

}  // namespace rulenav
