#include "rulenav/streets/graph_io.h"

#include <algorithm>

#include "rulenav/streets/chains.h"
#include "rulenav/streets/town.h"
#include "rulenav/testing/fixtures.h"

namespace rulenav::testing {
namespace {

TEST_CASE("a written graph reads back the same") {
  const ScratchFolder folder;
  const Graph town = generate_town({3, 1});
  write_graph(town, folder.path());
  const Graph read = read_graph(folder.path());
  CHECK(fingerprint_of(read) == fingerprint_of(town));
  CHECK(fingerprint_of(read) != fingerprint_of(generate_town({3, 2})));
}

TEST_CASE("StreetLearn's links take their headings from the coordinates") {
  const ScratchFolder folder;
  write_atomically(folder.path() / "city_metadata_nodes.tsv",
                   "pano_id\tcoords.lat\tcoords.lng\talt\theading_deg\n"
                   "-a\t40\t-74\t5\t12.5\n_b\t40\t-73.9999\t5\t0\n");
  write_atomically(folder.path() / "city_metadata_links.tsv",
                   GENERATE("-a\t_b\n_b\t-a\n", "pano_id\tneighbor\n-a\t_b\n"));
  const Graph graph = read_graph(folder.path());
  REQUIRE(graph.link_count() == 2);
  CHECK(graph.nodes()[graph.nodes().find("-a")].yaw == Heading(12.5));
  CHECK(graph.exits(graph.nodes().find("-a"))[0].heading == Heading(90));
  CHECK(graph.exits(graph.nodes().find("_b"))[0].heading == Heading(270));
}

TEST_CASE("oddities of real graphs are no errors") {
  const ScratchFolder folder;
  write_atomically(folder.path() / "nodes.txt", "a,0,1,1,seen\nb,0,1,1,seen\nc,0,1,1.1,unseen\n");
  write_atomically(folder.path() / "links.txt",
                   "a,360,b\na,360,b\na,0.0,c\na,5,a\nb,77,c\nc,1,b\n");
  const Graph graph = read_graph(folder.path());
  const auto exits = graph.exits(node(graph, 'a'));
  REQUIRE(exits.size() == 2);
  CHECK(exits[0].heading == Heading(0));
  CHECK(exits[1].heading == Heading(0.001));
  CHECK_FALSE(graph.reverse(link(graph, "ab")));
  CHECK(spell(graph, graph.neighbours(node(graph, 'b'))) == "ac");
}

TEST_CASE("a town is connected, and every link has its reverse") {
  const Graph town = generate_town({GENERATE(1, 2, 6), GENERATE(1U, 2U, 3U)});
  CHECK(std::ranges::max(plain_distances(town, NodeId(0))) < kUnreachable);
  for (std::size_t i = 0; i < town.link_count(); ++i) REQUIRE(town.reverse(LinkId(i)));
}

}  // namespace
}  // namespace rulenav::testing
