#include "rulenav/association/association.h"

#include <embedded.h>

#include <numeric>

#include "rulenav/association/detail/blend.h"
#include "rulenav/association/detail/readings.h"
#include "rulenav/association/detail/tokens.h"
#include "rulenav/inference/transformer.h"

namespace rulenav {
namespace association {

NetworkRisk by_the_network(const Surroundings& around, const Stay& stay, ExitIndex exit) {
  static const Transformer kNetwork(embedded::association_bin());
  const Tokens tokens = tokens_of(around, stay, exit);
  if (tokens.ids.empty()) return {};
  // They are log odds. The move's two are for its being legal. A sign's are for its closing the
  // exit, and for its banning the turn.
  const std::vector<float> scores =
      kNetwork.scores(std::array{tokens.move, tokens.signs, tokens.links}, 1 + tokens.ids.size());
  const auto odds = [&, highest = std::ranges::max(scores)](std::size_t i) {
    return std::exp(static_cast<double>(scores[i] - highest));
  };
  MoveRisk risk;
  double strongest = -1;
  for (std::size_t sign = 1; sign <= tokens.ids.size(); ++sign) {
    const double own = odds(2 * sign) + odds(2 * sign + 1);
    risk.chance += own;
    risk.closed += odds(2 * sign);
    if (own > strongest) risk.cause = tokens.ids[sign - 1];
    strongest = std::max(strongest, own);
  }
  const double total = odds(0) + odds(1) + risk.chance;
  return {{risk.chance / total, risk.closed / total, risk.cause}, tokens.any_real};
}

std::array<double, 3> terms_of(double by_the_network, double by_the_code) {
  const auto log_odds = [](double chance, double least) {
    return std::log((chance + least) / (1 - chance + least));
  };
  return {log_odds(by_the_network, 1e-4), log_odds(by_the_code, 0.02), 1};
}

}  // namespace association

namespace {

MoveRisk blended(const Surroundings& around, const Stay& stay, ExitIndex exit) {
  using namespace association;
  // Below this, no reading by the code could raise a doubt.
  constexpr double kNegligible = 1e-3;
  const NetworkRisk risk = by_the_network(around, stay, exit);
  if (risk.chance < kNegligible) return {risk.chance, risk.closed, risk.cause};
  const auto terms = terms_of(risk.chance, chance_by_the_code(around, stay, exit));
  const auto& weights = around.streets_given ? kBlendOnGivenStreets : kBlendOnDrivenStreets;
  const double log_odds = std::inner_product(terms.begin(), terms.end(), weights.begin(), 0.0);
  // No move is likelier to be forbidden than some sign is to be there.
  const double chance = std::min(1 / (1 + std::exp(-log_odds)), risk.any_real);
  return {chance, risk.closed * chance / risk.chance, risk.cause};
}

/// The network knows places some 10 m apart. Where they are much further or closer, a closure
/// closes the move that passes it, or that leaves no room to stop. Before the first move, one in
/// the road does, as at roadworks.
MoveRisk by_a_closure_ahead(const Surroundings& around, const Stay& stay, ExitIndex exit) {
  constexpr double kLongMove = 20;
  constexpr double kShortMove = 2.5;
  constexpr double kRoomToStop = 6.5;
  constexpr double kFarthestInTheRoad = 30;
  constexpr double kHalfALane = 1.8;
  constexpr double kFarthestKerb = 8;
  const Place& place = around.places[stay.stance.place];
  const auto& next = place.beyond[exit];
  std::optional<double> length =
      next ? (around.places[next->place].position - place.position).length() : around.long_step;
  MoveRisk risk;
  if (around.long_step.value_or(kShortMove) < kShortMove) {
    length = kRoomToStop;
  } else if (length.value_or(kLongMove) < kLongMove) {
    return risk;
  }
  for (const MappedSign* sign : around.signs) {
    const auto [aside, along] = body_from_world(sign->position - place.position, place.exits[exit]);
    if (along < 0 || along > length.value_or(kFarthestInTheRoad) ||
        std::abs(aside) > (length ? kFarthestKerb : kHalfALane))
      continue;
    double closes = 0;
    for (const auto& [category, chance] : sign->odds) {
      if (category != nullptr && category->closes_link && category->restricts(around.traveller))
        closes += chance;
    }
    const double faces = sign->facing.chance_towards(unit_vector(place.exits[exit].opposite()));
    if (closes * faces > risk.chance) risk = {closes * faces, closes * faces, sign->id};
  }
  return risk;
}

}  // namespace

MoveRisk risk_of_move(const Surroundings& surroundings, const Stay& stay, ExitIndex exit) {
  return std::ranges::max(blended(surroundings, stay, exit),
                          by_a_closure_ahead(surroundings, stay, exit), {}, &MoveRisk::chance);
}

}  // namespace rulenav
