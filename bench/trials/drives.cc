// drive BENCH OUT METRES SEED WIDTH LENS renders a legal drive through the hardest level into
// OUT/frames, and writes OUT/map, which lacks some closures that the drive passes.

#include <set>

#include "drive_lenses.h"
#include "rulenav/benchmark/benchmark_io.h"
#include "rulenav/benchmark/knowability.h"
#include "rulenav/core/random.h"
#include "rulenav/routing/geojson.h"
#include "rulenav/rules/route.h"
#include "rulenav/sensors/street_camera.h"
#include "rulenav/siting/clutter.h"
#include "rulenav/streets/link_grid.h"
#include "rulenav/streets/pose_track.h"
#include "trials.h"

namespace rulenav::trials {

// The camera takes a frame for each metre.
constexpr double kCameraHeight = 1.6;
constexpr double kRightOfCentre = 0.7;

/// A random legal walk that passes no node twice.
std::vector<LinkId> random_drive(const Graph& graph, const Rules& rules, double metres,
                                 Random& random) {
  for (int tries = 0; tries < 100'000; ++tries) {
    std::vector<LinkId> links;
    std::set<NodeId> passed;
    Trail trail;
    for (NodeId node(random.below(graph.node_count())); metres_along(graph, links) < metres;) {
      passed.insert(node);
      const ExitSet forbidden =
          rules.mask().forbidden(node, links.empty() ? LinkId() : links.back(), trail);
      std::vector<LinkId> ways;
      for (ExitIndex exit = 0; exit < graph.exits(node).size(); ++exit) {
        if (!forbidden[exit] && !passed.contains(graph.exits(node)[exit].to))
          ways.push_back(graph.exit_link(node, exit));
      }
      if (ways.empty()) break;
      links.push_back(random.pick(ways));
      rules.mask().extend(trail, links.back());
      node = graph.link(links.back()).to;
    }
    if (metres_along(graph, links) >= metres) return links;
  }
  throw Error("no such drive was found", "Ask for a shorter one");
}

struct Standpoint {
  CameraVisit visit;
  Heading heading;
};

/// A metre apart, with the corners rounded.
std::vector<Standpoint> standpoints_along(const Graph& graph, std::span<const LinkId> links) {
  constexpr std::size_t kRounding = 8;
  std::vector<CameraVisit> line;
  for (double along = 0; const LinkId link : links) {
    const BesideLink way(graph, link, {});
    const auto& [from, to, heading] = graph.link(link);
    while (along < way.length) {
      line.push_back(
          {2 * along < way.length ? from : to, graph.position(from) + along * way.direction});
      along += 1;
    }
    along -= way.length;
  }
  std::vector<Standpoint> standpoints;
  for (const auto window : line | std::views::slide(kRounding + 1)) {
    Vec2 mean;
    for (const CameraVisit& each : window) mean = mean + (1.0 / (kRounding + 1)) * each.position;
    const Heading heading = heading_of(window.back().position - window.front().position);
    standpoints.push_back(
        {{window[kRounding / 2].node, mean + kRightOfCentre * right_of(unit_vector(heading)),
          Sky::kDay, standpoints.size()},
         heading});
  }
  return standpoints;
}

/// Whether it was in the picture from some standpoint at which `audit` calls it legible, and none
/// of these vans was in the way.
bool was_passed(const Sign& sign, const StreetPlan& plan, std::span<const Standpoint> standpoints,
                const DriveLens& lens, std::span<const Van> vans = {}) {
  const Vec2 position = plan.graph().plane().project(sign.position);
  return std::ranges::any_of(standpoints, [&](const Standpoint& each) {
    const Vec2 offset = body_from_world(position - each.visit.position, each.heading);
    const auto hides_it = [&](const Van& van) {
      return van.hides(each.visit.position, kCameraHeight, position, sign.height);
    };
    return angle_between(heading_of(offset), {}) <= lens.half_fov &&
           sign.height - kCameraHeight <
               lens.steepest * (lens.views.size() > 1 ? offset.length() : offset.y) &&
           is_legible(sign, plan.seen_from(each.visit.node), each.visit.position) &&
           std::ranges::none_of(vans, hides_it);
  });
}

/// Of many drives, that which passes the most closures and turn signs. Closures count most.
std::vector<Standpoint> busiest_drive(const Benchmark& benchmark, const StreetPlan& plan,
                                      double metres, int seed) {
  const Graph& graph = benchmark.graph;
  const Rules rules = benchmark.rules(benchmark.levels.rbegin()->first);
  Random random(seed, "drive");
  // Every lens goes the same way.
  const DriveLens flat = drive_lens("flat", 64);
  std::vector<Standpoint> busiest;
  for (std::ptrdiff_t i = 0, most = -1; i < 500; ++i) {
    std::vector<Standpoint> standpoints =
        standpoints_along(graph, random_drive(graph, rules, metres, random));
    std::set<NodeId> nodes;
    for (const Standpoint& each : standpoints) nodes.insert(each.visit.node);
    std::ptrdiff_t count = 0;
    for (const Sign& sign : rules.signs()) {
      if (!nodes.contains(sign.node) || is_one_way_arrow(sign.category)) continue;
      const Category& category = *benchmark.catalogue.find(sign.category);
      if (category.restricts(benchmark.traveller) && was_passed(sign, plan, standpoints, flat))
        count += category.closes_link ? 3 : 1;
    }
    if (count <= most) continue;
    most = count;
    busiest = std::move(standpoints);
  }
  return busiest;
}

Json drive(Words words) {
  Benchmark benchmark = read_benchmark(words[0]);
  const fs::path out = words[1];
  const Graph& graph = benchmark.graph;
  auto& [level, signs] = *benchmark.levels.rbegin();
  const StreetPlan plan(graph);
  const std::vector<Standpoint> standpoints =
      busiest_drive(benchmark, plan, std::stod(words[2]) + 8, std::stoi(words[3]));

  const DriveLens lens = drive_lens(words[5], std::stoi(words[4]));
  const LevelPictures pictures(benchmark, {}, level, {.eye_height = kCameraHeight});
  const StreetCamera street(benchmark, level, pictures, Conditions::kReal);
  parallel_for(standpoints.size(), [&](std::size_t i) {
    const auto view = [&](const Camera& camera) {
      return street.view(standpoints[i].visit, camera);
    };
    write_image(out / formatted("frames/{:05}.jpg", i), lens.picture(view, standpoints[i].heading));
  });

  Json truth{{"lens", words[5]},
             {"size", {lens.places.cols, lens.places.rows}},
             {"signs", Json::array()},
             {"closures", Json::array()}};
  truth.update(lens.calibration);
  for (const auto& [visit, heading] : standpoints) {
    const auto [lat, lng] = graph.plane().unproject(visit.position);
    truth["track"].push_back({visit.position.x, visit.position.y, heading.degrees(), lat, lng});
  }
  constexpr double kLegibleWithin = 30;
  const Clutter clutter = clutter_of(benchmark, level);
  std::set<const Regulation*> left_out;
  for (const Sign& sign : signs) {
    const Category& category = *benchmark.catalogue.find(sign.category);
    if (!category.restricts(benchmark.traveller)) continue;
    const Vec2 position = graph.plane().project(sign.position);
    const bool passed = was_passed(sign, plan, standpoints, lens);
    const std::vector<Van> vans = clutter.vans.near(position, kLegibleWithin);
    truth["signs"].push_back(
        {{"category", sign.category},
         {"x", position.x},
         {"y", position.y},
         {"facing", sign.facing.degrees()},
         {"passed", passed},
         {"hidden", passed && !was_passed(sign, plan, standpoints, lens, vans)}});
    if (!passed || !category.closes_link || !sign.regulation ||
        !left_out.insert(sign.regulation.get()).second)
      continue;
    const auto [from, to, heading] = graph.link(sign.regulation->links[0]);
    truth["closures"].push_back({{"from", coordinates_of(graph.nodes()[from].location)},
                                 {"to", coordinates_of(graph.nodes()[to].location)},
                                 {"nodes", {graph.name(from), graph.name(to)}}});
  }
  std::erase_if(signs, [&](const Sign& sign) { return left_out.contains(sign.regulation.get()); });
  write_benchmark(benchmark, out / "map");
  return truth;
}

}  // namespace rulenav::trials
