#include "rulenav/agents/landmark_demonstration.h"

#include "rulenav/agents/orar_senses.h"
#include "rulenav/core/parallel.h"
#include "rulenav/sim/crossings.h"

namespace rulenav {
namespace {

std::vector<SeenLandmark> as_if_from_pictures(const Graph& graph, NodeId node,
                                              std::span<const SeenLandmark> in_view,
                                              double miss_rate, Random& random) {
  std::vector<SeenLandmark> seen;
  for (SeenLandmark each : in_view) {
    const double metres = each.metres.value_or(0);
    if (random.chance(miss_rate)) continue;
    if (each.is_light()) {
      // Its head hangs over the far side, and is judged by its size.
      each.metres = (metres + 5) * std::exp(0.15 * random.normal());
      if (metres > 4 && !random.chance((metres - 25) / 30)) seen.push_back(each);
      continue;
    }
    const bool is_abeam = std::ranges::any_of(graph.exits(node), [&](const Link& exit) {
      return std::abs(angle_between(exit.heading, each.heading) - 90) < 57;
    });
    if (!is_abeam || random.chance((metres - 14) / 14)) continue;
    const bool reads_kind = each.name.empty() || random.chance(0.85);
    seen.push_back({each.name + ' ' + (reads_kind ? each.kind : ""), "",
                    each.heading.turned(3 * random.normal())});
  }
  return seen;
}

}  // namespace

LandmarkDemonstrations::LandmarkDemonstrations(const LandmarkPlan& plan)
    : plan_(&plan), in_view_(plan.streets().graph().node_count()) {
  parallel_for(in_view_.size(), [&](std::size_t i) { in_view_[i] = plan.in_view(NodeId(i)); });
}

Json LandmarkDemonstrations::line_of(const Episode& episode, LandmarkSource source,
                                     std::uint64_t seed) const {
  const Graph& graph = plan_->streets().graph();
  const std::vector<std::string> words = words_of(episode.instruction);
  Json line{{"id", id_json(episode)},
            {"words", words},
            {"fingerprint", fingerprint_of_instruction(episode.instruction)},
            {"goal", episode.route.size() - 1},
            {"matches", Json::array()}};
  Random random(seed, "imitated pictures " + episode.id);
  const double miss_rate = random.uniform(0.03, 0.3);
  LandmarkSenses senses(graph, words, source);
  const std::vector<NodeId> nodes = continued_straight(graph, episode.route, kMovesBeyond);
  State state{episode.start(), initial_heading(graph, episode, StartHeading::kNearest, 0)};
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const std::vector<SeenLandmark>& in_view = in_view_[nodes[i].index()];
    const LandmarkStep step = senses.arrive(
        state, source == LandmarkSource::kMap
                   ? in_view
                   : as_if_from_pictures(graph, nodes[i], in_view, miss_rate, random));
    for (const float value : step.senses) line["senses"].push_back(plain_number(rounded(value, 3)));
    for (const float turn : step.exits) line["exits"].push_back(plain_number(rounded(turn, 3)));
    for (const WordMatch& match : step.matches) {
      for (const double value :
           std::initializer_list<double>{static_cast<double>(i), static_cast<double>(match.word),
                                         match.likeness, match.share, match.turn, match.metres})
        line["matches"].push_back(plain_number(rounded(value, 2)));
    }
    const LinkId next = i + 1 < nodes.size() ? graph.find_link(nodes[i], nodes[i + 1]) : LinkId();
    const auto taken = std::ranges::find(step.links, next);
    if (next && taken == step.links.end()) return {};
    line["taken"].push_back(next ? taken - step.links.begin() : 0);
    if (next) state = arrive(graph, Dialect::kVelma, next);
  }
  return line;
}

}  // namespace rulenav
