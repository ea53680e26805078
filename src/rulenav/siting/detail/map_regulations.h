#pragma once

#include "rulenav/benchmark/benchmark.h"
#include "rulenav/osm/access.h"
#include "rulenav/rules/open_moves.h"
#include "rulenav/rules/turns.h"

namespace rulenav::siting {

/// Sorts a map's rules into regulations that signs can express, and the rest. Call the `add`
/// functions in their order. Its arguments must outlive it.
class MapRegulations {
 public:
  /// `closures` is by link, and `real` has the map's regulations with their links spelled out.
  MapRegulations(const Benchmark& benchmark, const Signage& signage,
                 std::span<const osm::Closure> closures, std::span<const Regulation> real);

  /// All that the map forbids, within streets without access too.
  const MoveMask& map() const { return map_; }

  /// One-way streets, roundabouts and the ways into closed streets.
  void add_closures();
  /// What a surveyed sign says, unless that is forbidden already.
  void add_surveyed(const Regulation& reading);
  void add_turns();

  std::vector<Regulation> expressed;
  std::vector<Regulation> unexpressed;

 private:
  bool try_to_add(const Regulation& regulation);
  bool is_closed(LinkId link) const { return link && closures_[link.index()]; }
  bool can_be_reached(const Street& street) const;
  bool add_one_way(StreetId id);
  /// For the closed steps from `first` up to `end`.
  void add_way_in(const Street& street, std::size_t first, std::size_t end);
  void add_roundabout(IntersectionId id);
  void add_turns_from(Approach approach);
  /// Each move from the arm's open streets that the level allows, and the map does not.
  std::vector<Move> still_to_ban(Approach approach) const;

  const Benchmark* benchmark_;
  const Graph* graph_;
  const Signage* signage_;
  std::span<const osm::Closure> closures_;
  std::span<const Regulation> real_;
  MoveMask map_;
  MoveMask level_;
};

}  // namespace rulenav::siting
