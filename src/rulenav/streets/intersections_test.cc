#include "rulenav/streets/intersections.h"

#include <set>

#include "rulenav/streets/graph_io.h"
#include "rulenav/streets/street_plan.h"
#include "rulenav/streets/town.h"
#include "rulenav/streets/widths.h"
#include "rulenav/testing/fixtures.h"

namespace rulenav::testing {
namespace {

TEST_CASE("a divided street's junctions are one intersection, and the street is one arm") {
  const Graph graph = sketch(R"(
      m       u
      |       |
a-b-c-d-e-f-g-h-v
      |
A-B-C-D-E-F-G
      |
      n)");
  const Intersections& all = graph.intersections();
  REQUIRE(all.all().size() == 2);
  const Intersection& crossing = all[all.at(node(graph, 'd'))];
  CHECK(spell(graph, crossing.nodes) == "dD");
  REQUIRE(crossing.arms.size() == 4);
  CHECK(all.leaving_by(link(graph, "dc"))->arm == all.leaving_by(link(graph, "DC"))->arm);
  CHECK(all.is_inner(link(graph, "dD")));
  CHECK(std::abs(all.leaving_by(link(graph, "dm"))->mouth - kKerbLine) < 0.1);
  CHECK_FALSE(all.at(node(graph, 'f')));
}

TEST_CASE("on any graph, each link is within one intersection or is one step of one street") {
  const int seed = GENERATE(range(0, 60));
  Graph graph = seed % 6 == 0 ? tangled_town(seed) : random_graph(seed);
  draw_widths(graph, seed);
  leave_medians(graph);
  const Intersections& all = graph.intersections();
  for (std::size_t index = 0; index < graph.link_count(); ++index) {
    const LinkId id(index);
    const auto& [from, to, heading] = graph.link(id);
    const auto [street, step] = all.step_of(id);
    if (street) REQUIRE(all[street].links[step] == id);
    REQUIRE(all.is_inner(id) == (all.at(from) && all.at(from) == all.at(to)));
    REQUIRE(
        (graph.roadway(id).width >= kNarrowestStreet && graph.roadway(id).width <= kWidestStreet));
    if (graph.reverse(id)) REQUIRE(graph.roadway(id) == graph.roadway(graph.reverse(id)));
  }
}

TEST_CASE("a town's streets have many widths, which are stored whole") {
  Graph graph = generate_town({});
  draw_widths(graph, 0);
  std::set<double> widths;
  for (const Street& street : graph.intersections().streets()) widths.insert(2 * street.kerbs[0]);
  CHECK((*widths.begin() < 6 && *widths.rbegin() > 17));
  const std::string text = roadways_text(graph);
  graph.set_roadways(read_roadways({"roadways.txt", text}, graph));
  CHECK(roadways_text(graph) == text);
  CHECK(error_of([&] { read_roadways({"r", "t0,t0,9"}, graph); }).contains("no link"));
}

TEST_CASE("a street on another layer is seen only where it is the way on") {
  NodeList list;
  for (const Vec2 direction : {Vec2{1, 0}, Vec2{0, 1}}) {
    for (int i = -4; i <= 4; ++i) {
      const Vec2 position = (10 * i + 5) * direction;
      list.add({std::to_string(list.size()), {}, LocalPlane().unproject(position)});
    }
  }
  GraphBuilder builder(std::move(list));
  for (std::size_t i = 0; i < 17; ++i) {
    if (i == 8) continue;
    builder.connect(NodeId(i), NodeId(i + 1));
    builder.connect(NodeId(i + 1), NodeId(i));
  }
  Graph graph = std::move(builder).build();
  graph.set_roadways(read_roadways({"r", "2,3,8,1\n3,4,8,1\n4,5,8,1"}, graph));
  const StreetPlan plan(graph);
  const NodeId ramp(0);
  const NodeId bridge(3);
  const NodeId below(12);
  CHECK(plan.seen_from(ramp).shows(bridge));
  CHECK(plan.seen_from(bridge).shows(ramp));
  CHECK_FALSE(plan.seen_from(ramp).shows(below));
  CHECK_FALSE(plan.seen_from(bridge).shows(below));
  CHECK_FALSE(plan.seen_from(below).shows(bridge));
}

}  // namespace
}  // namespace rulenav::testing
