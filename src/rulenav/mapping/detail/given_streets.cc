#include "rulenav/mapping/detail/given_streets.h"

namespace rulenav::mapping {
namespace {

/// Metres along the streets.
constexpr double kFarthestGiven = 70;
/// A robot stands beside a node about as far as its odometry errs in a move, so both count alike.
constexpr double kWeightOfTheMap = 0.5;

}  // namespace

PlaceIndex GivenStreets::place_of(NodeId node, StreetMemory& memory) {
  const auto [entry, is_new] = places_.try_emplace(node);
  if (!is_new) return entry->second;
  const Pose& origin = map_from_graph_.value();
  std::vector<double> exits;
  for (const Link& exit : graph_->exits(node)) exits.push_back(exit.heading.degrees());
  const Vec2 position = origin.position + world_from_body(graph_->position(node), origin.facing);
  return entry->second = memory.add(place_at({position, origin.facing}, exits, {}));
}

void GivenStreets::arrive(StreetMemory& memory, const Arrival& arrival) {
  const NodeId node =
      map_from_graph_ && arrival.motion ? graph_->exits(node_)[arrival.motion->exit].to : node_;
  if (graph_->exits(node).size() != arrival.exits.size())
    throw Error("these are not the exits on the map", "List all the node's, in the graph's order");
  node_ = node;
  if (std::exchange(generation_, memory.generation()) != memory.generation()) places_.clear();

  Pose pose = memory.pose();
  if (arrival.motion) pose.advance(*arrival.motion);
  Vec2 north;
  for (ExitIndex exit = 0; exit < arrival.exits.size(); ++exit) {
    north = north + unit_vector(pose.facing.turned(arrival.exits[exit] -
                                                   graph_->exits(node)[exit].heading.degrees()));
  }
  if (!map_from_graph_) {
    map_from_graph_ = {pose.position - world_from_body(graph_->position(node), heading_of(north)),
                       heading_of(north)};
  }

  std::vector<std::pair<NodeId, double>> queue{{node, 0}};
  for (std::size_t i = 0; i < queue.size(); ++i) {
    const auto [from, metres] = queue[i];
    for (ExitIndex exit = 0; exit < graph_->exits(from).size(); ++exit) {
      const LinkId link = graph_->exit_link(from, exit);
      const NodeId to = graph_->link(link).to;
      const LinkId back = graph_->reverse(link);
      memory.join(
          {place_of(from, memory), exit},
          {place_of(to, memory), back ? std::optional(graph_->exit_index(back)) : std::nullopt});
      const double further = metres + (graph_->position(to) - graph_->position(from)).length();
      if (further < kFarthestGiven && !std::ranges::contains(queue | std::views::keys, to))
        queue.emplace_back(to, further);
    }
  }
  const PlaceIndex here = place_of(node, memory);
  pose.position = pose.position + kWeightOfTheMap * (memory.place(here).position - pose.position);
  pose.facing = pose.facing.turned(kWeightOfTheMap *
                                   turn_between(heading_of(north), map_from_graph_.value().facing));
  memory.arrive_at(here, arrival, pose);
}

}  // namespace rulenav::mapping
