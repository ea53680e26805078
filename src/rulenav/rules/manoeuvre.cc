#include "rulenav/rules/manoeuvre.h"

#include <cmath>

namespace rulenav {

std::vector<Manoeuvre> classify_exits(std::span<const double> turns,
                                      std::optional<ExitIndex> way_back) {
  constexpr double kWidestStraight = 45;
  std::optional<ExitIndex> straight;
  for (ExitIndex exit = 0; exit < turns.size(); ++exit) {
    if (exit == way_back) continue;
    if (!straight || std::abs(turns[exit]) < std::abs(turns[*straight])) straight = exit;
  }
  const bool lone = turns.size() == (way_back ? 2 : 1);
  if (straight && !lone && std::abs(turns[*straight]) > kWidestStraight) straight.reset();

  const double divide = straight ? turns[*straight] : 0;
  std::vector<Manoeuvre> manoeuvres;
  manoeuvres.reserve(turns.size());
  for (const double turn : turns)
    manoeuvres.push_back(turn < divide ? Manoeuvre::kLeft : Manoeuvre::kRight);
  if (straight) manoeuvres[*straight] = Manoeuvre::kStraight;
  if (way_back) manoeuvres[*way_back] = Manoeuvre::kUTurn;
  return manoeuvres;
}

ExitSet exits_outside(std::span<const Manoeuvre> exits, ManoeuvreSet allowed) {
  ExitSet outside;
  for (ExitIndex exit = 0; exit < exits.size(); ++exit)
    outside[exit] = !allowed.contains(exits[exit]);
  return outside;
}

}  // namespace rulenav
