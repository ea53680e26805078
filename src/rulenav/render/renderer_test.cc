#include "rulenav/render/renderer.h"

#include <opencv2/imgproc.hpp>

#include "rulenav/camera/projection.h"
#include "rulenav/camera/quality.h"
#include "rulenav/core/parallel.h"
#include "rulenav/streets/town.h"
#include "rulenav/testing/picture_fixtures.h"

namespace rulenav::testing {
namespace {

TEST_CASE("a place looks the same on every visit, and unlike any other place or seed") {
  const Graph town = generate_town({.blocks = 3});
  const StreetRenderer renderer(town, {.panorama_width = 256});
  std::vector<Image> seen;
  for (int i = 0; i < 12; ++i) {
    const Image panorama = renderer.panorama(NodeId(i)).pixels;
    for (const Image& other : seen) CHECK(psnr(panorama, other).value_or(99) < 26);
    seen.push_back(panorama);
  }
  with_threads(1, [&] {
    CHECK(!psnr(StreetRenderer(town, {.panorama_width = 256}).panorama(NodeId(5)).pixels, seen[5]));
  });
  const StreetRenderer elsewhere(town, {.seed = 1, .panorama_width = 256});
  CHECK(psnr(elsewhere.panorama(NodeId(5)).pixels, seen[5]).value_or(99) < 26);
  CHECK(elsewhere.fingerprint(NodeId(5)) != renderer.fingerprint(NodeId(5)));
}

TEST_CASE("a rendered view, and a sector, show what the panorama shows") {
  const int seed = GENERATE(range(0, 3));
  const Graph town = generate_town({.blocks = 2, .seed = static_cast<std::uint64_t>(seed)});
  const StreetRenderer renderer(town, {.panorama_width = 900});
  const NodeId node(std::size_t{7} * seed);
  const Picture whole = renderer.panorama(node);
  const Camera camera{.heading = whole.lens.centre().turned(170), .fov = 80, .size = {240, 160}};
  CHECK(psnr(renderer.view(node, camera), view_of(whole.pixels, whole.lens.centre(), camera)) > 25);

  const Image sector = renderer.sector(node, camera.heading, 60).value_or(whole).pixels;
  const cv::Rect over_seam(810, 0, 130, 450);
  CHECK(!psnr(cut_wrapping(sector, over_seam), cut_wrapping(whole.pixels, over_seam)));
  CHECK(cv::norm(sector.colRange(100, 700)) == 0);
}

TEST_CASE("no building stands in a street, on any graph") {
  const Graph graph = random_graph(GENERATE(range(0, 6)));
  const StreetRenderer renderer(graph, {.panorama_width = 64});
  for (const NodeId node : graph.node_ids()) {
    for (const Link& link : graph.exits(node)) {
      CHECK(renderer.can_see(link.from, graph.position(link.from), graph.position(link.to)));
    }
  }
  CHECK(cv::norm(renderer.panorama(NodeId(0)).pixels) > 0);
}

}  // namespace
}  // namespace rulenav::testing
