#include "rulenav/osm/network.h"

#include <set>

#include "rulenav/osm/access.h"
#include "rulenav/osm/detail/roadways.h"

namespace rulenav::osm {
namespace {

/// Neighbouring nodes of a way that all have a location.
struct Course {
  const Way* way;
  std::vector<OsmId> nodes;
};

std::vector<Course> courses_of(const Extract& extract, Traveller traveller) {
  std::vector<Course> courses;
  for (const Way& way : extract.highways() | std::views::values) {
    if (!is_street(way.tags, traveller)) continue;
    courses.push_back({&way});
    for (const OsmId node : way.nodes) {
      std::vector<OsmId>& nodes = courses.back().nodes;
      if (!extract.location(node)) {
        if (!nodes.empty()) courses.push_back({&way});
      } else if (nodes.empty() || nodes.back() != node) {
        nodes.push_back(node);
      }
    }
  }
  std::erase_if(courses, [](const Course& course) { return course.nodes.size() < 2; });
  return courses;
}

class NetworkBuilder {
 public:
  explicit NetworkBuilder(const Extract& extract) : extract_(&extract) {}

  /// From one junction or end of a way to the next.
  void add(const Way& way, std::span<const OsmId> piece) {
    const LocalPlane plane(location(piece.front()));
    std::vector<Vec2> points;
    std::vector<double> reached;
    for (const OsmId node : piece) {
      const Vec2 point = plane.project(location(node));
      reached.push_back(points.empty() ? 0 : reached.back() + (point - points.back()).length());
      points.push_back(point);
    }
    NodeId from = junction(piece.front());
    const NodeId end = junction(piece.back());
    long links = std::max(std::lround(reached.back() / kNodeSpacing), 1L);
    // A graph has no loops, and no two links between the same nodes.
    if (from == end) links = std::max(links, 3L);
    if (links == 1 && !joined_.insert(std::minmax(from, end)).second) links = 2;

    for (std::size_t i = 1; i + 1 < piece.size(); ++i) {
      const double steps = reached[i] / std::max(reached.back(), 1e-9) * static_cast<double>(links);
      const long step = std::min(links - 1, static_cast<long>(steps));
      inner_nodes_.push_back({piece[i], steps_.size() + step, steps - static_cast<double>(step)});
    }

    std::size_t next = 1;
    for (long i = 1; i < links; ++i) {
      const double metres = reached.back() * static_cast<double>(i) / static_cast<double>(links);
      while (next + 1 < reached.size() && reached[next] < metres) ++next;
      const double share =
          (metres - reached[next - 1]) / std::max(reached[next] - reached[next - 1], 1e-9);
      const LatLng at =
          plane.unproject(points[next - 1] + share * (points[next] - points[next - 1]));
      const std::string name = formatted("w{}-{}", way.id, ++numbered_[way.id]);
      const NodeId to =
          nodes_.add({name, {}, {rounded(at.lat, 7), rounded(at.lng, 7)}}, extract_->source());
      steps_.push_back({&way, std::exchange(from, to), to});
    }
    steps_.push_back({&way, from, end});
  }

  Network finish() && {
    GraphBuilder builder(std::move(nodes_));
    for (const auto& [way, from, to] : steps_) {
      builder.connect(from, to, extract_->source());
      builder.connect(to, from, extract_->source());
    }
    Network network{std::move(builder).build()};
    network.origins.resize(network.graph.link_count());
    for (const auto& [way, from, to] : steps_) {
      const LinkId link = network.graph.find_link(from, to);
      network.origins[link.index()] = {way, true};
      network.origins[network.graph.reverse(link).index()] = {way, false};
      network.links_of_way[way->id].push_back(link);
    }
    for (const auto& [node, step, share] : inner_nodes_) {
      const LinkId link = network.graph.find_link(steps_[step].from, steps_[step].to);
      const LinkId back = network.graph.reverse(link);
      network.bends[link].push_back(location(node));
      network.bends[back].insert(network.bends[back].begin(), location(node));
      if (extract_->barriers().contains(node))
        network.links_to_barrier.insert({{node, {link, share}}, {node, {back, 1 - share}}});
    }
    for (const OsmId barrier : extract_->barriers() | std::views::keys) {
      if (!network.node(barrier)) continue;
      for (const LinkId link : network.graph.links_into(network.node(barrier)))
        network.links_to_barrier.insert({barrier, {link, 1}});
    }
    network.graph.set_roadways(roadways_of(network));
    return network;
  }

 private:
  struct Step {
    const Way* way;
    NodeId from;
    NodeId to;
  };

  /// A node of a way that is none of the graph.
  struct InnerNode {
    OsmId id;
    std::size_t step;
    double share;
  };

  LatLng location(OsmId node) const { return extract_->location(node).value_or(LatLng()); }

  NodeId junction(OsmId node) {
    const std::string name = formatted("n{}", node);
    const NodeId known = nodes_.find(name);
    return known ? known : nodes_.add({name, {}, location(node)}, extract_->source());
  }

  const Extract* extract_;
  NodeList nodes_;
  std::vector<Step> steps_;
  std::vector<InnerNode> inner_nodes_;
  std::set<std::pair<NodeId, NodeId>> joined_;
  std::unordered_map<OsmId, int> numbered_;
};

}  // namespace

NodeId Network::node(OsmId id) const { return graph.nodes().find(formatted("n{}", id)); }

std::string Network::street_of(LinkId link) const {
  const Tags& tags = origins[link.index()].way->tags;
  return std::string(tags[tags["name"].empty() ? "ref" : "name"]);
}

Network network_of(const Extract& extract, Traveller traveller) {
  const std::vector<Course> courses = courses_of(extract, traveller);
  if (courses.empty()) {
    extract.source().fail(formatted("it has no street for a {}", name_of(traveller)),
                          kOverpassRemedy);
  }
  std::unordered_map<OsmId, int> uses;
  for (const Course& course : courses) {
    for (const OsmId node : course.nodes) ++uses[node];
  }
  NetworkBuilder builder(extract);
  for (const auto& [way, nodes] : courses) {
    for (std::size_t first = 0, last = 1; last < nodes.size(); ++last) {
      if (uses[nodes[last]] == 1 && last + 1 < nodes.size()) continue;
      builder.add(*way, std::span(nodes).subspan(first, last - first + 1));
      first = last;
    }
  }
  return std::move(builder).finish();
}

}  // namespace rulenav::osm
