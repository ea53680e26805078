#pragma once

#include <cstdint>
#include <memory>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "rulenav/core/error.h"
#include "rulenav/core/exits.h"
#include "rulenav/core/geometry.h"
#include "rulenav/core/id.h"
#include "rulenav/streets/geo.h"

namespace rulenav {

using NodeId = Id<struct NodeTag>;
using LinkId = Id<struct LinkTag>;

inline constexpr std::size_t kMaxNodes = 5'000'000;

struct Node {
  std::string name;
  Heading yaw;  ///< Where the centre of the node's panorama faces.
  LatLng location;
};

/// A link runs one way. Its heading need not agree with the locations of its ends.
struct Link {
  NodeId from;
  NodeId to;
  Heading heading;
};

inline constexpr double kUsualWidth = 7.6;
inline constexpr double kNarrowestStreet = 5;
inline constexpr double kWidestStreet = 20;

/// What a link is like on the ground. Width and layer are the same both ways.
struct Roadway {
  double width = kUsualWidth;  ///< From kerb to kerb, in metres.
  int layer = 0;               ///< As in OpenStreetMap: above 0 for a bridge, below for a tunnel.
  bool roundabout = false;     ///< A roundabout's traffic goes along this link.

  double kerb() const { return width / 2; }
  bool operator==(const Roadway&) const = default;
};

class Intersections;

/// The nodes of a graph, found by name.
class NodeList {
 public:
  NodeId add(Node node, const Source& source = {});

  std::size_t size() const { return nodes_.size(); }
  const Node& operator[](NodeId id) const { return nodes_[id.index()]; }
  NodeId find(std::string_view name) const;
  /// Like find, but an unknown name is the fault of `source`.
  NodeId require(std::string_view name, const Source& source) const;

 private:
  std::vector<Node> nodes_;
  std::unordered_map<std::string, NodeId> id_by_name_;
};

/// A street graph. The links of a node are its exits; they keep the order in which they
/// were given, which breaks ties.
class Graph {
 public:
  /// `links` holds no loop, no repeat and at most kMaxExits links from one node; GraphBuilder sees
  /// to that for users' input.
  Graph(NodeList nodes, std::vector<Link> links);

  const NodeList& nodes() const { return nodes_; }
  std::size_t node_count() const { return nodes_.size(); }
  std::size_t link_count() const { return links_.size(); }
  auto node_ids() const {
    return std::views::iota(0UZ, node_count()) |
           std::views::transform([](std::size_t i) { return NodeId(i); });
  }

  const std::string& name(NodeId id) const { return nodes_[id].name; }
  const LocalPlane& plane() const { return plane_; }
  Vec2 position(NodeId id) const { return plane_.project(nodes_[id].location); }

  const Link& link(LinkId id) const { return links_[id.index()]; }
  std::span<const Link> exits(NodeId id) const {
    return {links_.data() + first_out_[id.index()], links_.data() + first_out_[id.index() + 1]};
  }
  bool is_junction(NodeId id) const { return exits(id).size() > 2; }
  LinkId exit_link(NodeId id, ExitIndex exit) const {
    return LinkId(first_out_[id.index()] + exit);
  }
  ExitIndex exit_index(LinkId id) const { return id.index() - first_out_[link(id).from.index()]; }

  LinkId find_link(NodeId from, NodeId to) const;
  /// Like find_link, but a missing link is the fault of `source`.
  LinkId require_link(NodeId from, NodeId to, const Source& source) const;
  /// None for a link that runs one way only.
  LinkId reverse(LinkId id) const { return find_link(link(id).to, link(id).from); }
  std::vector<LinkId> links_into(NodeId id) const;

  /// On the undirected graph, which all distances use.
  std::span<const NodeId> neighbours(NodeId id) const {
    return {neighbours_.data() + first_neighbour_[id.index()],
            neighbours_.data() + first_neighbour_[id.index() + 1]};
  }

  Roadway roadway(LinkId id) const { return roadways_.empty() ? Roadway() : roadways_[id.index()]; }
  bool has_roadways() const { return !roadways_.empty(); }
  /// By link, or empty for the usual one everywhere. Call it before the graph is shared.
  void set_roadways(std::vector<Roadway> roadways);
  /// Found when first asked for, by any thread.
  const Intersections& intersections() const;

 private:
  struct Derived;

  NodeList nodes_;
  LocalPlane plane_;
  std::vector<Link> links_;
  std::vector<std::uint32_t> first_out_;
  std::vector<NodeId> neighbours_;
  std::vector<std::uint32_t> first_neighbour_;
  std::vector<Roadway> roadways_;
  std::shared_ptr<Derived> derived_;
};

/// Checks links one by one, so that an error can name its line.
class GraphBuilder {
 public:
  explicit GraphBuilder(NodeList nodes) : nodes_(std::move(nodes)), exits_(nodes_.size()) {}

  const NodeList& nodes() const { return nodes_; }
  /// An exact repeat and a link from a node to itself add nothing. A heading that another exit of
  /// the node has is raised by 0.001 degrees, since agents pick exits by heading.
  void add_link(Link link, const Source& source = {});
  /// Adds a link with the heading that the locations of its ends give.
  void connect(NodeId from, NodeId to, const Source& source = {});
  Graph build() &&;

 private:
  NodeList nodes_;
  std::vector<std::vector<Link>> exits_;
};

}  // namespace rulenav
