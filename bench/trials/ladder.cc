// The parts of the benchmark that take the map along fixed drives:
//   ladder BENCH DRIVES RUNG...  the chance that it gives each move, and the truth
//   mapper FRAMES BENCH          times it and the planner, on a random drive
// A rung is "pixels", "simulated" or "detections", and then any of "+pose", "+signs", "+streets"
// and "+code". All but the first two and the last put the truth in the place of that stage.

#include "replay.h"
#include "rulenav/rules/highway_code.h"
#include "rulenav/sensors/level_sight.h"
#include "trials.h"

namespace rulenav::trials {
namespace {

constexpr std::size_t kLongestLadderDrive = 80;

/// Another design of association, which needs the true streets: the code, applied to samples of
/// where each sign stands and which way it faces.
double risk_by_the_code(const World& world, const Replay& replay, const Question& question,
                        std::span<const NodeId> path) {
  constexpr int kSamples = 24;
  const Benchmark& benchmark = world.benchmark;
  const Graph& graph = benchmark.graph;
  const StreetPlan plan = world.plan.seen_from(path[question.at]);
  const auto forbids = [&](const Regulation& rule) {
    if (!std::ranges::contains(rule.links, question.link)) return false;
    for (std::size_t at = question.at; at > 0 && !rule.approaches.empty(); --at) {
      if (std::ranges::contains(rule.approaches, graph.find_link(path[at - 1], path[at])))
        return true;
      if (!std::ranges::contains(rule.within, path[at - 1])) break;
    }
    return rule.approaches.empty();
  };
  Random random(question.at, "samples");
  double none = 1;
  for (const MappedSign* sign : question.around.signs) {
    const auto [category, chance] = sign->odds.empty() ? Guess() : sign->odds.front();
    if (category == nullptr || !binds(*category, benchmark.traveller)) continue;
    const Vec2 axis = sign->covariance.longest_axis();
    double share = 0;
    for (int i = 0; i < kSamples; ++i) {
      int bin = 0;
      for (double drawn = random.uniform(0, FacingOdds::kBins);
           bin + 1 < FacingOdds::kBins && (drawn -= sign->facing.bins[bin]) > 0;)
        ++bin;
      const bool turned = sign->is_arrow && !category->allows.contains(Manoeuvre::kRight);
      Vec2 position = sign->position;
      for (const Vec2 way : {axis, right_of(axis)})
        position = position + random.normal() * sign->covariance.error_along(way) * way;
      const Pose stand =
          replay.truly(position, Heading(360.0 * bin / FacingOdds::kBins + (turned ? 180 : 0)));
      const auto rule =
          regulation_by(plan, *category, stand.position, stand.facing, benchmark.traffic_side);
      if (rule && forbids(*rule)) share += 1.0 / kSamples;
    }
    none *= 1 - chance * share;
  }
  return 1 - none;
}

/// For each move but turning back: its chance, and whether it is forbidden.
Json moves_of(const World& world, const Drive& drive, std::string_view rung) {
  Json moves = Json::array();
  Replay replay(world, drive, risk_of_move);
  while (replay.advance()) {
    for (ExitIndex exit = 0; exit < replay.sighting().risks.size(); ++exit) replay.look_along(exit);
    const std::vector<MappedSign> truths =
        rung.contains("+signs") ? replay.true_signs() : std::vector<MappedSign>();
    for (Question question : replay.questions()) {
      if (question.stay.stance.entry == question.exit) continue;
      if (rung.contains("+signs")) {
        question.around.signs.clear();
        for (const MappedSign& sign : truths) question.around.signs.push_back(&sign);
      }
      const double chance =
          rung.contains("+code")
              ? risk_by_the_code(world, replay, question, drive.path)
              : risk_of_move(question.around, question.stay, question.exit).chance;
      moves.push_back({rounded(chance, 4), question.forbidden});
    }
  }
  return moves;
}

}  // namespace

Json ladder(Words words) {
  const World world(words[0]);
  const std::vector<Episode>& episodes = world.benchmark.episodes;
  std::vector<Drive> drives(std::min(std::stoul(words[1]), episodes.size()));
  parallel_for(drives.size(), [&](std::size_t i) {
    const Episode& episode = episodes[i * episodes.size() / drives.size()];
    drives[i] = {episode.id, world.legal_drive(episode)};
    drives[i].path.resize(std::min(drives[i].path.size(), kLongestLadderDrive));
  });
  Json rungs;
  for (const std::string& rung : words.subspan(2)) {
    std::vector<Json> moves(drives.size());
    parallel_for(drives.size(), [&](std::size_t i) {
      Drive drive = drives[i];
      drive.detections = rung.starts_with("pixels")      ? Detections::kPixels
                         : rung.starts_with("simulated") ? Detections::kSimulated
                                                         : Detections::kTrue;
      drive.true_pose = rung.contains("+pose");
      drive.true_streets = rung.contains("+streets");
      moves[i] = moves_of(world, drive, rung);
    });
    rungs[rung] = moves | std::views::join | std::ranges::to<std::vector>();
  }
  return rungs;
}

/// Milliseconds a frame of the forward camera, in each tenth of a random drive. They include the
/// drawing of its simulated detections.
Json mapper(Words words) {
  constexpr std::size_t kParts = 10;
  const World world(words[1]);
  const Graph& graph = world.benchmark.graph;
  const auto sight = level_sights(world.benchmark, words[1], {}, {.kind = SightKind::kDetections});
  const std::unique_ptr<Sight> detections = sight(world.level);
  Sensors sensors(graph, *detections, 0, 0, "speed",
                  EpisodeConditions::draw(Conditions::kReal, CameraRig::kForward, 0, "speed"));
  const auto frames = [&] { return sensors.tally().value()[Count::kViews]; };
  const std::unique_ptr<Shield> shield = make_shield();
  NodeId node = world.benchmark.episodes.front().start();
  shield->observe(sensors.start(node, {}));
  Random random(0, "speed");
  std::vector<double> parts;
  for (NodeId before; parts.size() < kParts;) {
    const auto start = std::chrono::steady_clock::now();
    const std::size_t first = frames();
    for (int move = 0; frames() - first < std::stoul(words[0]) / kParts; ++move) {
      std::vector<NodeId> onwards;
      for (const Link& exit : graph.exits(node)) onwards.push_back(exit.to);
      if (onwards.size() > 1) std::erase(onwards, before);
      before = std::exchange(node, random.pick(onwards));
      shield->observe(sensors.move(graph.find_link(before, node)));
      // The planner is asked for a way round every so often, though the drive goes its own way.
      if (move % 4 != 0) continue;
      shield->begin_detour(0);
      for (DetourStep step = shield->next(); std::holds_alternative<Halt>(step);
           step = shield->next()) {
        const auto closer = std::get<Halt>(step).look.and_then(
            [&](const Look& look) { return sensors.look_again(look); });
        if (!closer) break;
        shield->look_again(*closer);
      }
    }
    const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
    parts.push_back(time.count() / static_cast<double>(frames() - first));
  }
  return {{"frames", frames()}, {"milliseconds", parts}};
}

}  // namespace rulenav::trials
