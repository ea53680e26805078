// A graph as a driver sees it. The graph is for moving; rules and signs belong to these.

#pragma once

#include "rulenav/streets/graph.h"

namespace rulenav {

using StreetId = Id<struct StreetTag>;
using IntersectionId = Id<struct IntersectionTag>;

/// One direction of a street, from one junction or dead end to the next. Step i leads from node i
/// to node i + 1, and distances are metres from node 0.
struct Street {
  std::vector<NodeId> nodes;
  std::vector<Vec2> points;
  std::vector<double> metres;
  std::vector<LinkId> links;  ///< By step. None where the graph has a link only the other way.
  std::vector<double> kerbs;  ///< By step: half the width.
  StreetId reverse;

  IntersectionId from;  ///< None at a dead end.
  IntersectionId to;
  std::size_t arm = 0;  ///< Of `from`.
  /// Steps `first` to `last` lie outside both intersections. There is at least one.
  std::size_t first = 0;
  std::size_t last = 0;
  double mouth = 0;      ///< Where it is clear of the other streets of `from`.
  double end_mouth = 0;  ///< Where it meets those of `to`.

  double length() const { return metres.back(); }
  LinkId way_out() const { return links[first]; }
  LinkId way_in() const { return links[last]; }
  /// Beyond either end it goes straight on.
  Vec2 at(double distance) const;
  /// Over some metres each way, since the links of a graph of photographs may point anywhere.
  Heading heading_at(double distance) const;
  std::size_t step_at(double distance) const;
  /// The first step that has room for a sign beyond the mouth.
  std::size_t mouth_step() const;
};

/// One side of an intersection. A divided street is one arm.
struct Arm {
  Heading direction;  ///< Outwards.
  std::vector<StreetId> streets;
};

/// All the nodes that a driver takes for one junction.
struct Intersection {
  std::vector<NodeId> nodes;  ///< In order of their ids.
  std::vector<Arm> arms;
  std::vector<LinkId> ring;  ///< The links along which a roundabout's traffic goes.
  Vec2 centre;

  bool is_roundabout() const { return !ring.empty(); }
};

/// Get it from Graph::intersections. Which nodes belong together does not depend on widths.
class Intersections {
 public:
  struct Step {
    StreetId street;  ///< None between two junctions of one intersection.
    std::uint32_t index = 0;
  };

  explicit Intersections(const Graph& graph);

  std::span<const Intersection> all() const { return intersections_; }
  std::span<const Street> streets() const { return streets_; }
  const Intersection& operator[](IntersectionId id) const { return intersections_[id.index()]; }
  const Street& operator[](StreetId id) const { return streets_[id.index()]; }

  /// None in mid-block.
  IntersectionId at(NodeId node) const { return of_node_[node.index()]; }
  Step step_of(LinkId link) const { return of_link_[link.index()]; }
  /// Whether the link lies within an intersection.
  bool is_inner(LinkId link) const;
  /// The street whose `way_in` or `way_out` it is, if that is at an intersection.
  const Street* entering_by(LinkId link) const;
  const Street* leaving_by(LinkId link) const;

 private:
  void add_street(Street street, const Graph& graph);
  void find_mouths(const Graph& graph, IntersectionId id, std::span<const StreetId> leaving);
  void find_arms(Intersection& intersection, std::span<const StreetId> leaving);

  std::vector<Intersection> intersections_;
  std::vector<Street> streets_;
  std::vector<IntersectionId> of_node_;
  std::vector<Step> of_link_;
};

}  // namespace rulenav
