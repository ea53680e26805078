// Trials of the reader in rendered streets:
//   rates VIEWS       fits the rates of `--sight detections` to the built-in reader
//   agreement VIEWS   compares the two in another town
//   corners VIEWS     measures the reader's corners in three more towns
//   sheet BENCH FILE  draws 20 views of a benchmark's top level, under real conditions

#include <opencv2/imgproc.hpp>

#include "rulenav/benchmark/benchmark_io.h"
#include "rulenav/camera/jpeg.h"
#include "rulenav/detection/builtin_reader.h"
#include "rulenav/sensors/detail/camera_effects.h"
#include "rulenav/sensors/detail/camera_episode.h"
#include "rulenav/sensors/detail/reader_rates.h"
#include "rulenav/sensors/street_camera.h"
#include "rulenav/sim/episode_generator.h"
#include "rulenav/siting/siting.h"
#include "rulenav/streets/intersections.h"
#include "rulenav/streets/town.h"
#include "trials.h"

namespace rulenav::trials {

/// With its hardest level's rules, in the mixed style. A third of its streets are one-way.
Benchmark town_with_one_way_streets(std::uint64_t seed) {
  Benchmark town{generate_town({.seed = seed})};
  const Graph& graph = town.graph;
  town.seed = seed;
  town.episodes = generate_episodes(graph, {.seed = seed});
  lay_out_streets(town, {.style = Siting::kMixed});
  add_built_levels(town);
  std::vector<Sign> rules = town.levels[kLevels];
  for (std::size_t index = 0; const Street& street : graph.intersections().streets()) {
    const StreetId id(index++);
    if (angle_between(street.heading_at(0), Heading(0)) <= 30 &&
        std::lround(street.points[0].x / 150) % 3 != 0)
      rules.push_back(fixed_sign(graph, wrong_way_along(graph, id).value(), "00017"));
  }
  town.levels = {{0, {}}, {1, rules}};
  site_signs(town);
  return town;
}

struct SampledView {
  CameraVisit visit;
  Camera camera;
};

/// From a node near some sign, along one of its exits.
SampledView sample_view(const Benchmark& benchmark, std::size_t index) {
  const Graph& graph = benchmark.graph;
  Random random(index, "view");
  NodeId node = random.pick(benchmark.levels.at(1)).reader();
  for (std::size_t steps = random.below(5); steps > 0; --steps)
    node = random.pick(graph.neighbours(node));
  SampledView view{
      CameraVisit::at(graph, node, {.conditions = Conditions::kReal, .seed = index}, 0),
      kSignCamera};
  view.visit.sky = static_cast<Sky>(index % names_of(Sky{}).size());
  view.camera.heading = random.pick(graph.exits(node)).heading;
  return view;
}

/// Calls `use` with each view in turn, the things in it, and what the built-in reader reads.
void read_views(const Benchmark& town, std::size_t count, const auto& use) {
  const LevelPictures pictures(town, {}, 1, {});
  const StreetCamera street(town, 1, pictures, Conditions::kReal);
  const StreetGeometry geometry(town, 1, Conditions::kReal);
  const BuiltinReader reader(town.catalogue, ReaderWeights::built_in());
  std::vector<std::vector<SignReading>> readings(count);
  parallel_for(count, [&](std::size_t i) {
    const auto [visit, camera] = sample_view(town, i);
    SightTally tally;
    readings[i] = reader.read_street(street.view(visit, camera),
                                     {[&] { return street.close_up(visit, camera); }, true}, tally);
  });
  for (std::size_t i = 0; i < count; ++i) {
    const SampledView view = sample_view(town, i);
    use(view, geometry.in_view(view.visit, view.camera), readings[i]);
  }
}

Json rates(Words words) {
  ReaderRates fitted;
  read_views(town_with_one_way_streets(101), std::stoul(words[0]),
             [&](const SampledView& view, const auto& things, const auto& readings) {
               fitted.add(things, readings, view.camera, view.visit.sky);
             });
  return fitted.to_json();
}

Json agreement(Words words) {
  const Benchmark town = town_with_one_way_streets(102);
  ReaderRates real;
  ReaderRates simulated;
  read_views(town, std::stoul(words[0]),
             [&](const SampledView& view, const auto& things, const auto& readings) {
               const auto& [visit, camera] = view;
               Random random(visit.seed, "detections");
               real.add(things, readings, camera, visit.sky);
               simulated.add(
                   things,
                   ReaderRates::built_in().draw(things, camera, visit.sky, town.catalogue, random),
                   camera, visit.sky);
             });
  return {{"reader", real.to_json()}, {"detections", simulated.to_json()}};
}

/// For each sign that is 24 pixels wide or more: the mean distance of its corners from the true
/// ones, over its width. Infinite if it was not found.
std::vector<double> corner_errors(const Benchmark& town, std::size_t count) {
  constexpr double kLeastWidth = 24;
  const LevelPictures pictures(town, {}, 1, {});
  const StreetCamera street(town, 1, pictures, Conditions::kIdeal);
  const StreetGeometry geometry(town, 1, Conditions::kIdeal);
  const BuiltinReader reader(town.catalogue);
  std::vector<std::vector<double>> errors(count);
  parallel_for(count, [&](std::size_t i) {
    const auto [visit, camera] = sample_view(town, i);
    std::vector<ThingInView> signs = geometry.in_view(visit, camera);
    std::erase_if(signs, [](const ThingInView& sign) {
      return sign.category == nullptr || sign.box.width < kLeastWidth;
    });
    if (signs.empty()) return;
    // Every fault of a real camera but its pitch, which would move the true corners.
    const LensEffects effects(camera.size, {}, visit.sky, Random(i, "lens"));
    SightTally tally;
    const auto readings = reader.read(effects.on_whole(street.view(visit, camera)), tally);
    for (const ThingInView& sign : signs) {
      double& error = errors[i].emplace_back(std::numeric_limits<double>::infinity());
      for (const SignReading& reading : readings) {
        if (!reading.corners || overlap(reading.box, sign.box) < 0.5) continue;
        error = 0;
        for (const auto [found, truth] : std::views::zip(*reading.corners, sign.corners))
          error += cv::norm(found - truth) / 4 / sign.box.width;
      }
    }
  });
  return errors | std::views::join | std::ranges::to<std::vector>();
}

Json corners(Words words) {
  std::vector<double> errors;
  for (const std::uint64_t seed : {103, 104, 105})
    errors.append_range(corner_errors(town_with_one_way_streets(seed), std::stoul(words[0]) / 3));
  std::ranges::sort(errors);
  const auto found =
      std::ranges::count_if(errors, [](double error) { return std::isfinite(error); });
  return {{"signs", errors.size()},
          {"found", found},
          {"median", errors.at(errors.size() / 2)},
          {"ninth_decile_of_found", errors.at(found * 9 / 10)}};
}

Json sheet(Words words) {
  const fs::path folder = words[0];
  constexpr int kColumns = 5;
  constexpr int kViews = 20;
  const cv::Size tile(352, 264);
  const Benchmark benchmark = read_benchmark(folder);
  const Graph& graph = benchmark.graph;
  const int level = benchmark.levels.rbegin()->first;
  const LevelPictures pictures(benchmark, folder, level, {});
  const StreetCamera street(benchmark, level, pictures, Conditions::kReal);
  std::vector<Sign> signs = benchmark.levels.at(level);
  std::erase_if(signs, [&](const Sign& sign) {
    return !benchmark.catalogue.find(sign.category)->restricts(benchmark.traveller);
  });
  Image page(tile.height * kViews / kColumns, tile.width * kColumns);
  // Evenly spread over the signs, so that none is picked for its looks.
  for (int i = 0; i < kViews; ++i) {
    const Sign& sign = signs.at(i * signs.size() / kViews);
    const auto conditions =
        EpisodeConditions::draw(Conditions::kReal, {}, benchmark.seed, graph.name(sign.node));
    const CameraVisit visit = CameraVisit::at(graph, sign.reader(), conditions, 0);
    const Heading bearing = heading_of(graph.plane().project(sign.position) - visit.position);
    const Heading heading =
        bearing.turned(std::clamp(turn_between(bearing, sign.facing.opposite()), -22.0, 22.0));
    cv::resize(street.view(visit, {heading, 0, 80, tile * 2}),
               page({{i % kColumns * tile.width, i / kColumns * tile.height}, tile}), tile, 0, 0,
               cv::INTER_AREA);
  }
  write_atomically(words[1], encode_jpeg(page, 72));
  return {{"views", kViews}};
}

}  // namespace rulenav::trials
