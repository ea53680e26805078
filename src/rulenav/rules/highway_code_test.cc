#include "rulenav/rules/highway_code.h"

#include "rulenav/rules/open_moves.h"
#include "rulenav/rules/route.h"
#include "rulenav/rules/traps.h"
#include "rulenav/sim/walk.h"
#include "rulenav/testing/fixtures.h"

namespace rulenav::testing {
namespace {

struct Streets {
  /// The ends of the links that a sign forbids, so many metres east and north of a node.
  std::string forbids(std::string_view category, char near, Vec2 offset, double facing) const {
    std::string letters;
    for (const LinkId each : read(category, near, offset, facing).value_or(Regulation()).links)
      letters += graph.name(graph.link(each).to);
    return letters;
  }
  std::optional<Regulation> read(std::string_view category, char near, Vec2 offset,
                                 double facing) const {
    return regulation_by(StreetPlan(graph), *catalogue.find(category),
                         graph.position(node(graph, near)) + offset, Heading(facing),
                         TrafficSide::kRight);
  }

  Graph graph;
  Catalogue catalogue = Catalogue::built_in();
};

constexpr std::string_view kLongBlock = R"(
  m                   u
  |                   |
a-b-c-d-e-f-g-h-i-j-k-l-v
  |                   |
  n                   w)";

constexpr std::string_view kDividedStreet = R"(
      m
      |
a-b-c-d-e-f-g
      |
A-B-C-D-E-F-G
      |
      n
      |
      o)";

TEST_CASE("a closure binds from where its sign stands, or from the mouth that it stands at") {
  const Streets streets{sketch(kLongBlock)};
  CHECK(streets.forbids("no-entry", 'e', {3, -4.5}, 270) == "f");
  CHECK(streets.forbids("no-entry", 'e', {-3, -4.5}, 270) == "e");
  CHECK(streets.forbids("no-entry", 'e', {3, -4.5}, 90) == "e");
  CHECK(streets.forbids("no-entry", 'b', {12, -4.5}, 270) == "c");
  CHECK(streets.forbids("no-entry", 'b', {15, -4.5}, 270) == "d");
  CHECK(streets.forbids("no-entry", 'e', {3, -4.5}, 0).empty());
  CHECK(streets.forbids("no-entry", 'e', {3, -15}, 270).empty());
}

TEST_CASE(
    "a turn sign is for the nearest intersection, and a U-turn sign far from one for its place") {
  const Streets streets{sketch(kLongBlock)};
  CHECK(streets.forbids("no-left", 'l', {-30, -4.5}, 270) == "u");
  CHECK(streets.forbids("no-left", 'b', {10, -4.5}, 270) == "m");
  CHECK(streets.forbids("no-left", 'b', {0, 0}, 180) == "a");
  CHECK(streets.forbids("straight-only", 'b', {-6, -4.5}, 270) == "man");
  CHECK(streets.forbids("no-left", 'f', {0, -4.5}, 270).empty());
  CHECK(streets.forbids("no-u-turn", 'f', {3, -4.5}, 270) == "e");
}

TEST_CASE("an arrow makes its street one-way between two intersections") {
  const Streets streets{sketch(kLongBlock)};
  CHECK(streets.forbids("one-way-left", 'b', {6, -4.5}, 0) == "kjihgfedcb");
  CHECK(streets.forbids("one-way-right", 'b', {6, -4.5}, 0) == "cdefghijkl");
}

TEST_CASE("a turn is banned from arm to arm, whichever way one crosses") {
  const Streets streets{sketch(kDividedStreet)};
  const Graph& graph = streets.graph;
  CHECK(streets.forbids("no-left", 'n', {4.5, 0}, 180) == "cC");
  const std::array ban{streets.read("no-left", 'n', {4.5, 0}, 180).value()};
  const Rules rules(graph, ban, streets.catalogue, Traveller::kCar);
  const auto drive = [&](std::string_view route) {
    Walk walk(graph, rules, {}, node(graph, route[0]), {});
    for (std::size_t i = 0; i + 1 < route.size(); ++i) walk.take(link(graph, route.substr(i, 2)));
    return std::pair(walk.trace().violations.size(), walk.trace().exposures);
  };
  for (const char* illegal : {"nDC", "nDdc", "nDdDC"}) CHECK(drive(illegal) == std::pair(1UZ, 1));
  for (const char* legal : {"nDdm", "nDdmdc", "nDEDC"}) CHECK(drive(legal) == std::pair(0UZ, 1));
  CHECK(drive("Ddc") == std::pair(0UZ, 0));
  CHECK(open_moves(graph, rules.mask(), ban[0]).empty());
  CHECK(open_moves(graph, MoveMask(graph), ban[0]).size() == 2);
}

TEST_CASE("a roundabout sign forbids going round against the side of the road") {
  Streets streets{sketch(R"(
    m
    |
  a-b-c
  |   |
w-h   d-x
  |   |
  g-f-e
    |
    n)",
                         20)};
  Graph& graph = streets.graph;
  std::vector<Roadway> roadways(graph.link_count());
  for (const auto [from, to] : nodes(graph, "ahgfedcba") | std::views::pairwise)
    roadways[graph.find_link(from, to).index()].roundabout = true;
  graph.set_roadways(roadways);
  REQUIRE(graph.intersections().all().size() == 1);
  const Regulation ring = streets.read("roundabout", 'f', {4.5, -8}, 180).value();
  CHECK((ring.links.size() == 8 && std::ranges::contains(ring.links, link(graph, "ab"))));
  CHECK(std::ranges::contains(wrong_way_round(graph, IntersectionId(0), TrafficSide::kLeft).links,
                              link(graph, "ba")));
}

TEST_CASE("a trap is found just where a plain search finds one") {
  const int seed = GENERATE(range(0, 40));
  const Graph graph = random_graph(seed);
  Random random(seed, "traps");
  MoveMask mask(graph);
  for (std::size_t i = 0; i < graph.link_count(); ++i) {
    const Link& each = graph.link(LinkId(i));
    if (random.chance(0.04)) mask.forbid(each.from, {}, ExitSet().set(graph.exit_index(LinkId(i))));
    if (random.chance(0.1)) mask.forbid(each.to, LinkId(i), random.below(4));
  }
  const NodeId start(random.below(graph.node_count()));
  const NodeId goal(random.below(graph.node_count()));
  bool is_trapped = false;
  std::vector<LinkId> reached{{}};
  for (std::size_t i = 0; i < reached.size(); ++i) {
    const NodeId at = i == 0 ? start : graph.link(reached[i]).to;
    if (i > 0 && !shortest_legal_path(graph, mask, {at, reached[i], is_node(goal)}))
      is_trapped = true;
    for (const LinkId next : links_of(graph, at, ~mask.forbidden(at, reached[i]))) {
      if (!std::ranges::contains(reached, next)) reached.push_back(next);
    }
  }
  CHECK(Traps(graph, mask).between(start, goal).empty() == !is_trapped);
}

}  // namespace
}  // namespace rulenav::testing
