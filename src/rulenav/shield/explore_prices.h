// What `explore` weighs the ways round by. Prices are metres. `./run bench fit_explore` fits and
// rewrites them.

#pragma once

namespace rulenav {

struct ExplorePrices {
  /// Of a metre that is guessed. A guess is of the shortest way, which a robot seldom finds.
  double unexplored = 1.3;
  /// Of each metre from an unexplored exit to the closed street, so that it does not wander off.
  double remoteness = 0.5;
  /// To a street's next junction and back, where one may turn round nowhere else.
  double to_a_junction_and_back = 180;
  /// Of a move, times the chance that it is forbidden raised to this power. Going round a slight
  /// risk would meet others that are no less.
  double violation = 24000;
  double violation_power = 1.4;
  /// After so many moves of detours, that counts half as much: moves may run out too.
  double caution = 50;
  /// Of going to look again at a move that is believed to be forbidden.
  double checking = 1500;
  /// Beliefs may differ from place to place, so that each sends the robot back to the other. To end
  /// that, an exit costs this more each time that one detour takes it after the third.
  double repeating = 300;
  /// Of handing back where the policy did not mean to go.
  double wrong_place = 3000;
  /// Of handing back before another closure, and of each metre of the street that is skipped.
  double going_round = 300;
  double skipping = 20;
  /// As `caution` is, for those three.
  double patience = 250;
};

}  // namespace rulenav
