
#include "rulenav/sim/landmark_directions.h"
#include "rulenav/streets/town.h"
#include "rulenav/testing/fixtures.h"

namespace rulenav::testing {
namespace {

Poi poi_beside(const Graph& graph, NodeId node, Vec2 offset, std::string kind,
               std::string name = "") {
  return {graph.plane().unproject(graph.position(node) + offset), std::move(kind), std::move(name)};
}

constexpr std::string_view kHighStreet =
    "      N\n      |\n      M\n      |\n      L\n      |\n"
    "A-B-C-D-E-F-G-H\n      |\n      S\n      |\n      T\n      |\n      U";

}  // namespace

TEST_CASE("tags become plain kinds, and only some things are landmarks") {
  const std::vector<Poi> pois = read_pois({"pois.txt", R"(
1,1,2,{"highway": "traffic_signals"}
2,1,2,{"amenity": "fast_food", "cuisine": "pizza;burger", "name": "Joe's, \"the\" original"}
3,1,2,{"amenity": "place_of_worship", "name": "St. Mary"}
4,1,2,{"amenity": "place_of_worship", "name": "St. Mary", "religion": "muslim"}
5,1,2,{"shop": "toys"}
6,1,2,{"highway": "crossing"})"});
  CHECK(joined(pois | std::views::transform(&Poi::kind)) ==
        "traffic light, pizza restaurant, church, place of worship, toys store");
  CHECK(pois[1].name == R"(Joe's, "the" original)");
  CHECK(std::ranges::count_if(pois, is_landmark) == 4);
  CHECK(pois_text(read_pois({"", pois_text(pois)})) == pois_text(pois));
}

TEST_CASE("a list of places reads the same as people save it, and a bad row is named") {
  const auto read = [](std::string text) { return pois_text(read_pois({"f", std::move(text)})); };
  const std::string clean = read(R"(7,40.5,-73.5,{"shop": "bakery", "name": "A, B"})");
  for (const char* saved : {"Places\r\nid,lat,lng,tags\r\n\r\n7.0,40.5,-73.5,{\"Shop\": "
                            "\"Bakery\", \"name\": \"A, B\"}\r\n,,,",
                            R"(7;40,5;-73,5;"{""shop"": ""bakery"", ""name"": ""A, B""}")",
                            R"(7,40.5,-73.5,"{""shop"": ""bakery"""," ""name"": ""A"," B""}",,)",
                            "7\t40.5\t-73.5\t{\"shop\": \"bakery\", \"name\": \"A, B\"}"})
    CHECK(read(saved) == clean);
  for (const char* bad : {"8,40.5,{}", "8,40.5,-73.5", "8,40.5,-73.5,{shop}", "8,140.5,-73.5,{}"})
    CHECK(error_of([&] {
            read(formatted("7,1,2,{{\"shop\": \"x\"}}\n{}", bad));
          }).starts_with("f:2"));
  for (const std::string first : {"8,40.5,-73.5", "8,40.5,-73.5,shop=x", "#REF!,40.5,-73.5,{}"})
    CHECK(error_of([&] { read(first + "\n7,1,2,{\"shop\": \"x\"}"); }).starts_with("f:1"));
}

TEST_CASE(
    "a place is seen on its own side, a corner shop from both streets, and none through walls") {
  const Graph graph = sketch(kHighStreet);
  const LandmarkPlan plan(graph, {poi_beside(graph, node(graph, 'D'), {13, 13}, "bank", "Corner"),
                                  poi_beside(graph, node(graph, 'H'), {-2, -14}, "cafe", "South"),
                                  poi_beside(graph, node(graph, 'D'), {9, -2}, "traffic light"),
                                  poi_beside(graph, node(graph, 'D'), {500, 500}, "cafe", "Far")});
  CHECK(plan.placed() == 3);
  CHECK(plan.has_light(node(graph, 'D')));
  const auto heading_to = [&](char from, std::string_view name) {
    const std::vector<SeenLandmark> seen = plan.in_view(node(graph, from));
    const auto found = std::ranges::find(seen, name, &SeenLandmark::name);
    return found == seen.end() ? -1 : found->heading.degrees();
  };
  CHECK(std::abs(heading_to('H', "South") - 195) < 5);
  CHECK(std::abs(heading_to('E', "Corner") - 20) < 10);
  CHECK(std::abs(heading_to('L', "Corner") - 70) < 10);
  CHECK(heading_to('T', "South") == -1);
}

TEST_CASE("however crowded, boards keep off the streets and off each other") {
  const int seed = GENERATE(range(0, 4));
  const Graph graph = generate_town({.blocks = 2, .seed = static_cast<std::uint64_t>(seed)});
  Random random(seed, "places");
  std::vector<Poi> pois;
  pois.reserve(120);
  for (std::size_t i = 0; i < 120; ++i) {
    pois.push_back(poi_beside(graph, NodeId(random.below(graph.node_count())),
                              {random.uniform(-20, 20), random.uniform(-20, 20)},
                              i % 4 == 0 ? "church" : "cafe", std::string(i % 30, 'x')));
  }
  const LandmarkPlan plan(graph, pois);
  CHECK(plan.placed() > 100);
  const std::vector<Frontage> all = plan.frontages_near({}, 1000);
  for (const Frontage& one : all) {
    CHECK(plan.streets().stretches_near(one.centre, kKerbLine + 2).empty());
    CHECK(std::ranges::count_if(all, [&](const Frontage& other) {
            return other.storey == one.storey && dot(other.normal, one.normal) > 0.99 &&
                   (other.centre - one.centre).length() < 3.9;
          }) == 1);
  }
}

TEST_CASE(
    "directions turn the right way, and put a place on its own side, with its name as it is") {
  const Graph graph = sketch(kHighStreet);
  const std::string name = "{turn}|Caf\u00E9";
  const LandmarkPlan plan(graph, {poi_beside(graph, node(graph, 'U'), {-15, 0}, "cafe", name),
                                  poi_beside(graph, node(graph, 'D'), {}, "traffic light")});
  int named = 0;
  int lit = 0;
  for (int seed = 0; seed < 60; ++seed) {
    Random random(seed, "directions");
    const std::string text = describe_route_by_landmarks(plan, nodes(graph, "ABCDSTU"), random);
    CAPTURE(text);
    CHECK(text.contains("right"));
    CHECK_FALSE(text.contains("left"));
    named += text.contains(name) ? 1 : 0;
    lit += text.contains("light") ? 1 : 0;
  }
  CHECK(named > 30);
  CHECK(lit > 30);
}

}  // namespace rulenav::testing
