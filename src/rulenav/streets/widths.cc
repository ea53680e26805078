#include "rulenav/streets/widths.h"

#include <numeric>

#include "rulenav/core/random.h"
#include "rulenav/streets/intersections.h"
#include "rulenav/streets/street_plan.h"

namespace rulenav {
namespace {

constexpr double kLeastMedian = 3;
/// Degrees between two arms that are one street.
constexpr double kStraightOn = 155;

std::vector<Roadway> roadways_of(const Graph& graph) {
  std::vector<Roadway> roadways(graph.link_count());
  for (std::size_t i = 0; i < roadways.size(); ++i) roadways[i] = graph.roadway(LinkId(i));
  return roadways;
}

/// By street: the one that stands for all those that it goes straight on to.
std::vector<std::size_t> whole_streets(const Intersections& all) {
  std::vector<std::size_t> leader(all.streets().size());
  std::ranges::iota(leader, 0);
  const auto root = [&](std::size_t street) {
    while (leader[street] != street) street = leader[street] = leader[leader[street]];
    return street;
  };
  const auto join = [&](StreetId a, StreetId b) { leader[root(a.index())] = root(b.index()); };
  for (std::size_t i = 0; i < leader.size(); ++i) join(StreetId(i), all.streets()[i].reverse);
  for (const Intersection& intersection : all.all()) {
    const auto opposite = [&](const Arm& arm) {
      return &*std::ranges::max_element(intersection.arms, {}, [&](const Arm& other) {
        return angle_between(arm.direction, other.direction);
      });
    };
    for (const Arm& arm : intersection.arms) {
      const Arm* on = opposite(arm);
      if (opposite(*on) != &arm || angle_between(arm.direction, on->direction) < kStraightOn)
        continue;
      for (const StreetId street : arm.streets) join(street, on->streets[0]);
    }
  }
  for (std::size_t& each : leader) each = root(each);
  return leader;
}

/// From the middle of a link to the nearest other street that runs beside it.
double room_beside(const StreetPlan& plan, const Street& street, std::size_t step) {
  const Graph& graph = plan.graph();
  const double along = (street.metres[step] + street.metres[step + 1]) / 2;
  const Vec2 middle = street.at(along);
  const Vec2 ahead = unit_vector(street.heading_at(along));
  double room = kWidestStreet + kLeastMedian;
  for (const Stretch& other : plan.stretches_near(middle, room)) {
    const double abreast = dot(middle - other.start, other.direction);
    const StreetId id = graph.intersections().step_of(other.link).street;
    if (abreast < 0 || abreast > other.length || std::abs(dot(other.direction, ahead)) < 0.8 ||
        !id || id == street.reverse || &graph.intersections()[id] == &street ||
        graph.roadway(other.link).layer != graph.roadway(street.links[step]).layer)
      continue;
    room = std::min(room, other.distance_to(middle));
  }
  return room;
}

/// A link within an intersection is no wider than the arm that it lies most nearly along.
void fit_inner_links(const Graph& graph, std::vector<Roadway>& roadways) {
  const Intersections& all = graph.intersections();
  for (std::size_t i = 0; i < roadways.size(); ++i) {
    if (all.step_of(LinkId(i)).street || roadways[i].roundabout) continue;
    const LinkId back = graph.reverse(LinkId(i));
    const Link& link = graph.link(back ? std::min(back, LinkId(i)) : LinkId(i));
    const std::vector<Arm>& arms = all[all.at(link.from)].arms;
    if (arms.empty() || (back && roadways[back.index()].roundabout)) continue;
    const Arm& along = *std::ranges::max_element(arms, {}, [&](const Arm& arm) {
      return std::abs(angle_between(arm.direction, link.heading) - 90);
    });
    const Street& street = all[along.streets[0]];
    const LinkId first = street.links[0] ? street.links[0] : all[street.reverse].links.back();
    roadways[i].width = std::min(roadways[i].width, roadways[first.index()].width);
  }
}

}  // namespace

void draw_widths(Graph& graph, std::uint64_t seed) {
  const Intersections& all = graph.intersections();
  const std::vector<std::size_t> whole = whole_streets(all);
  // From the names of its nodes, so that it outlives renumbering.
  std::vector<std::uint64_t> keys(whole.size());
  for (std::size_t i = 0; i < whole.size(); ++i)
    keys[whole[i]] += hash_of(graph.name(all.streets()[i].nodes[1]));
  std::vector<Roadway> roadways(graph.link_count(), {kWidestStreet});
  for (std::size_t i = 0; i < whole.size(); ++i) {
    const double share = Random(seed + keys[whole[i]], "width").uniform();
    for (const LinkId link : all.streets()[i].links) {
      if (link)
        roadways[link.index()].width =
            rounded(std::lerp(kNarrowestStreet, kWidestStreet, share * share), 1);
    }
  }
  fit_inner_links(graph, roadways);
  graph.set_roadways(std::move(roadways));
}

void leave_medians(Graph& graph) {
  std::vector<Roadway> roadways = roadways_of(graph);
  const StreetPlan plan(graph);
  for (const Street& street : graph.intersections().streets()) {
    std::vector<double> rooms;
    for (std::size_t step = street.first; step <= street.last; ++step) {
      if (street.links[step]) rooms.push_back(room_beside(plan, street, step));
    }
    if (rooms.empty()) continue;
    // The median, since streets that fork are always near at first.
    std::ranges::sort(rooms);
    const double widest =
        std::max(kNarrowestStreet, rounded(rooms[rooms.size() / 2] - kLeastMedian, 1));
    for (const Street* side : {&street, &graph.intersections()[street.reverse]}) {
      for (const LinkId link : side->links) {
        if (link) roadways[link.index()].width = std::min(roadways[link.index()].width, widest);
      }
    }
  }
  fit_inner_links(graph, roadways);
  graph.set_roadways(std::move(roadways));
}

void set_one_width(Graph& graph, double width) {
  std::vector<Roadway> roadways = roadways_of(graph);
  for (Roadway& each : roadways) each.width = width;
  graph.set_roadways(std::move(roadways));
}

}  // namespace rulenav
