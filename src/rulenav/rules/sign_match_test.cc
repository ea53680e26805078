#include "rulenav/rules/sign_match.h"

#include "rulenav/testing/fixtures.h"

namespace rulenav::testing {
namespace {

TEST_CASE("a sign is given to the junction and the move that it stands for") {
  const Graph graph = sketch(R"(
    m
    |
    n
    |
v-w-x-e-f
    |
    s
    |
    t
    |
    u)");
  const Catalogue catalogue = Catalogue::built_in();
  const std::array known{no_entry(graph, "xw")};
  const Rules rules(graph, known, catalogue, Traveller::kCar);
  const auto scope = [&](std::string_view category, Vec2 offset, double facing) {
    return match_sign(StreetPlan(graph), rules.mask(), *catalogue.find(category),
                      graph.position(node(graph, 'x')) + offset, Heading(facing));
  };
  CHECK(scope("no-right", {4, -18}, 180).value().regulation.approach() == link(graph, "sx"));
  CHECK(scope("no-right", {4, 8}, 180).value().regulation.approach() == link(graph, "sx"));
  CHECK(scope("no-entry", {7, -4}, 270).value().regulation.links[0] == link(graph, "xe"));
  CHECK(scope("no-entry", {4, 12}, 180).value().regulation.links[0] == link(graph, "xn"));
  CHECK(scope("no-entry", {4, -25}, 180).value().regulation.links[0] == link(graph, "ut"));
  CHECK(scope("one-way-left", {7, 5}, 180).value().regulation.links.size() == 2);
  CHECK(scope("one-way-left", {7, 5}, 180).value().regulation.links[0] == link(graph, "xe"));
  CHECK_FALSE(scope("no-entry", {60, 60}, 180));

  CHECK(scope("no-entry", {-7, 4}, 90).value().is_known);
  CHECK(scope("no-left", {4, -8}, 180).value().is_known);
  CHECK_FALSE(scope("no-right", {4, -8}, 180).value().is_known);
}

TEST_CASE("a known rule does not claim a sign from across another carriageway") {
  const Graph graph = sketch(R"(
a-b-c-d-e
|       |
f-g-h-i-j)");
  const Catalogue catalogue = Catalogue::built_in();
  const std::array known{no_entry(graph, "bc"), no_entry(graph, "cd")};
  const Rules rules(graph, known, catalogue, Traveller::kCar);
  const auto is_known = [&](double north) {
    return match_sign(StreetPlan(graph), rules.mask(), *catalogue.find("no-entry"),
                      graph.position(node(graph, 'h')) + Vec2{4, north}, Heading(270))
        .value()
        .is_known;
  };
  CHECK_FALSE(is_known(-1));
  CHECK(is_known(4));
}

}  // namespace
}  // namespace rulenav::testing
