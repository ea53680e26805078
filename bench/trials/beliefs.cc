// The parts of the benchmark about the mapper alone:
//   fit ROUNDS EPISODES BENCH...  fits its constants on the top level of each benchmark
//   mapper FRAMES BENCH           times it and the planner, on a random drive

#include "rulenav/benchmark/benchmark_io.h"
#include "rulenav/detection/builtin_reader.h"
#include "rulenav/eval/causes.h"
#include "rulenav/eval/run.h"
#include "rulenav/mapping/detail/constants.h"
#include "rulenav/sensors/detail/camera_episode.h"
#include "rulenav/sensors/detail/reader_rates.h"
#include "trials.h"

namespace rulenav::trials {

using mapping::Constants;
using Readings = std::map<std::pair<std::uint64_t, double>, ViewReading>;

const std::vector<std::pair<std::string, double Constants::*>> kConstants{
    {"closure_at_a_junction", &Constants::closure_at_a_junction},
    {"turn_at_a_junction", &Constants::turn_at_a_junction},
    {"arrow_at_a_junction", &Constants::arrow_at_a_junction},
    {"arrow_for_one_approach", &Constants::arrow_for_one_approach},
    {"closures", &Constants::closures},
    {"turn_signs", &Constants::turn_signs},
    {"arrows", &Constants::arrows},
    {"junctions", &Constants::junctions},
    {"side_streets", &Constants::side_streets},
    {"strays", &Constants::strays},
    {"link_spread", &Constants::link_spread},
    {"one_way_across", &Constants::one_way_across},
    {"one_way_upstream", &Constants::one_way_upstream},
    {"one_way_downstream", &Constants::one_way_downstream},
    {"one_way_streets", &Constants::one_way_streets},
    {"wrong_way", &Constants::wrong_way},
    {"crowding", &Constants::crowding},
    {"pairing", &Constants::pairing},
    {"same_sign", &Constants::same_sign},
    {"twins", &Constants::twins},
    {"already_passed", &Constants::already_passed},
    {"real", &Constants::real},
    {"view_weight", &Constants::view_weight},
    {"found", &Constants::found},
    {"half_found_pixels", &Constants::half_found_pixels},
    {"hidden", &Constants::hidden},
    {"edge_error", &Constants::edge_error},
    {"height_error", &Constants::height_error},
    {"aspect_error", &Constants::aspect_error},
    {"taper_error", &Constants::taper_error}};

/// A benchmark's top level.
struct World {
  explicit World(const fs::path& folder)
      : benchmark(read_benchmark(folder)),
        level(benchmark.levels.rbegin()->first),
        streets(benchmark, level, Conditions::kReal),
        oracle(benchmark,
               {.level = level, .sight = SightKind::kOracle, .conditions = Conditions::kReal}) {}

  Benchmark benchmark;
  int level;
  StreetGeometry streets;
  EpisodeRunner oracle;
};

/// Simulated detections, which are drawn once and then replayed.
class RecordedSight final : public Sight {
 public:
  RecordedSight(const World& world, const Constants& constants, Readings& readings)
      : world_(&world),
        readings_(&readings),
        judge_(nullptr, world.benchmark.traveller, {}),
        pipeline_{
            .judge = &judge_,
            .traveller = world.benchmark.traveller,
            .tracker = {.left_hand_traffic = world.benchmark.traffic_side == TrafficSide::kLeft,
                        .least_confidence = kLeastChanceOfARestriction,
                        .constants = &constants}} {}

  std::unique_ptr<EpisodeSight> begin_episode(const EpisodeConditions& conditions) const override {
    const auto make_frames = [this](const CameraVisit& visit, std::span<const Camera> cameras) {
      std::vector<CameraFrame> frames;
      for (const Camera& camera : cameras)
        frames.push_back({.landmark = false, .reading = [=, this] { return read(visit, camera); }});
      return frames;
    };
    return camera_episode(world_->benchmark.graph, pipeline_, conditions, make_frames);
  }

 private:
  ViewReading read(const CameraVisit& visit, const Camera& camera) const {
    const auto [entry, is_new] =
        readings_->try_emplace({visit.seed, camera.heading.degrees()}, camera.size);
    if (is_new) {
      Random random(visit.seed, std::to_string(camera.heading.degrees()));
      entry->second.signs =
          ReaderRates::built_in().draw(world_->streets.in_view(visit, camera), camera, visit.sky,
                                       world_->benchmark.catalogue, random);
    }
    return entry->second;
  }

  const World* world_;
  Readings* readings_;
  Judge judge_;
  SignPipeline pipeline_;
};

/// The way that a shield with the oracle went, which the mapper is taken along.
struct Drive {
  const World* world;
  std::string id;
  CameraRig rig;
  std::vector<NodeId> path;
  Readings readings;

  /// Calls `use` with each index of the path, and what is observed there.
  void replay(const Constants& constants, const auto& use) {
    const Graph& graph = world->benchmark.graph;
    const RecordedSight sight(*world, constants, readings);
    Sensors sensors(graph, sight, 0, 0, id, EpisodeConditions::draw(Conditions::kReal, rig, 0, id));
    use(0, sensors.start(path.front(), {}));
    for (std::size_t at = 1; at < path.size(); ++at) {
      const LinkId link = graph.find_link(path[at - 1], path[at]);
      sensors.look_along(graph.exit_index(link));
      use(at, sensors.move(link));
    }
  }

  /// The log loss of its beliefs in the moves that it could see.
  double loss(const Constants& constants) {
    // No one mistake should outweigh many.
    constexpr double kLeastChance = 0.004;
    const std::vector<ExitSet> truth =
        forbidden_along(path, world->benchmark.graph, world->oracle.rules());
    double sum = 0;
    replay(constants, [&](std::size_t at, const Observation& seen) {
      const std::vector<ExitRisk>& risks = seen.sighting.beliefs.back().risks;
      for (ExitIndex exit = 0; exit < risks.size(); ++exit) {
        if (seen.sighting.unseen[exit]) continue;
        // The way back is seldom wanted, and one belief recurs there all along a street.
        const double weight = exit == seen.way_back && risks.size() == 2 ? 0.1 : 1;
        sum -= weight *
               std::log(std::lerp(kLeastChance, 1,
                                  truth[at][exit] ? risks[exit].chance : 1 - risks[exit].chance));
      }
    });
    return sum;
  }
};

Json fit(Words words) {
  const int rounds = std::stoi(words[0]);
  constexpr std::size_t kLongestDrive = 120;
  std::deque<World> worlds;
  std::vector<Drive> drives;
  for (const std::string& folder : words.subspan(2)) {
    const World& world = worlds.emplace_back(folder);
    for (const Episode& episode :
         world.benchmark.episodes | std::views::take(std::stoi(words[1]))) {
      std::vector<NodeId> path = world.oracle.play(episode).trace.path;
      path.resize(std::min(path.size(), kLongestDrive));
      drives.push_back({&world, episode.id,
                        drives.size() % 8 == 0 ? CameraRig::kForward : CameraRig::kPanorama, path});
    }
  }
  const auto loss_of = [&](const Constants& constants) {
    std::vector<double> losses(drives.size());
    parallel_for(drives.size(), [&](std::size_t i) { losses[i] = drives[i].loss(constants); });
    return std::ranges::fold_left(losses, 0.0, std::plus()) / static_cast<double>(drives.size());
  };

  // One constant at a time, in ever smaller steps. A step must be worth it, or noise would be
  // fitted.
  constexpr double kLeastGain = 0.002;
  Constants best;
  double least = loss_of(best);
  const double before = least;
  for (int round = 0; round < rounds; ++round) {
    for (const auto& [name, member] : kConstants) {
      const bool is_touchy =
          name == "half_found_pixels" || name == "view_weight" || name == "same_sign";
      for (const double way : {1, -1}) {
        Constants tried = best;
        tried.*member *= std::pow(is_touchy ? 1.25 : 2, way / (1 + round / 2.0));
        const double loss = loss_of(tried);
        if (loss > (1 - kLeastGain) * least) continue;
        least = loss;
        best = tried;
        break;
      }
    }
  }
  Json result{{"loss_before", before}, {"loss", least}};
  for (const auto& [name, member] : kConstants)
    result["constants"][name] = formatted("{:.3g}", best.*member);
  return result;
}

/// Milliseconds a frame of the forward camera, in each tenth of a random drive.
Json mapper(Words words) {
  constexpr std::size_t kFramesAMove = 6;
  constexpr std::size_t kParts = 10;
  const World world(words[1]);
  const Graph& graph = world.benchmark.graph;
  Drive ride{&world, "speed", CameraRig::kForward, {world.benchmark.episodes.front().start()}};
  Random random(0, "speed");
  while (ride.path.size() * kFramesAMove < std::stoul(words[0])) {
    std::vector<NodeId> onwards;
    for (const Link& exit : graph.exits(ride.path.back())) onwards.push_back(exit.to);
    if (ride.path.size() > 1 && onwards.size() > 1) std::erase(onwards, ride.path.end()[-2]);
    ride.path.push_back(random.pick(onwards));
  }
  ride.replay({}, [](std::size_t, const Observation&) {});

  // The planner is asked for a way round every so often, though the drive goes its own way.
  const std::unique_ptr<Shield> shield = make_shield();
  std::vector<double> parts(kParts);
  auto last = std::chrono::steady_clock::now();
  ride.replay({}, [&](std::size_t at, Observation seen) {
    shield->observe(std::move(seen));
    if (at % 4 == 0) {
      shield->begin_detour(0);
      shield->next();
    }
    const auto now = std::chrono::steady_clock::now();
    parts[at * kParts / ride.path.size()] +=
        std::chrono::duration<double, std::milli>(now - std::exchange(last, now)).count();
  });
  for (double& part : parts) part /= static_cast<double>(ride.readings.size()) / kParts;
  return {{"frames", ride.readings.size()}, {"milliseconds", parts}};
}

}  // namespace rulenav::trials
