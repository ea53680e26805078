#include "rulenav/eval/recording.h"

#include "rulenav/eval/rollout.h"

namespace rulenav {
namespace {

class Script final : public Agent {
 public:
  explicit Script(std::span<const Action> actions) : actions_(actions) {}
  Action act(const State&) override {
    return next_ < actions_.size() ? actions_[next_++] : Action::kStop;
  }

 private:
  std::span<const Action> actions_;
  std::size_t next_ = 0;
};

std::vector<Action> read_actions(const JsonValue& list, Dialect dialect) {
  std::vector<Action> actions;
  for (const JsonValue& item : list.items()) {
    std::string word = folded(item.text());
    // VELMA and the release open their lists with this.
    if (word == "init") continue;
    if (word == "turn-left" || word == "turn-right") word.erase(0, 5);
    if (word == "turnaround") word = "turn-around";
    actions.push_back(parse_named<Action>(word, item.source()));
    if (!has_action(dialect, actions.back())) {
      item.source().fail(
          formatted("the {} dialect has no {}", name_of(dialect), name_of(actions.back())),
          "Give the --dialect that the agent used");
    }
  }
  return actions;
}

Recording read_recording(const JsonValue& record, const Graph& graph, const Episode& episode,
                         const WalkOptions& options) {
  const auto path = record.find({"path", "agent_pano_path"});
  const auto actions = record.find({"actions", "agent_actions"});
  Recording recording;
  if (const auto heading = record.find("start_heading"))
    recording.start_heading = Heading(heading->number());
  const auto labels = record.find("labels");
  if (labels && labels->raw().is_array() && record.find("interventions")) {
    for (const JsonValue& label : labels->items()) recording.labels.push_back(label.text());
  }
  if (path && options.protocol == Protocol::kStrict) {
    recording.path = read_path(*path, graph, kMaxPathNodes);
    if (recording.path.front() != episode.start()) {
      path->source().fail(formatted("the path does not begin at the episode's start, {}",
                                    excerpt(graph.name(episode.start()))),
                          "Include the start node, and check that the ids match");
    }
  } else if (actions) {
    recording.actions = read_actions(*actions, options.dialect);
  } else if (path) {
    record.source().fail("the release's protocol counts actions, and this run has only a path",
                         "Record the actions, or use --protocol strict");
  } else {
    record.source().fail(R"(the run has neither "path" nor "actions")", "Add one of them");
  }
  return recording;
}

}  // namespace

std::vector<Recording> read_recordings(const TextFile& file, const Graph& graph,
                                       std::span<const Episode> episodes,
                                       const WalkOptions& options) {
  std::unordered_map<std::string, std::size_t> index_by_id;
  for (std::size_t i = 0; i < episodes.size(); ++i) index_by_id[episodes[i].id] = i;
  std::vector<std::size_t> line_by_episode(episodes.size());
  std::vector<Recording> recordings;

  const auto add = [&](const JsonValue& record, const std::string& id) {
    const auto ending = record.find("ended");
    if (ending && ending->raw() == name_of(Ending::kNotRun)) return;
    const auto known = index_by_id.find(id);
    if (known == index_by_id.end()) {
      record.source().fail("no episode has the id " + excerpt(id),
                           "Give the episodes that these runs were made on");
    }
    if (const std::size_t first =
            std::exchange(line_by_episode[known->second], record.source().line)) {
      record.source().fail(formatted("duplicate id {}, first used on line {}", excerpt(id), first),
                           "Score each run of an episode in its own file");
    }
    recordings.push_back(read_recording(record, graph, episodes[known->second], options));
    recordings.back().episode = known->second;
  };
  for_each_record(file, [&](const JsonValue& record) {
    const auto instances = record.find("id") ? std::nullopt : record.find("instances");
    if (!instances) {
      add(record, record.at({"id", "route_id"}).id());
      return;
    }
    // An object has no order, so these take that of the episodes.
    const auto before = std::ssize(recordings);
    for (const JsonValue& each : instances->members())
      add(each, std::string(canonical_id(each.key())));
    std::ranges::sort(recordings | std::views::drop(before), {}, &Recording::episode);
  });
  if (recordings.empty()) Source{file.name, 1}.fail("the list of runs is empty", "Check the path");
  return recordings;
}

Outcome replay(const Recording& recording, const Graph& graph, const Rules& rules,
               WalkOptions options, NodeId start, Heading heading) {
  // Ending here rather than on a stop of our own adds no exposure under the release's protocol.
  const auto recorded = static_cast<int>(recording.actions.size());
  const bool capped = options.max_actions && *options.max_actions < recorded;
  if (!capped) options.max_actions = recorded;
  Walk walk(graph, rules, options, start, recording.start_heading.value_or(heading));

  if (recording.path.empty()) {
    Script script(recording.actions);
    Outcome outcome = Rollout(std::move(walk)).finish(script);
    if (outcome.ending == Ending::kOutOfActions && !capped) outcome.ending = Ending::kStopped;
    return outcome;
  }
  for (std::size_t i = 1; i < recording.path.size(); ++i) {
    if (walk.out_of_moves()) return {walk.trace(), Ending::kOutOfMoves};
    walk.take(graph.find_link(recording.path[i - 1], recording.path[i]));
  }
  return {walk.trace()};
}

}  // namespace rulenav
