#include "rulenav/mapping/outlooks.h"

namespace rulenav {
namespace {

/// Metres within which a frame counts as a view from a place.
constexpr double kFromThePlace = 2.5;
/// Frames are kept for so many metres of travel, and no more of them than this.
constexpr double kMetresKept = 15;
constexpr std::size_t kMostOutlooks = 512;
/// A frame repeats another within so many metres and degrees.
constexpr double kSameStand = 0.05;
constexpr double kSameOutlook = 0.5;

/// An exit is in view once so many degrees to each side of it are.
constexpr int kMouthDegrees = 15;
/// A sign at a kerb may stand so many degrees from the street that it is for.
constexpr int kKerbDegrees = 45;
/// That of a sign 10 m off, and 1 m above the camera. A frame that lacks it shows road or sky.
constexpr double kSlopeOfSigns = 0.1;

/// In metres: the usual size of a sign, and how far off one that is cut may be and still matter.
constexpr double kUsualSign = 0.64;
constexpr double kFarthestCutSign = 20;

}  // namespace

bool Outlooks::Outlook::covers(Heading way) const {
  return std::ranges::any_of(obstructions.covers, [&](const Obstructions::Cover& cover) {
    return angle_between(robot.facing.turned((cover.left + cover.right) / 2), way) <=
           (cover.right - cover.left) / 2;
  });
}

bool Outlooks::Outlook::shows(Heading way) const {
  constexpr double kRounding = 1e-6;
  return frame.lowest_slope <= kSlopeOfSigns && frame.highest_slope >= kSlopeOfSigns &&
         angle_between(robot.facing.turned(frame.turn), way) <= frame.fov / 2 + kRounding &&
         !covers(way);
}

void Outlooks::move(const Motion& motion) {
  robot_.advance(motion);
  odometer_ += motion.shift.length();
  while (!outlooks_.empty() && odometer_ - outlooks_.front().odometer > kMetresKept)
    outlooks_.pop_front();
}

void Outlooks::add(const Frame& frame, Obstructions obstructions) {
  // So a robot that stands and stares keeps what it saw in other directions.
  std::erase_if(outlooks_, [&](const Outlook& earlier) {
    return (earlier.robot.position - robot_.position).length() < kSameStand &&
           angle_between(earlier.robot.facing.turned(earlier.frame.turn),
                         robot_.facing.turned(frame.turn)) < kSameOutlook &&
           earlier.frame.fov <= frame.fov && earlier.frame.lowest_slope >= frame.lowest_slope &&
           earlier.frame.highest_slope <= frame.highest_slope &&
           earlier.obstructions.covers.size() >= obstructions.covers.size();
  });
  if (outlooks_.size() >= kMostOutlooks) outlooks_.pop_front();
  outlooks_.push_back(
      {robot_, odometer_,
       Frame{frame.offset, frame.turn, frame.fov, frame.lowest_slope, frame.highest_slope},
       std::move(obstructions)});
}

void Outlooks::arrive(bool afresh) {
  place_ = robot_;
  for (Outlook& outlook : outlooks_) outlook.superseded = outlook.superseded || afresh;
}

bool Outlooks::is_from_the_place(const Outlook& outlook) const {
  return !outlook.superseded &&
         (outlook.robot.position - place_.position).length() <= kFromThePlace;
}

bool Outlooks::is_shown(double turn) const {
  const Heading way = place_.facing.turned(turn);
  return std::ranges::any_of(
      outlooks_, [&](const Outlook& each) { return is_from_the_place(each) && each.shows(way); });
}

bool Outlooks::has_looked_ahead() const {
  return (robot_.position - place_.position).length() <= kFromThePlace && is_shown(0);
}

std::optional<BlindSpot> Outlooks::out_of_view(double exit) const {
  for (int side = -kMouthDegrees; side <= kMouthDegrees; ++side) {
    if (is_shown(exit + side)) continue;
    // A narrow camera has to take the mouth a part at a time.
    const bool narrow = !outlooks_.empty() && outlooks_.back().frame.fov < 2 * kMouthDegrees;
    return BlindSpot{.turn = narrow ? exit + side : exit};
  }
  return std::nullopt;
}

std::optional<BlindSpot> Outlooks::behind_a_cover(double turn) const {
  for (const Outlook& outlook : outlooks_) {
    if (outlook.obstructions.covers.empty() || !is_from_the_place(outlook)) continue;
    std::vector<double> hidden;
    for (int side = -kKerbDegrees; side <= kKerbDegrees; ++side) {
      if (outlook.covers(place_.facing.turned(turn + side)) && !is_shown(turn + side))
        hidden.push_back(turn + side);
    }
    if (!hidden.empty()) return BlindSpot{.turn = hidden[hidden.size() / 2], .cause = kCoveredPart};
  }
  return std::nullopt;
}

bool Outlooks::was_seen_whole(const Obstructions::CutSign& sign, const Outlook& cut_in) const {
  const double range = kUsualSign / sign.size;
  const Vec2 position = cut_in.robot.position +
                        world_from_body(cut_in.frame.offset, cut_in.robot.facing) +
                        range * unit_vector(cut_in.robot.facing.turned(sign.bearing));
  return std::ranges::any_of(outlooks_, [&](const Outlook& other) {
    const Vec2 line =
        position - other.robot.position - world_from_body(other.frame.offset, other.robot.facing);
    const double depth = dot(line, unit_vector(other.robot.facing.turned(other.frame.turn)));
    // A whole sign's width is left all round, since it is not known how much was cut off.
    const double margin = std::atan2(kUsualSign, line.length()) / kRadiansPerDegree;
    const Heading way = heading_of(line);
    return &other != &cut_in && other.shows(way.turned(-margin)) && other.shows(way) &&
           other.shows(way.turned(margin)) &&
           sign.slope * range - kUsualSign > other.frame.lowest_slope * depth &&
           sign.slope * range + kUsualSign < other.frame.highest_slope * depth;
  });
}

std::optional<BlindSpot> Outlooks::cut_off() const {
  for (const Outlook& outlook : outlooks_) {
    for (const Obstructions::CutSign& sign : outlook.obstructions.cut_signs) {
      if (is_from_the_place(outlook) && sign.size > kUsualSign / kFarthestCutSign &&
          !was_seen_whole(sign, outlook)) {
        return BlindSpot{
            .turn = turn_between(place_.facing, outlook.robot.facing.turned(sign.bearing)),
            .cause = sign.cause};
      }
    }
  }
  return std::nullopt;
}

std::vector<BlindSpot> Outlooks::blind_spots(std::span<const double> exits) const {
  // What is cut off, or is hidden ahead, may be a turn sign, which bears on every exit.
  const std::optional<BlindSpot> of_all = cut_off().or_else([&] { return behind_a_cover(0); });
  std::vector<BlindSpot> spots;
  for (ExitIndex exit = 0; exit < exits.size(); ++exit) {
    std::optional<BlindSpot> spot = of_all ? of_all : behind_a_cover(exits[exit]);
    if (!spot) spot = out_of_view(exits[exit]);
    if (spot) spots.push_back({exit, turn_between({}, Heading(spot->turn)), spot->cause});
  }
  return spots;
}

}  // namespace rulenav
