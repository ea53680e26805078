// The parts of the benchmark that take the map along fixed drives:
//   ladder BENCH DRIVES RUNG...  the chance that it gives each move, and the truth
//   mapper FRAMES BENCH          times it and the planner, on a random drive
// A rung is "pixels", "simulated" or "detections", and then any of "+pose", "+signs" and
// "+streets". All but the first two put the truth in the place of that stage. "+network" or "+code"
// gives that reading alone, and "+terms" what the blend weighs.

#include "replay.h"
#include "rulenav/association/detail/readings.h"
#include "rulenav/sensors/level_sight.h"
#include "trials.h"

namespace rulenav::trials {
namespace {

constexpr std::size_t kLongestLadderDrive = 80;

/// A move's chance, and whether it is forbidden.
Json row_of(const Question& question, std::string_view rung) {
  const auto ask = [&](auto reading) {
    return reading(question.around, question.stay, question.exit);
  };
  const auto network = [&] { return ask(association::by_the_network).chance; };
  const auto code = [&] { return ask(association::chance_by_the_code); };
  if (rung.contains("+terms"))
    return {association::terms_of(network(), code()), question.forbidden};
  const double chance = rung.contains("+network") ? network()
                        : rung.contains("+code")  ? code()
                                                  : ask(risk_of_move).chance;
  return {rounded(chance, 4), question.forbidden};
}

/// Each move but turning back.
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
      moves.push_back(row_of(question, rung));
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
