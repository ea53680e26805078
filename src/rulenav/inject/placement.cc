#include "rulenav/inject/placement.h"

#include <numeric>

namespace rulenav {
namespace {

/// Signs whose nodes are farther apart cannot clash.
constexpr double kClashRange = 30;

/// Where the signs placed so far stand, for finding those that a new one could clash with.
class OccupiedSites {
 public:
  explicit OccupiedSites(const Graph& graph) : plan_(graph) {}

  void add(NodeId node, std::size_t sign, const PlateSite& stand) {
    by_node_.emplace(node.index(), std::pair(sign, stand));
  }

  /// The sites near `node` of the signs whose index is below `before`.
  std::vector<PlateSite> near(NodeId node, std::size_t before = SIZE_MAX) const {
    std::vector<PlateSite> sites;
    for (const NodeId other : plan_.nodes_near(plan_.graph().position(node), kClashRange)) {
      const auto [first, last] = by_node_.equal_range(other.index());
      for (const auto& [sign, stand] : std::ranges::subrange(first, last) | std::views::values) {
        if (sign < before) sites.push_back(stand);
      }
    }
    return sites;
  }

  void clear() { by_node_.clear(); }

 private:
  StreetPlan plan_;
  std::multimap<std::size_t, std::pair<std::size_t, PlateSite>> by_node_;
};

/// At first each sign keeps clear of where the earlier ones mean to stand, which saves rounds.
OccupiedSites planned_sites(const Graph& graph, std::span<const Sign> planned,
                            const PlacementSearch& search) {
  OccupiedSites sites(graph);
  for (std::size_t i = 0; i < planned.size(); ++i)
    sites.add(planned[i].reader(), i, search.stand_of(planned[i], planned[i].position));
  return sites;
}

std::optional<Mixture> mixture_of(std::span<const std::optional<PlacementAttempt>> takes) {
  std::vector<double> scores;
  for (const std::optional<PlacementAttempt>& attempt : takes) {
    if (attempt && attempt->score) scores.push_back(*attempt->score);
  }
  return fit_mixture(scores);
}

}  // namespace

Sign PlacedSign::standing() const {
  Sign posting = planned;
  posting.position = takes.back().position;
  return posting;
}

bool PlacedSign::moved() const {
  return fate == PlacementStatus::kStands && (takes.back().position.lat != planned.position.lat ||
                                              takes.back().position.lng != planned.position.lng);
}

bool Placement::passes(const PlacementAttempt& attempt) const {
  if (attempt.is_final) return true;
  return attempt.likeness >= kLeastLikeness &&
         !(mixture && attempt.score && mixture->rejects(*attempt.score));
}

void make_first_attempts(const Graph& graph, std::span<const Sign> planned,
                         const PlacementSearch& search, Shard shard, const Progress& progress) {
  const OccupiedSites sites = planned_sites(graph, planned, search);
  const auto attempt_one = [&](std::size_t i) {
    try {
      if (shard.holds(i)) search.place(planned[i], sites.near(planned[i].reader(), i), {});
    } catch (const BadPanorama&) {  // NOLINT(bugprone-empty-catch): place_signs reports it
    }
  };
  parallel_for(planned.size(), attempt_one, progress);
}

Placement place_signs(const Graph& graph, std::span<const Sign> planned,
                      const PlacementSearch& search, const Progress& progress) {
  Placement placement;
  OccupiedSites sites = planned_sites(graph, planned, search);
  for (const Sign& posting : planned) placement.signs.push_back({posting});
  std::vector<std::size_t> waiting(planned.size());
  std::iota(waiting.begin(), waiting.end(), 0);

  for (bool first_round = true; !waiting.empty(); first_round = false) {
    std::vector<std::optional<PlacementAttempt>> takes(waiting.size());
    const auto attempt_one = [&](std::size_t i) {
      PlacedSign& sign = placement.signs[waiting[i]];
      try {
        takes[i] = search.place(
            sign.planned, sites.near(sign.planned.reader(), first_round ? waiting[i] : SIZE_MAX),
            sign.takes);
      } catch (const BadPanorama& error) {
        sign.fate = PlacementStatus::kNoPanorama;
        sign.problem = error.what();
      }
    };
    parallel_for(waiting.size(), attempt_one, progress);
    if (first_round) {
      placement.mixture = mixture_of(takes);
      sites.clear();
    }

    // Returns whether the sign must be tried again.
    const auto settle = [&](std::size_t index, const std::optional<PlacementAttempt>& attempt) {
      PlacedSign& sign = placement.signs[index];
      if (!attempt) return first_round && sign.fate != PlacementStatus::kNoPanorama;
      if (!placement.passes(*attempt)) {
        sign.takes.push_back(*attempt);
        sign.fate = PlacementStatus::kRejected;
        return sign.takes.size() < kMaxAttempts;
      }
      const PlateSite stand = search.stand_of(sign.planned, attempt->position);
      const auto clashes = [&](const PlateSite& other) { return clash(stand, other); };
      if (is_at_fixed_stand(sign.planned, graph) &&
          std::ranges::any_of(sites.near(sign.planned.reader()), clashes))
        return true;
      sign.takes.push_back(*attempt);
      sign.fate = PlacementStatus::kStands;
      sites.add(sign.planned.reader(), index, stand);
      return false;
    };
    std::vector<std::size_t> again;
    for (std::size_t i = 0; i < waiting.size(); ++i) {
      if (settle(waiting[i], takes[i])) again.push_back(waiting[i]);
    }
    waiting = std::move(again);
  }
  return placement;
}

}  // namespace rulenav
