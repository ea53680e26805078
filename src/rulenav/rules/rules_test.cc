#include "rulenav/rules/rules.h"

#include "rulenav/rules/rules_io.h"
#include "rulenav/testing/fixtures.h"

namespace rulenav::testing {
namespace {

using enum Manoeuvre;

constexpr std::string_view kCrossroads = R"(
  n
  |
w-x-e
  |
  s)";

TEST_CASE("exits are classed from the way in") {
  CHECK(classify_exits(std::vector{180.0, -90.0, 10.0, 90.0}, 0) ==
        std::vector{kUTurn, kLeft, kStraight, kRight});
  CHECK(classify_exits(std::vector{100.0, 180.0}, 1) == std::vector{kStraight, kUTurn});
  CHECK(classify_exits(std::vector{180.0, -60.0, 50.0}, 0) == std::vector{kUTurn, kLeft, kRight});
  CHECK(classify_exits(std::vector{180.0, 5.0, 30.0}, 0) == std::vector{kUTurn, kStraight, kRight});
}

TEST_CASE("postings compile to forbidden moves for those whom they bind") {
  const Graph graph = sketch(kCrossroads);
  const std::vector postings{on_approach(graph, "sx", "no-left"), no_entry(graph, "xn")};
  const Rules car(graph, postings, Catalogue::built_in(), Traveller::kCar);
  CHECK(forbidden_text(car, graph) == "from\tvia\tto\n*\tx\tn\ns\tx\tw\n");
  CHECK(car.mask().forbidden(node(graph, 'x'), link(graph, "sx")).count() == 2);
  CHECK(car.mask().forbidden(node(graph, 'x'), link(graph, "ex")).count() == 1);
  CHECK(car.mask().forbidden(node(graph, 'x')).count() == 1);

  const Rules walker(graph, postings, Catalogue::built_in(), Traveller::kPedestrian);
  CHECK(forbidden_text(walker, graph) == "from\tvia\tto\n");
}

TEST_CASE("a legal path may pass a node twice") {
  const Graph graph = sketch(kCrossroads);
  const auto way_west = [&](const std::vector<Sign>& postings, int max_moves) -> std::string {
    const Rules rules(graph, postings, Catalogue::built_in(), Traveller::kCar);
    const auto path = shortest_legal_path(
        graph, rules.mask(), {node(graph, 's'), {}, is_node(node(graph, 'w')), max_moves});
    if (!path) return "none";
    std::string letters;
    for (const LinkId each : *path) letters += graph.name(graph.link(each).to);
    return letters;
  };
  CHECK(way_west({}, 9) == "xw");
  CHECK(way_west({on_approach(graph, "sx", "right-only")}, 4) == "xexw");
  CHECK(way_west({on_approach(graph, "sx", "right-only")}, 3) == "none");
  CHECK(way_west({no_entry(graph, "xw")}, 9) == "none");
}

TEST_CASE("a posting needs only its node, category and scope") {
  const Graph graph = sketch(kCrossroads);
  const auto postings = read_postings({"p", R"({"node": "x", "category": "No Left", "from": "s"})"},
                                      graph, Catalogue::built_in());
  REQUIRE(postings.size() == 1);
  CHECK(postings[0].approach == link(graph, "sx"));
  CHECK(postings[0].facing == Heading(180));
  const Vec2 offset =
      graph.plane().project(postings[0].position) - graph.position(node(graph, 'x'));
  CHECK((offset - Vec2{4.5, 6}).length() < 0.01);
}

}  // namespace
}  // namespace rulenav::testing
