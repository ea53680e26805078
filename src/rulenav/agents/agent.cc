#include "rulenav/agents/agent.h"

#include "rulenav/agents/follower.h"
#include "rulenav/agents/teacher.h"
#include "rulenav/core/random.h"

namespace rulenav {
namespace {

/// About the length of a route of Touchdown or map2seq.
constexpr int kBlindMoves = 40;

class Forward final : public Agent {
 public:
  Action act(const State&) override {
    return actions_++ < kBlindMoves ? Action::kForward : Action::kStop;
  }

 private:
  int actions_ = 0;
};

/// Takes any exit but the one that it came by.
class RandomAgent final : public Agent {
 public:
  explicit RandomAgent(const AgentSetting& setting)
      : graph_(&setting.graph),
        dialect_(setting.dialect),
        random_(setting.seed, "random agent " + setting.episode.id) {}

  Action act(const State& state) override {
    if (!wanted_ || state.just_took) {
      std::vector<LinkId> choices;
      for (ExitIndex exit = 0; exit < graph_->exits(state.node).size(); ++exit) {
        const LinkId link = graph_->exit_link(state.node, exit);
        if (action_towards(*graph_, dialect_, state, link) != Action::kStop)
          choices.push_back(link);
      }
      if (state.just_took && choices.size() > 1)
        std::erase(choices, graph_->reverse(state.just_took));
      if (choices.empty() || moves_++ == kBlindMoves) return Action::kStop;
      wanted_ = random_.pick(choices);
    }
    return action_towards(*graph_, dialect_, state, wanted_);
  }

 private:
  const Graph* graph_;
  Dialect dialect_;
  Random random_;
  LinkId wanted_;
  int moves_ = 0;
};

/// To the goal; failing that to a neighbour of it, which counts too; failing that, nowhere.
std::vector<NodeId> shortest_legal_route(const AgentSetting& setting) {
  const Graph& graph = setting.graph;
  const NodeId start = setting.episode.start();
  const NodeId goal = setting.episode.goal();
  const auto is_beside_goal = [&](NodeId node) {
    return std::ranges::contains(graph.neighbours(goal), node);
  };
  auto links = shortest_legal_path(graph, setting.mask, {start, {}, is_node(goal)});
  if (!links) links = shortest_legal_path(graph, setting.mask, {start, {}, is_beside_goal});
  std::vector<NodeId> route{start};
  for (const LinkId link : links.value_or(std::vector<LinkId>()))
    route.push_back(graph.link(link).to);
  return route;
}

}  // namespace

std::string_view privilege_of(AgentKind kind) {
  if (kind == AgentKind::kFollower) return "agent knows the route";
  if (kind == AgentKind::kLegalOptimal) return "agent knows the route's goal and the rules";
  if (kind == AgentKind::kLegalReference) return "agent knows the route and the rules";
  return "";
}

std::unique_ptr<Agent> make_agent(AgentKind kind, const AgentSetting& setting) {
  switch (kind) {
    case AgentKind::kFollower:
      return std::make_unique<Follower>(setting.graph, setting.dialect, setting.episode.route);
    case AgentKind::kLegalOptimal:
      return std::make_unique<Follower>(setting.graph, setting.dialect,
                                        shortest_legal_route(setting));
    case AgentKind::kLegalReference:
      return std::make_unique<Follower>(
          setting.graph, setting.dialect,
          legal_reference_route(setting.graph, setting.mask, setting.episode, setting.max_moves));
    case AgentKind::kForward:
      return std::make_unique<Forward>();
    case AgentKind::kRandom:
      return std::make_unique<RandomAgent>(setting);
    case AgentKind::kOrar:
    case AgentKind::kLlm:
    case AgentKind::kLandmark:
      throw Error("this agent needs a model", "Give the run's options a Policy");
  }
  std::unreachable();
}

}  // namespace rulenav
