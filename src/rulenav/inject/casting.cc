#include "rulenav/inject/casting.h"

#include <numeric>

namespace rulenav {
namespace {

/// Signs whose nodes are farther apart cannot clash.
constexpr double kClashRange = 30;

/// The places that signs hold so far.
class Stands {
 public:
  explicit Stands(const Graph& graph) : plan_(graph) {}

  void add(NodeId node, std::size_t sign, const Stand& stand) {
    by_node_.emplace(node.index(), std::pair(sign, stand));
  }

  /// Of the signs numbered below `before`.
  std::vector<Stand> near(NodeId node, std::size_t before = SIZE_MAX) const {
    std::vector<Stand> stands;
    for (const NodeId other : plan_.nodes_near(plan_.graph().position(node), kClashRange)) {
      const auto [first, last] = by_node_.equal_range(other.index());
      for (const auto& [sign, stand] : std::ranges::subrange(first, last) | std::views::values) {
        if (sign < before) stands.push_back(stand);
      }
    }
    return stands;
  }

  void clear() { by_node_.clear(); }

 private:
  StreetPlan plan_;
  std::multimap<std::size_t, std::pair<std::size_t, Stand>> by_node_;
};

/// At first each sign keeps clear of where the earlier ones mean to stand, which saves rounds.
Stands planned_stands(const Graph& graph, std::span<const Posting> planned,
                      const Auditions& auditions) {
  Stands stands(graph);
  for (std::size_t i = 0; i < planned.size(); ++i)
    stands.add(planned[i].node, i, auditions.stand_of(planned[i], planned[i].position));
  return stands;
}

std::optional<Mixture> mixture_of(std::span<const std::optional<Take>> takes) {
  std::vector<double> scores;
  for (const std::optional<Take>& take : takes) {
    if (take && take->score) scores.push_back(*take->score);
  }
  return fit_mixture(scores);
}

}  // namespace

Posting Casting::standing() const {
  Posting posting = planned;
  posting.position = takes.back().position;
  return posting;
}

bool Casting::moved() const {
  return fate == Fate::kStands && (takes.back().position.lat != planned.position.lat ||
                                   takes.back().position.lng != planned.position.lng);
}

bool Cast::passes(const Take& take) const {
  return take.likeness >= kLeastLikeness &&
         !(mixture && take.score && mixture->rejects(*take.score));
}

void rehearse_signs(const Graph& graph, std::span<const Posting> planned,
                    const Auditions& auditions, Shard shard, const Progress& progress) {
  const Stands stands = planned_stands(graph, planned, auditions);
  const auto audition = [&](std::size_t i) {
    try {
      if (shard.holds(i)) auditions.audition(planned[i], stands.near(planned[i].node, i), {});
    } catch (const BadPanorama&) {  // NOLINT(bugprone-empty-catch): the casting reports it
    }
  };
  parallel_for(planned.size(), audition, progress);
}

Cast cast_signs(const Graph& graph, std::span<const Posting> planned, const Auditions& auditions,
                const Progress& progress) {
  Cast cast;
  Stands stands = planned_stands(graph, planned, auditions);
  for (const Posting& posting : planned) cast.signs.push_back({posting});
  std::vector<std::size_t> waiting(planned.size());
  std::iota(waiting.begin(), waiting.end(), 0);

  for (bool first_round = true; !waiting.empty(); first_round = false) {
    std::vector<std::optional<Take>> takes(waiting.size());
    const auto audition = [&](std::size_t i) {
      Casting& sign = cast.signs[waiting[i]];
      try {
        takes[i] = auditions.audition(
            sign.planned, stands.near(sign.planned.node, first_round ? waiting[i] : SIZE_MAX),
            sign.takes);
      } catch (const BadPanorama& error) {
        sign.fate = Fate::kNoPanorama;
        sign.problem = error.what();
      }
    };
    parallel_for(waiting.size(), audition, progress);
    if (first_round) {
      cast.mixture = mixture_of(takes);
      stands.clear();
    }

    // Returns whether the sign must be tried again.
    const auto settle = [&](std::size_t index, const std::optional<Take>& take) {
      Casting& sign = cast.signs[index];
      if (!take) return first_round && sign.fate != Fate::kNoPanorama;
      if (!cast.passes(*take)) {
        sign.takes.push_back(*take);
        sign.fate = Fate::kRejected;
        return sign.takes.size() < kMaxTakes;
      }
      const Stand stand = auditions.stand_of(sign.planned, take->position);
      const auto clashes = [&](const Stand& other) { return clash(stand, other); };
      if (std::ranges::any_of(stands.near(sign.planned.node), clashes)) return true;
      sign.takes.push_back(*take);
      sign.fate = Fate::kStands;
      stands.add(sign.planned.node, index, stand);
      return false;
    };
    std::vector<std::size_t> again;
    for (std::size_t i = 0; i < waiting.size(); ++i) {
      if (settle(waiting[i], takes[i])) again.push_back(waiting[i]);
    }
    waiting = std::move(again);
  }
  return cast;
}

}  // namespace rulenav
