#include "rulenav/osm/match.h"

#include <set>

#include "rulenav/rules/move_mask.h"
#include "rulenav/rules/turns.h"
#include "rulenav/streets/street_plan.h"

namespace rulenav::osm {
namespace {

// Lengths are metres. A panorama's position is good to a few, and it was taken in one lane.
constexpr double kFarthestStreet = 12;
constexpr double kWidestAngle = 30;
/// A street that is only this much further off might as well be the one.
constexpr double kDoubt = 2;
constexpr double kShortestBearing = 3;
constexpr double kJunctionRadius = 20;
/// Links back along a street to where it is clear of its junction.
constexpr int kClearOfJunction = 3;

class Matcher {
 public:
  Matcher(const Network& network, const RealRules& rules, const Graph& graph)
      : map_(&network.graph), rules_(&rules), graph_(&graph), plan_(network.graph), free_(graph) {}

  /// Returns the map's link, or why there is none. The reason is empty off the map.
  std::expected<LinkId, std::string> street_of(LinkId link) const {
    const auto& [from, to, stored] = graph_->link(link);
    const Vec2 span = on_map(to) - on_map(from);
    const Vec2 middle = on_map(from) + 0.5 * span;
    const Heading heading = span.length() < kShortestBearing ? stored : heading_of(span);
    const std::vector<NodeId> near = plan_.nodes_near(middle, kFarthestStreet + kNodeSpacing);
    std::vector<std::pair<double, LinkId>> found;
    for (const NodeId node : near) {
      for (const LinkId street : map_->links_into(node)) {
        const Link& own = map_->link(street);
        const Vec2 start = map_->position(own.from);
        const Stretch stretch{start, unit_vector(own.heading),
                              (map_->position(node) - start).length()};
        const double distance = stretch.distance_to(middle);
        if (distance <= kFarthestStreet && angle_between(own.heading, heading) <= kWidestAngle)
          found.emplace_back(distance, street);
      }
    }
    if (found.empty())
      return std::unexpected(near.empty() ? "" : "no street of the map runs its way");
    const auto [least, best] = std::ranges::min(found);
    const auto contradicts = [&](const std::pair<double, LinkId>& other) {
      return other.first < least + kDoubt && closed(other.second) != closed(best) &&
             !adjoin(other.second, best);
    };
    if (std::ranges::any_of(found, contradicts))
      return std::unexpected("it lies between streets whose rules differ");
    return best;
  }

  void record(LinkId link, LinkId street) { links_along_.emplace(street, link); }

  /// The same manoeuvre on the graph, or nothing.
  Sequence carried(const Sequence& sequence) const {
    const LinkId in = link_clear_of(sequence.front(), true);
    const LinkId out = link_clear_of(sequence.back(), false);
    if (!in || !out) return {};
    const Vec2 first = map_->position(map_->link(sequence.front()).to);
    const Vec2 last = map_->position(map_->link(sequence.back()).from);
    if (sequence.size() == 2 && sequence[1] == map_->reverse(sequence[0]))
      return turn_back(in, first);

    const int longest = static_cast<int>(sequence.size()) + 4 * kClearOfJunction;
    Sequence path{in};
    const auto between = shortest_legal_path(
        *graph_, free_, {graph_->link(in).to, in, is_node(graph_->link(out).from), longest});
    if (!between) return {};
    path.append_range(*between);
    path.push_back(out);
    // From the link into the first junction to the link out of the last.
    const auto enters = std::ranges::find_if(
        path, [&](LinkId link) { return is_junction_at(graph_->link(link).to, first); });
    const auto leaves = std::ranges::find_last_if(
        path, [&](LinkId link) { return is_junction_at(graph_->link(link).from, last); });
    if (leaves.empty() || enters >= leaves.begin()) return {};
    return {enters, leaves.begin() + 1};
  }

 private:
  Vec2 on_map(NodeId node) const { return map_->plane().project(graph_->nodes()[node].location); }
  bool closed(LinkId street) const { return static_cast<bool>(rules_->closures[street.index()]); }
  bool adjoin(LinkId a, LinkId b) const {
    return map_->link(a).to == map_->link(b).from || map_->link(b).to == map_->link(a).from;
  }
  bool is_junction_at(NodeId node, Vec2 place) const {
    return graph_->is_junction(node) && (on_map(node) - place).length() <= kJunctionRadius;
  }

  /// A link of the graph on the same street as `street`, a little before or after it.
  LinkId link_clear_of(LinkId street, bool before) const {
    LinkId found;
    for (int i = 0; i < kClearOfJunction; ++i) {
      if (const auto entry = links_along_.find(street); entry != links_along_.end())
        found = entry->second;
      const auto& [from, to, heading] = map_->link(street);
      const auto beyond = map_->neighbours(before ? from : to);
      if (beyond.size() != 2) break;
      const NodeId next = beyond[beyond[0] == (before ? to : from) ? 1 : 0];
      street = before ? map_->find_link(next, from) : map_->find_link(to, next);
    }
    return found;
  }

  Sequence turn_back(LinkId in, Vec2 place) const {
    const auto there = [&](NodeId node) { return is_junction_at(node, place); };
    const auto path =
        shortest_legal_path(*graph_, free_, {graph_->link(in).to, in, there, 2 * kClearOfJunction});
    if (!path) return {};
    const LinkId arrival = path->empty() ? in : path->back();
    const LinkId back = graph_->reverse(arrival);
    return back ? Sequence{arrival, back} : Sequence();
  }

  const Graph* map_;
  const RealRules* rules_;
  const Graph* graph_;
  StreetPlan plan_;
  MoveMask free_;
  std::unordered_map<LinkId, LinkId> links_along_;
};

void carry_restrictions(const Matcher& matcher, RealRules& rules) {
  for (auto& [id, sequences, reason] : rules.restrictions) {
    if (sequences.empty()) continue;
    for (Sequence& sequence : sequences) sequence = matcher.carried(sequence);
    const std::size_t lost = std::erase_if(sequences, [](const Sequence& links) {
      return links.empty() || links.size() > kMaxTrailLinks;
    });
    if (sequences.empty()) {
      reason = "the graph does not have this turn";
    } else if (lost > 0) {
      rules.unused.push_back({formatted("r{}", id), "the graph lacks some of its turns"});
    }
  }
}

}  // namespace

Match match_rules(const Extract& extract, Traveller traveller, const Graph& graph) {
  const Network network = network_of(extract, traveller);
  const RealRules original = real_rules(extract, network, traveller);
  Matcher matcher(network, original, graph);
  Match match{original, std::vector<bool>(graph.link_count())};
  match.rules.closures.assign(graph.link_count(), {});
  std::set<OsmId> ways_met;
  for (std::size_t index = 0; index < graph.link_count(); ++index) {
    const auto street = matcher.street_of(LinkId(index));
    if (!street) {
      if (!street.error().empty()) match.unmatched.emplace_back(LinkId(index), street.error());
      continue;
    }
    matcher.record(LinkId(index), *street);
    match.matched[index] = true;
    match.rules.closures[index] = original.closures[street->index()];
    ways_met.insert(network.origins[street->index()].way->id);
  }
  if (ways_met.empty())
    extract.source().fail("none of its streets lies on the graph", "Take a map of the same place");

  for (const auto& [id, links] : network.links_of_way) {
    const bool has_rule = original.closures[links[0].index()] ||
                          original.closures[network.graph.reverse(links[0]).index()];
    if (has_rule && !ways_met.contains(id))
      match.rules.unused.push_back({formatted("w{}", id), "no link of the graph runs along it"});
  }
  carry_restrictions(matcher, match.rules);
  return match;
}

}  // namespace rulenav::osm
