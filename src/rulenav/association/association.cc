#include "rulenav/association/association.h"

#include <embedded.h>

#include "rulenav/association/detail/tokens.h"
#include "rulenav/inference/transformer.h"

namespace rulenav {

namespace {

MoveRisk by_the_network(const Surroundings& surroundings, const Stay& stay, ExitIndex exit) {
  static const Transformer kNetwork(embedded::association_bin());
  const association::Tokens tokens = association::tokens_of(surroundings, stay, exit);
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
  // No move is likelier to be forbidden than some sign is to be there.
  const double total = std::max(odds(0) + odds(1) + risk.chance, risk.chance / tokens.any_real);
  return {risk.chance / total, risk.closed / total, risk.cause};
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
  return std::ranges::max(by_the_network(surroundings, stay, exit),
                          by_a_closure_ahead(surroundings, stay, exit), {}, &MoveRisk::chance);
}

}  // namespace rulenav
