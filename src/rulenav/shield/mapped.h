#pragma once

#include <deque>
#include <map>
#include <vector>

#include "rulenav/rules/move_mask.h"
#include "rulenav/shield/planner.h"

namespace rulenav {

/// The one planner that is also given the street graph and its start on it. It takes the shortest
/// way that the signs seen so far allow, and any `map_rules`, and plans again when they change.
/// Observations must list exits in the graph's order. Graph and rules must outlive it.
class MappedPlanner final : public Planner {
 public:
  MappedPlanner(const Graph& graph, NodeId start, Closures closures = Closures::kLink,
                const MoveMask* map_rules = nullptr)
      : graph_(&graph),
        closures_(closures),
        map_rules_(map_rules),
        known_(map_rules != nullptr ? *map_rules_ : MoveMask(graph)),
        suspected_(known_),
        node_(start) {}

  void observe(const Situation& situation) override;
  void revise(const Situation& situation) override;
  void begin(ExitIndex blocked) override;
  DetourStep next() override;
  ExitSet forbidden_by_map(const Situation& situation) const override;

 private:
  /// A node, and the link by which one comes if that matters.
  using Scope = std::pair<NodeId, LinkId>;
  struct Forbidden {
    ExitSet surely;
    ExitSet believed;
    ExitSet unsure;    ///< Of those believed.
    ExitSet doubtful;  ///< Of the others.
    bool checked = false;
  };

  /// Of the situation that follows the latest.
  Scope scope_of(const Situation& situation) const;
  /// Returns the exits of this place that are banned so.
  ExitSet note_bans_across(const Sighting& sighting);
  void believe(const Scope& scope, ExitSet exits, std::span<const ExitRisk> risks);
  void update_masks(const Scope& scope, const Forbidden& forbidden);
  /// False if no way is known. An empty plan means that this is the target.
  bool plan();
  /// Forgets, once, what it is unsure of at other places, so that it goes there and looks again.
  bool drop_unsure_beliefs();

  const Graph* graph_;
  Closures closures_;
  const MoveMask* map_rules_;
  std::map<Scope, Forbidden> forbidden_;
  MoveMask known_;
  MoveMask suspected_;                                ///< Includes the doubtful moves.
  std::deque<std::pair<std::size_t, Scope>> visits_;  ///< The latest, by the sight's numbers.
  NodeId node_;
  LinkId arrival_;
  LinkId entry_;  ///< The latest link that lay outside every intersection.
  Trail trail_;
  LinkId blocked_;
  /// Where the forbidden move led, then the rest of that street, for when it is shut at both ends.
  std::vector<NodeId> targets_;
  std::vector<LinkId> plan_;  ///< The next link last.
  bool has_stepped_ = false;  ///< From this place, so that `plan_` goes on from the next.
};

}  // namespace rulenav
