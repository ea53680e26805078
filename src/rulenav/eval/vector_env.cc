#include "rulenav/eval/vector_env.h"

namespace rulenav {

VectorEnv::VectorEnv(const LevelRun& run, std::size_t size, std::uint64_t seed)
    : VectorEnv({{&run}}, size, seed, {}) {}

VectorEnv::VectorEnv(std::vector<Share> mix, std::size_t size, std::uint64_t seed, Extras extras)
    : mix_(std::move(mix)), run_(mix_.at(0).run), extras_(extras), random_(seed, "fleet") {
  constexpr std::size_t kLargest = 1'000'000;
  if (size == 0 || size > kLargest)
    throw Error("the number of environments is out of range", "Ask for 1 to 1000000");
  Columns& c = columns_;
  const auto make_room = [&](auto&... column) { (column.resize(size), ...); };
  make_room(c.episode, c.exits, c.moved, c.turn, c.node, c.heading, c.reward, c.cost, c.terminated,
            c.truncated, c.intervened, c.run, c.last_action);
  if (extras.view) make_room(c.view);
  if (extras.progress) make_room(c.progress, ways_);
  if (extras.teacher) make_room(c.teacher, teachers_);
  c.mask.resize(size * kActions);
}

void VectorEnv::choose(std::size_t index, std::optional<std::int64_t> episode) {
  columns_.episode[index] =
      episode ? *episode : static_cast<std::int64_t>(random_.below(run_->episodes().size()));
  if (mix_.size() == 1) return;
  double left =
      random_.uniform() *
      std::ranges::fold_left(mix_ | std::views::transform(&Share::weight), 0.0, std::plus());
  std::int64_t& run = columns_.run[index];
  for (run = 0; run + 1 < std::ssize(mix_) && left >= mix_[run].weight; ++run)
    left -= mix_[run].weight;
}

Rollout VectorEnv::begin(std::size_t index) {
  columns_.reward[index] = columns_.cost[index] = 0;
  columns_.last_action[index] = 0;
  columns_.terminated[index] = columns_.truncated[index] = columns_.intervened[index] = 0;
  const EpisodeRunner& runner = run_of(index).runner();
  const Episode& episode = run_->episodes()[columns_.episode[index]];
  Rollout rollout = runner.begin(episode);
  if (extras_.progress) {
    WayToGo& way = ways_[index];
    way.distances = run_->distances_to_goal(columns_.episode[index]);
    way.links = way.distances->from(episode.start());
    way.links_of_route = std::max(static_cast<double>(episode.route.size()) - 1, 1.0);
    columns_.progress[index] = 0;
  }
  if (extras_.teacher)
    teachers_[index].emplace(rollout.walk().graph(), runner.rules().mask(), episode,
                             runner.options().walk.max_moves);
  return rollout;
}

void VectorEnv::reset(std::span<const std::int64_t> episodes) {
  reset_some(std::views::iota(std::int64_t{0}, std::ssize(*this)) | std::ranges::to<std::vector>(),
             episodes);
}

void VectorEnv::reset_some(std::span<const std::int64_t> indices,
                           std::span<const std::int64_t> episodes) {
  const auto all_below = [](std::span<const std::int64_t> numbers, std::size_t bound) {
    return std::ranges::all_of(
        numbers, [&](std::int64_t each) { return each >= 0 && std::cmp_less(each, bound); });
  };
  if (!episodes.empty() &&
      (episodes.size() != indices.size() || !all_below(episodes, run_->episodes().size()))) {
    throw Error("these episodes cannot be played",
                formatted("Give {} indices below {}", indices.size(), run_->episodes().size()));
  }
  if (!all_below(indices, size()) ||
      std::ranges::adjacent_find(indices, std::greater_equal()) != indices.end())
    throw Error("these environments cannot be reset", "Give their indices in rising order");
  if (rollouts_.empty() && indices.size() < size())
    throw Error("no episode has begun", "Reset all the environments first");
  std::vector<Rollout> begun;
  for (std::size_t i = 0; i < indices.size(); ++i) {
    choose(indices[i], episodes.empty() ? std::nullopt : std::optional(episodes[i]));
    begun.push_back(begin(indices[i]));
  }
  if (rollouts_.empty()) {
    rollouts_ = std::move(begun);
  } else {
    for (std::size_t i = 0; i < indices.size(); ++i) rollouts_[indices[i]] = std::move(begun[i]);
  }
  parallel_for(indices.size(), [&](std::size_t i) { observe(indices[i]); });
}

void VectorEnv::step(std::span<const std::int64_t> actions) {
  if (rollouts_.empty()) throw Error("no episode has begun", "Call reset first");
  const auto known = [](std::int64_t each) { return each >= 0 && std::cmp_less(each, kActions); };
  if (actions.size() != size() || !std::ranges::all_of(actions, known)) {
    throw Error("these actions cannot be taken",
                formatted("Give {} of them, each from 0 to {}", size(), kActions - 1));
  }
  // New episodes are drawn before the parallel loop, so that thread order cannot change them.
  for (std::size_t i = 0; i < size(); ++i) {
    if ((columns_.terminated[i] | columns_.truncated[i]) != 0) choose(i);
  }
  // A step takes tens of nanoseconds, unless something has to look round or search.
  const RunOptions& options = run_->runner().options();
  const bool is_quick =
      options.shield == ShieldKind::kOff && !options.policy_reads_signs && !extras_.teacher;
  const std::size_t batch = is_quick ? 512 : 1;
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

void VectorEnv::advance(std::size_t index, Action action) {
  Rollout& rollout = rollouts_[index];
  if (rollout.over()) {
    rollout = begin(index);
    return;
  }
  const std::size_t violations = rollout.walk().trace().violations.size();
  const std::size_t interventions = rollout.interventions().size();
  rollout.act(action);
  columns_.last_action[index] = std::to_underlying(action) + 1;
  columns_.cost[index] = static_cast<double>(rollout.walk().trace().violations.size() - violations);
  columns_.intervened[index] = rollout.interventions().size() > interventions ? 1 : 0;
  const NodeId end = rollout.walk().state().node;
  if (extras_.progress) {
    WayToGo& way = ways_[index];
    const Hops before = std::exchange(way.links, way.distances->from(end));
    columns_.progress[index] = (before - way.links) / way.links_of_route;
  }
  if (!rollout.over()) return;

  const NodeId goal = run_->episodes()[columns_.episode[index]].goal();
  const bool decided = rollout.ending() == Ending::kStopped || rollout.ending() == Ending::kHalted;
  (decided ? columns_.terminated : columns_.truncated)[index] = 1;
  const bool arrived =
      end == goal || std::ranges::contains(rollout.walk().graph().neighbours(end), goal);
  columns_.reward[index] = arrived ? 1 : 0;
}

void VectorEnv::observe(std::size_t index) {
  Rollout& rollout = rollouts_[index];
  const Walk& walk = rollout.walk();
  const State& state = walk.state();
  columns_.exits[index] = std::ssize(walk.graph().exits(state.node));
  columns_.moved[index] = state.just_took ? 1 : 0;
  columns_.turn[index] =
      static_cast<float>(turn_between(rollout.previous().heading, state.heading) / 180);
  columns_.node[index] = state.node.index();
  columns_.heading[index] = state.heading.degrees();
  const std::span mask = std::span(columns_.mask).subspan(index * kActions, kActions);
  std::ranges::fill(mask, 1);
  mask[std::to_underlying(Action::kForward)] = walk.would_violate(Action::kForward) ? 0 : 1;
  if (!has_action(run_->runner().options().walk.dialect, Action::kTurnAround))
    mask[std::to_underlying(Action::kTurnAround)] = 0;
  const RunOptions& options = run_->runner().options();
  if (extras_.view)
    columns_.view[index] =
        policy_view_of(rollout, options.policy_reads_signs ? &run_->setting().catalogue : nullptr);
  if (extras_.teacher)
    columns_.teacher[index] = std::to_underlying(
        teachers_[index].value().action(walk.trace().path, state, options.walk.dialect));
}

}  // namespace rulenav
