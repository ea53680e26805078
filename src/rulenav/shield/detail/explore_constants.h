// What `explore` assumes of streets that it has not seen. Lengths and prices are metres. They were
// chosen on map2seq's training routes, and on routes generated for Touchdown's graph and real maps.

#pragma once

namespace rulenav::exploring {

// The way through unexplored land.

/// The price of an unexplored metre, so that a street that leads away is given up in the end.
inline constexpr double kCaution = 1.5;
/// Streets are between a grid, for which this would be 2, and straight lines.
inline constexpr double kDiagonal = 1.7;
/// How far a street runs straight on from an exit, and from the forbidden one.
inline constexpr double kStraightRun = 50;
inline constexpr double kForbiddenRun = 55;
inline constexpr double kPriceOfCrossing = 200;
/// The share that is added for running beside a known street.
inline constexpr double kSurchargeBeside = 1;
/// Exits within this distance may be joined by a street that bends, at this price a degree.
inline constexpr double kNear = 70;
inline constexpr double kPriceOfBending = 0.5;
/// Each move costs this, times the square of the chance that it is forbidden. Going round a slight
/// risk would meet others that are no less.
inline constexpr double kPriceOfAViolation = 5000;
/// Beliefs may differ from place to place, so that each sends the robot back to the other. To end
/// that, an exit costs more each time that one detour takes it beyond the usual number.
inline constexpr int kUsualDepartures = 2;
inline constexpr double kPriceOfRepeating = 300;

// The place at which to hand back.

/// A place within this many usual steps of the conflict is the target, and not the one after it.
inline constexpr double kTargetSteps = 1.5;
/// The standard deviation, in degrees, of a street's course from the way its exit points.
inline constexpr double kAskew = 14;
/// A likelihood above the first fits fully, and a fit below the second not at all.
inline constexpr double kFullFit = 0.7;
inline constexpr double kLeastFit = 0.15;
inline constexpr double kPriceOfAWrongPlace = 1500;
inline constexpr double kPriceOfGoingRound = 300;
/// Of each metre of the policy's way that is skipped, where it can be reached and where it is shut.
inline constexpr double kPriceOfSkipping = 20;
inline constexpr double kPriceOfSkippingWhenShut = 2;
/// The share of a risk that counts where the street is closed both ways, so that none can make
/// sure.
inline constexpr double kRiskWhenShut = 0.4;
inline constexpr double kUsualBlock = 400;
/// The chances that a side street reaches a street that it points at, and that the policy would
/// have turned or stopped at a junction that was skipped.
inline constexpr double kChanceOfMeeting = 0.9;
inline constexpr double kChanceOfTurningOff = 0.8;
/// After so many moves of detours, risks count half as much: moves may run out too.
inline constexpr double kPatience = 120;

}  // namespace rulenav::exploring
