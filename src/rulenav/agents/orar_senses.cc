#include "rulenav/agents/orar_senses.h"

#include <cctype>

#include "rulenav/agents/follower.h"
#include "rulenav/core/hash.h"

namespace rulenav {
namespace {

Action demonstrated_action(const Graph& graph, Dialect dialect, const State& state, LinkId link) {
  if (dialect != Dialect::kTouchdown) return action_towards(graph, dialect, state, link);
  const Heading wanted = graph.link(link).heading;
  if (state.heading == wanted) return Action::kForward;
  // As in ORAR's own training: the shorter way round, and to the left if the two are equal.
  const double turn = turn_between(state.heading, wanted);
  return turn > 0 && turn < 180 ? Action::kRight : Action::kLeft;
}

int moves_to_a_junction(const Graph& graph, Dialect dialect, State state) {
  constexpr int kFarthest = 60;
  int moves = 0;
  for (; moves < kFarthest && graph.exits(state.node).size() == 2; ++moves)
    state = step(graph, dialect, state, Action::kForward);
  return moves;
}

}  // namespace

std::vector<std::string> words_of(std::string_view instruction) {
  std::vector<std::string> words(1);
  for (const unsigned char c : instruction) {
    if (std::isalnum(c) != 0 || c >= 0x80) {
      words.back() += static_cast<char>(c < 0x80 ? std::tolower(c) : c);
    } else if (c != '\'') {
      if (c == '.' || c == ',') words.emplace_back(1, c);
      words.emplace_back();
    }
  }
  std::erase(words, "");
  return words;
}

std::string fingerprint_of_instruction(std::string_view instruction) {
  return fingerprint_of({joined(words_of(instruction), " ")});
}

OrarSenses::OrarSenses(const Graph& graph, Heading before, const State& now)
    : junction(std::clamp(static_cast<int>(graph.exits(now.node).size()) - 2, 0, 3)),
      turn(turn_between(before, now.heading) / 180) {}

Json demonstration_of(const Graph& graph, const Episode& episode, Heading start, Dialect dialect) {
  Json line{{"id", id_json(episode)},
            {"words", words_of(episode.instruction)},
            {"fingerprint", fingerprint_of_instruction(episode.instruction)}};
  State state{episode.start(), start};
  Heading before = start;
  const auto take = [&](Action action) {
    const OrarSenses senses(graph, before, state);
    line["junctions"].push_back(senses.junction);
    line["turns"].push_back(rounded(senses.turn, 4));
    line["actions"].push_back(std::to_underlying(action));
    before = state.heading;
    state = step(graph, dialect, state, action);
  };
  for (const NodeId next : episode.route | std::views::drop(1)) {
    const LinkId link = graph.find_link(state.node, next);
    for (std::size_t tries = 0; state.node != next && tries <= kMaxExits; ++tries) {
      const Action action = demonstrated_action(graph, dialect, state, link);
      take(action);
      if (action == Action::kForward) break;
    }
    if (state.node != next) return {};
  }
  take(Action::kStop);
  line["beyond"] = moves_to_a_junction(graph, dialect, state);
  return line;
}

}  // namespace rulenav
