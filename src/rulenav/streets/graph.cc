#include "rulenav/streets/graph.h"

#include <mutex>
#include <numeric>

#include "rulenav/core/text.h"
#include "rulenav/streets/intersections.h"

namespace rulenav {
namespace {

constexpr std::size_t kMaxNameBytes = 200;

/// An id must survive being written to nodes.txt and forbidden.tsv.
bool is_storable(std::string_view name) {
  return !name.empty() && name.size() <= kMaxNameBytes && name != "*" && !name.starts_with('#') &&
         std::ranges::none_of(name, [](unsigned char c) {
           return c < ' ' || std::string_view(",;|\"").contains(static_cast<char>(c));
         });
}

}  // namespace

NodeId NodeList::add(Node node, const Source& source) {
  node.name = std::string(canonical_id(node.name));
  if (!is_storable(node.name)) {
    source.fail(excerpt(node.name) + " cannot be a node id",
                "Use 1 to 200 characters, without , ; | \" or a leading #, and not * alone");
  }
  if (std::abs(node.location.lat) > 90 || std::abs(node.location.lng) > 180) {
    source.fail(formatted("{}, {} is not on Earth", node.location.lat, node.location.lng),
                "Give the columns id, yaw, latitude and longitude, in degrees");
  }
  if (size() == kMaxNodes) {
    source.fail(formatted("the graph is over the limit of {} nodes", kMaxNodes), "Cut it down");
  }
  const NodeId id(size());
  if (!id_by_name_.emplace(node.name, id).second)
    source.fail("duplicate node id " + excerpt(node.name), "Give each node its own id");
  nodes_.push_back(std::move(node));
  return id;
}

NodeId NodeList::find(std::string_view name) const {
  const auto entry = id_by_name_.find(std::string(canonical_id(name)));
  return entry == id_by_name_.end() ? NodeId() : entry->second;
}

NodeId NodeList::require(std::string_view name, const Source& source) const {
  if (const NodeId id = find(name)) return id;
  source.fail("unknown node " + excerpt(name),
              "Check that the files belong to the same graph, and that none was cut short");
}

struct Graph::Derived {
  std::once_flag once;
  std::unique_ptr<Intersections> intersections;
};

Graph::Graph(NodeList nodes, std::vector<Link> links)
    : nodes_(std::move(nodes)),
      plane_(nodes_.size() == 0 ? LatLng() : nodes_[NodeId(0)].location),
      links_(std::move(links)),
      first_out_(nodes_.size() + 1),
      first_neighbour_(nodes_.size() + 1),
      derived_(std::make_shared<Derived>()) {
  std::ranges::stable_sort(links_, {}, &Link::from);
  std::vector<std::pair<NodeId, NodeId>> pairs;
  for (const Link& each : links_) {
    ++first_out_[each.from.index() + 1];
    pairs.emplace_back(each.from, each.to);
    pairs.emplace_back(each.to, each.from);
  }
  std::ranges::sort(pairs);
  pairs.erase(std::ranges::unique(pairs).begin(), pairs.end());
  for (const auto& [node, neighbour] : pairs) {
    ++first_neighbour_[node.index() + 1];
    neighbours_.push_back(neighbour);
  }
  std::partial_sum(first_out_.begin(), first_out_.end(), first_out_.begin());
  std::partial_sum(first_neighbour_.begin(), first_neighbour_.end(), first_neighbour_.begin());
}

void Graph::set_roadways(std::vector<Roadway> roadways) {
  roadways_ = std::move(roadways);
  derived_ = std::make_shared<Derived>();
}

const Intersections& Graph::intersections() const {
  std::call_once(derived_->once,
                 [&] { derived_->intersections = std::make_unique<Intersections>(*this); });
  return *derived_->intersections;
}

LinkId Graph::find_link(NodeId from, NodeId to) const {
  const auto out = exits(from);
  const auto found = std::ranges::find(out, to, &Link::to);
  return found == out.end() ? LinkId() : exit_link(from, found - out.begin());
}

LinkId Graph::require_link(NodeId from, NodeId to, const Source& source) const {
  if (const LinkId id = find_link(from, to)) return id;
  source.fail(formatted("it jumps from {} to {}, and no link leads that way", excerpt(name(from)),
                        excerpt(name(to))),
              "List every node on the way, and check that this is the right graph");
}

std::vector<LinkId> Graph::links_into(NodeId id) const {
  std::vector<LinkId> incoming;
  for (const NodeId neighbour : neighbours(id)) {
    if (const LinkId in = find_link(neighbour, id)) incoming.push_back(in);
  }
  return incoming;
}

void GraphBuilder::add_link(Link link, const Source& source) {
  constexpr double kNudge = 0.001;
  if (link.from == link.to) return;
  std::vector<Link>& exits = exits_[link.from.index()];
  if (const auto twin = std::ranges::find(exits, link.to, &Link::to); twin != exits.end()) {
    if (angle_between(twin->heading, link.heading) <= kNudge * kMaxExits) return;
    source.fail("duplicate link, with another heading than before", "Keep one of the two rows");
  }
  if (exits.size() == kMaxExits) {
    source.fail(formatted("{} is over the limit of {} links from one node",
                          excerpt(nodes_[link.from].name), kMaxExits),
                "Split the node");
  }
  while (std::ranges::contains(exits, link.heading, &Link::heading)) {
    link.heading = link.heading.turned(kNudge);
  }
  exits.push_back(link);
}

void GraphBuilder::connect(NodeId from, NodeId to, const Source& source) {
  add_link({from, to, bearing(nodes_[from].location, nodes_[to].location)}, source);
}

Graph GraphBuilder::build() && {
  std::vector<Link> links;
  for (const std::vector<Link>& exits : exits_)
    links.insert(links.end(), exits.begin(), exits.end());
  return {std::move(nodes_), std::move(links)};
}

}  // namespace rulenav
