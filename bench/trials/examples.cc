// What the association is trained on:
//   examples BENCH LEVEL DRIVES FILE

#include "replay.h"
#include "rulenav/association/detail/tokens.h"
#include "rulenav/inference/transformer.h"
#include "token_rows.h"
#include "trials.h"

namespace rulenav::trials {
namespace {

using association::Tokens;

constexpr std::size_t kLongestDrive = 70;

/// It heeds no rule, so that having driven somewhere is no sign that it was legal.
std::vector<NodeId> blind_drive(const Graph& graph, NodeId start, Random& random) {
  std::vector path{start};
  while (path.size() < kLongestDrive && !graph.exits(path.back()).empty()) {
    std::vector<NodeId> onwards;
    for (const Link& exit : graph.exits(path.back())) onwards.push_back(exit.to);
    if (path.size() > 1 && onwards.size() > 1 && random.chance(0.96))
      std::erase(onwards, path.end()[-2]);
    path.push_back(random.pick(onwards));
  }
  return path;
}

class ExampleDrive {
 public:
  ExampleDrive(const World& world, std::size_t index)
      : world_(&world),
        random_(world.benchmark.seed, formatted("examples {} {}", world.level, index)) {
    const Graph& graph = world.benchmark.graph;
    const Episode& episode = random_.pick(world.benchmark.episodes);
    const bool blind = random_.chance(0.2);
    drive_ = {.id = formatted("{} {} {}", world.benchmark.seed, world.level, index),
              .path = !blind                ? world.legal_drive(episode)
                      : random_.chance(0.5) ? episode.route
                                            : blind_drive(graph, episode.start(), random_),
              .conditions = random_.chance(0.85) ? Conditions::kReal : Conditions::kIdeal,
              .rig = random_.chance(0.12) ? CameraRig::kForward : CameraRig::kPanorama,
              .detections = random_.chance(0.03) ? Detections::kTrue : Detections::kSimulated,
              .true_streets = random_.chance(0.25)};
    drive_.path.resize(std::min(drive_.path.size(), kLongestDrive));
    true_signs_ = random_.chance(0.04);
    if (random_.chance(0.35)) {
      lower_ = random_.uniform(0, 2);
      finer_ = std::exp(random_.uniform(-0.7, 0.8));
    }
  }

  TokenRows examples() && {
    play(drive_);
    // A photograph, or a robot that is switched on before a sign, has no earlier place to go by.
    for (std::size_t at = 1; at < drive_.path.size(); ++at) {
      if (!random_.chance(world_->benchmark.graph.is_junction(drive_.path[at]) ? 0.25 : 0.02))
        continue;
      Drive glance = drive_;
      glance.first = at - random_.below(std::min(at, 2UZ));
      glance.path.resize(at + 1);
      glance.true_streets = false;
      glance.rig = random_.chance(0.5) ? CameraRig::kForward : CameraRig::kPanorama;
      play(glance);
    }
    return std::move(rows_);
  }

 private:
  void play(const Drive& drive) {
    Replay replay(*world_, drive,
                  [](const Surroundings&, const Stay&, ExitIndex) { return MoveRisk(); });
    // Not every robot can look closer.
    const bool closer = random_.chance(0.85);
    while (replay.advance()) {
      add(replay);
      bool looked = false;
      for (ExitIndex exit = 0; exit < replay.sighting().risks.size(); ++exit) {
        const bool is_next =
            replay.next_link() && world_->benchmark.graph.exit_index(replay.next_link()) == exit;
        if (closer && (is_next || random_.chance(0.3))) looked |= replay.look_along(exit);
      }
      if (looked) add(replay);
    }
  }

  void add(const Replay& replay) {
    if (replay.questions().empty()) return;
    std::vector<MappedSign> signs = true_signs_ ? replay.true_signs() : std::vector<MappedSign>();
    for (const MappedSign* sign : replay.questions()[0].around.signs) {
      if (!true_signs_) signs.push_back(*sign);
    }
    for (MappedSign& sign : signs) {
      sign.rise += lower_;
      sign.pixels *= finer_;
    }
    for (Question question : replay.questions()) {
      Surroundings& around = question.around;
      const Place& place = around.places[question.stay.stance.place];
      around.signs.clear();
      for (const MappedSign& sign : signs) around.signs.push_back(&sign);
      for (float& focal_length : question.stay.detail) focal_length *= static_cast<float>(finer_);
      // Most moves are in mid-block and far from any sign, and teach little.
      const auto is_near = [&](const MappedSign* sign) {
        return (sign->position - place.position).length() < 20;
      };
      const double kept = place.is_junction()                          ? 0.7
                          : std::ranges::any_of(around.signs, is_near) ? 0.45
                                                                       : 0.12;
      if (random_.chance(kept)) add(replay, question);
    }
  }

  void add(const Replay& replay, const Question& question) {
    const Tokens tokens = association::tokens_of(question.around, question.stay, question.exit);
    if (tokens.ids.empty()) return;
    const bool closed = world_->rules().mask().is_closed(world_->benchmark.graph, question.link);
    const int verdict = closed ? 1 : question.forbidden ? 2 : 0;
    std::vector labels{static_cast<float>(verdict)};
    for (const std::size_t id : tokens.ids) {
      const MappedSign& sign = **std::ranges::find(question.around.signs, id, &MappedSign::id);
      labels.push_back(verdict != 0 && replay.is_a_cause(sign, question.link) ? 1 : 0);
    }
    rows_.add(std::array{tokens.move, tokens.signs, tokens.links},
              std::array{1UZ, tokens.ids.size(), tokens.links.size() / Tokens::kLinkFeatures},
              labels);
  }

  const World* world_;
  Random random_;
  Drive drive_;
  bool true_signs_ = false;
  // Other robots' cameras are so many metres lower, and so much finer.
  double lower_ = 0;
  double finer_ = 1;
  TokenRows rows_;
};

}  // namespace

Json examples(Words words) {
  const World world(words[0], std::stoi(words[1]));
  std::vector<TokenRows> drives(std::stoul(words[2]));
  parallel_for(drives.size(),
               [&](std::size_t i) { drives[i] = ExampleDrive(world, i).examples(); });
  TokenRows::write(drives, words[3]);
  return {};
}

/// scores WEIGHTS FILE: of the tokens in a JSON file, to check an export by.
Json scores(Words words) {
  const Json given = parsed_json(read_bytes(words[1], kLargestWeights));
  return Transformer(read_bytes(words[0], kLargestWeights))
      .scores(given["kinds"].get<std::vector<std::vector<float>>>(), given["scored"]);
}

}  // namespace rulenav::trials
