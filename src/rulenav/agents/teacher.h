#pragma once

#include <deque>

#include "rulenav/agents/agent.h"

namespace rulenav {

inline constexpr std::string_view kTeacherLabel = "the teacher's actions are ground truth";

/// Knows an episode's route and the rules. It keeps to the route until a move is forbidden, and
/// then takes the shortest legal way to the next node from which it can go on. It leaves out more
/// of the route only if the moves would run out. The graph, the mask and the episode must outlive
/// it.
class Teacher {
 public:
  Teacher(const Graph& graph, const MoveMask& mask, const Episode& episode, int max_moves);

  /// The rest of the way, for one who has walked `path`. Each call's path continues the one before.
  /// It is empty at the goal, and where no legal way leads there.
  std::vector<NodeId> way_on(std::span<const NodeId> path);
  /// The next action of one who has walked `path`, and stands in `state`.
  Action action(std::span<const NodeId> path, const State& state, Dialect dialect);

 private:
  struct Position {
    NodeId node;
    LinkId arrival;
    Trail trail;
    std::size_t progress = 0;  ///< Index of the last node of the route that counts as passed.
    int moves = 0;
  };
  /// The positions after each move.
  using Plan = std::deque<Position>;

  void catch_up(std::span<const NodeId> path);
  Position after(Position position, LinkId link) const;
  bool allows(const Position& position, NodeId next) const;
  std::optional<Plan> shortest_way(const Position& from, const std::function<bool(NodeId)>& is_goal,
                                   int most_moves) const;
  std::optional<Plan> way_back(const Position& from, int longest) const;
  std::optional<Plan> along_the_route(int longest_detour) const;
  Plan plan() const;

  const Graph* graph_;
  const MoveMask* mask_;
  std::span<const NodeId> route_;
  int max_moves_;
  Position here_;
  std::optional<Plan> plan_;  ///< Kept for as long as it is followed.
};

/// The teacher's whole way, from the episode's start.
std::vector<NodeId> legal_reference_route(const Graph& graph, const MoveMask& mask,
                                          const Episode& episode, int max_moves);

}  // namespace rulenav
