#include "rulenav/rules/sign_match.h"

#include "rulenav/rules/turns.h"

namespace rulenav {
namespace {

/// A standard deviation, in degrees.
constexpr double kFacingError = 15;
/// How much likelier a sign is for a rule that the map has than for one that it lacks.
constexpr double kOddsOfAKnownRule = 20;
/// A known rule settles a doubt, but counts in full only for a reading with this share.
constexpr double kFairShare = 0.25;
/// The weights of a sign for those who come the wrong way, and of one for no mapped street.
constexpr double kForNoTraffic = 0.1;
constexpr double kForNoStreet = 0.02;

/// Each reading, with its share of the samples as its chance.
std::vector<SignMatch> readings_about(const StreetPlan& plan, const Category& category,
                                      Vec2 position, Heading facing, double error) {
  constexpr std::array kSteps{-2.0, -1.0, 0.0, 1.0, 2.0};
  std::vector<SignMatch> readings;
  double total = 0;
  for (const auto [right, ahead, turn] : std::views::cartesian_product(kSteps, kSteps, kSteps)) {
    const double weight = std::exp(-(right * right + ahead * ahead + turn * turn) / 2);
    total += weight;
    auto regulation =
        regulation_by(plan, category, position + error * world_from_body({right, ahead}, facing),
                      facing.turned(kFacingError * turn), TrafficSide::kRight);
    if (!regulation) continue;
    auto same = std::ranges::find_if(readings, [&](const SignMatch& each) {
      return each.regulation.has_the_moves_of(*regulation);
    });
    if (same == readings.end()) same = readings.insert(same, {*std::move(regulation)});
    same->chance += weight;
  }
  for (SignMatch& each : readings) each.chance /= total;
  return readings;
}

}  // namespace

std::vector<Move> unmapped_turns(const Graph& graph, const MoveMask& known, const Regulation& ban) {
  const auto turns_round = [&](LinkId link) {
    return manoeuvre_between(graph, ban.approach(), link) == Manoeuvre::kUTurn;
  };
  std::vector<Move> moves = open_moves(graph, known, ban);
  if (!std::ranges::all_of(ban.links, turns_round))
    std::erase_if(moves, [&](Move move) { return turns_round(move.link); });
  return moves;
}

bool is_borne_out(const Graph& graph, const MoveMask& known, const Regulation& regulation) {
  const auto is_closed = [&](LinkId link) { return link && known.is_closed(graph, link); };
  if (regulation.extent != Extent::kTurn) {
    const auto [street, step] = graph.intersections().step_of(regulation.links.front());
    if (!street) return std::ranges::all_of(regulation.links, is_closed);
    return std::ranges::any_of(std::span(graph.intersections()[street].links).first(step + 1),
                               is_closed);
  }
  return unmapped_turns(graph, known, regulation).empty();
}

std::optional<SignMatch> match_sign(const StreetPlan& plan, const MoveMask& known,
                                    const Category& category, Vec2 position, Heading facing,
                                    double error) {
  const Graph& graph = plan.graph();
  std::vector<SignMatch> readings = readings_about(plan, category, position, facing, error);
  double total = kForNoStreet;
  for (auto& [regulation, is_known, chance] : readings) {
    is_known = is_borne_out(graph, known, regulation);
    const auto is_closed = [&](LinkId link) { return known.is_closed(graph, link); };
    if (regulation.approach() && std::ranges::all_of(regulation.approaches, is_closed)) {
      chance *= kForNoTraffic;
    } else if (is_known) {
      chance *= std::lerp(1, kOddsOfAKnownRule, std::min(chance / kFairShare, 1.0));
    }
    total += chance;
  }
  const auto best = std::ranges::max_element(readings, {}, &SignMatch::chance);
  if (best == readings.end() || best->chance < kForNoStreet) return std::nullopt;
  best->chance /= total;
  return std::move(*best);
}

}  // namespace rulenav
