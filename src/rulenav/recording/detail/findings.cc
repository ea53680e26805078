#include "rulenav/recording/detail/findings.h"

namespace rulenav {
namespace {

/// Metres to the side of its track within which a sign that faces the robot is for it: four lanes
/// and a verge. One that is further off may be.
constexpr double kFarthestAside = 18;
/// Degrees. Without poses, a sign that was never seen nearer to ahead is likelier for another
/// street.
constexpr double kFarthestBearing = 60;

/// The move that leads that way, by degrees clockwise from ahead.
Manoeuvre move_towards(double degrees) {
  if (std::abs(degrees) < 45) return Manoeuvre::kStraight;
  if (std::abs(degrees) > 135) return Manoeuvre::kUTurn;
  return degrees < 0 ? Manoeuvre::kLeft : Manoeuvre::kRight;
}

std::vector<std::string_view> forbidden_when_faced(const Category& category) {
  std::vector<std::string_view> moves = ManoeuvreSet::all().names();
  for (const std::string_view allowed : category.allows.names()) std::erase(moves, allowed);
  return moves;
}

/// By the way that it faces, and its metres to the right of the robot.
std::vector<std::string_view> forbidden_by(const Category& category, Heading facing,
                                           const TimedPose& robot, double aside) {
  const auto against = [&](Heading way) {
    return move_towards(turn_between(robot.facing, way.opposite()));
  };
  if (is_one_way_arrow(category.name)) return {name_of(against(pointing_of(category, facing)))};
  const Manoeuvre addressed = against(facing);
  if (addressed == Manoeuvre::kStraight) return forbidden_when_faced(category);
  if (category.closes_link && addressed == (aside < 0 ? Manoeuvre::kLeft : Manoeuvre::kRight))
    return {name_of(addressed)};
  return {};
}

/// `robot` is from after the sign was last seen.
bool has_passed(const Finding& sign, const RecordedSign::Stand& stand, const TimedPose& robot) {
  // In metres. The code puts a turn sign at most so far before its junction.
  constexpr double kFarthestJunction = 40;
  constexpr double kAcrossAJunction = 8;
  constexpr double kOutOfReach = 70;
  constexpr double kTurnedOff = 60;
  const Vec2 offset = stand.position - robot.position;
  if (offset.length() > kOutOfReach) return true;
  if (!is_a_turn_sign(*sign.category)) return dot(offset, unit_vector(robot.facing)) < 0;
  const double beyond = dot(offset, unit_vector(stand.facing));
  return angle_between(robot.facing, stand.facing.opposite()) > kTurnedOff ||
         beyond >
             (sign.to_its_junction ? *sign.to_its_junction + kAcrossAJunction : kFarthestJunction);
}

/// Rounded as it is written, so that `review` comes to the same verdicts.
std::pair<LatLng, Heading> place_by(const TrackPoint& point, Vec2 position, Heading facing) {
  const auto [lat, lng] = point.locate(position);
  return {{rounded(lat, 7), rounded(lng, 7)},
          Heading(std::round(facing.turned(point.turn).degrees()))};
}

/// Of a sign that was seen at `time`, if that was truly so many seconds later.
std::pair<LatLng, Heading> place_if_later(const RecordedSign::Stand& stand, double time,
                                          double seconds, const Localisation& where) {
  const std::span<const TimedPose> poses = where.track.poses();
  const auto pose_at = [&](double when) {
    return *std::min(std::ranges::lower_bound(poses, when, {}, &TimedPose::time), poses.end() - 1);
  };
  const TimedPose then = pose_at(time);
  const TimedPose robot = pose_at(time + seconds);
  // Beyond the track's ends it goes on as fast as it does on the other side.
  const double speed =
      (pose_at(time - seconds).position - then.position).length() / std::abs(seconds);
  const Vec2 seen = body_from_world(stand.position - then.position, then.facing) +
                    Vec2{0, speed * (time + seconds - robot.time)};
  return place_by(point_at(where.points, robot.time),
                  robot.position + world_from_body(seen, robot.facing), stand.facing);
}

}  // namespace

void locate(Finding& sign, const Localisation& where) {
  /// Nine in ten errors are within so many standard deviations.
  constexpr double kNineInTen = 1.645;
  if (!sign.stand) return;
  const RecordedSign::Stand stand = *sign.stand;
  sign.compass = stand.facing;
  sign.error = stand.error;
  if (where.points.empty()) return;
  const TrackPoint& near = point_at(where.points, sign.best_time);
  std::tie(sign.location, sign.compass) = place_by(near, stand.position, stand.facing);
  double slide = 0;
  for (const double share : {-1.0, -0.5, 0.5, 1.0}) {
    if (where.clock_error == 0) break;
    const auto other = place_if_later(stand, sign.best_time, share * where.clock_error, where);
    if (!where.clock_offset) {
      sign.other_places.push_back(other);
    } else {
      slide =
          std::max(slide, LocalPlane(other.first).project(near.locate(stand.position)).length());
    }
  }
  sign.error =
      rounded(std::hypot(stand.error, near.error_at(stand.position), slide / kNineInTen), 2);
}

void interpret(Finding& sign, const Localisation& where, Traveller traveller) {
  const Category& category = *sign.category;
  if (!category.restricts(traveller)) {
    if (sign.risk(traveller) >= kLeastReportedChance)
      sign.doubt = formatted("a sign that was read as {} may be a restriction", category.name);
    return;
  }
  const std::optional<TimedPose> nearest = where.track.at(sign.best_time);
  if (!sign.stand || !nearest) {
    if (sign.least_bearing > kFarthestBearing) {
      sign.doubt = formatted("a {} was seen only to the side", category.name);
    } else {
      sign.forbids[sign.first_time] = forbidden_when_faced(category);
    }
    return;
  }
  const RecordedSign::Stand& stand = *sign.stand;
  const auto aside_of = [&](const TimedPose& robot) {
    return body_from_world(stand.position - robot.position, robot.facing).x;
  };
  const auto forbidden_at = [&](const TimedPose& robot) {
    return forbidden_by(category, stand.facing, robot, aside_of(robot));
  };
  if (const double aside = std::abs(aside_of(*nearest)); aside > kFarthestAside) {
    if (!forbidden_at(*nearest).empty())
      sign.doubt = formatted("a {} stands {:.0f} m to the side", category.name, aside);
    return;
  }
  sign.forbids[sign.first_time] = forbidden_at(where.track.at(sign.first_time).value_or(*nearest));
  const std::span<const TimedPose> poses = where.track.poses();
  for (const TimedPose& robot : std::span(
           std::ranges::upper_bound(poses, sign.first_time, {}, &TimedPose::time), poses.end())) {
    if (robot.time > sign.last_time && has_passed(sign, stand, robot)) {
      sign.passed_time = robot.time;
      return;
    }
    if (auto moves = forbidden_at(robot); moves != sign.forbids.rbegin()->second)
      sign.forbids[robot.time] = std::move(moves);
  }
  sign.passed_time = std::numeric_limits<double>::infinity();
}

bool look_alike(const Finding& a, const Finding& b) {
  constexpr double kSameFacing = 60;
  if (is_one_way_arrow(a.category->name) && is_one_way_arrow(b.category->name))
    return angle_between(pointing_of(*a.category, a.compass), pointing_of(*b.category, b.compass)) <
           kSameFacing;
  return a.category == b.category && angle_between(a.compass, b.compass) < kSameFacing;
}

std::vector<Finding> distinct_signs(std::vector<Finding>& passes) {
  constexpr double kSameStand = 2;
  constexpr double kFarthestTwin = 6;
  std::ranges::stable_sort(passes, std::greater(),
                           [](const Finding& sign) { return sign.best.pixels; });
  std::vector<Finding> signs;
  std::optional<LocalPlane> plane;
  PointGrid<std::tuple<std::size_t, Vec2, double>> grid;
  for (Finding& pass : passes) {
    pass.id = signs.size();
    if (pass.stand) {
      const RecordedSign::Stand stand = *pass.stand;
      if (pass.location && !plane) plane.emplace(*pass.location);
      const Vec2 point = plane && pass.location ? plane->project(*pass.location) : stand.position;
      for (const auto& [index, there, error] : grid.near(point, kFarthestTwin)) {
        if ((there - point).length() < kSameStand + error + stand.error &&
            look_alike(signs[index], pass))
          pass.id = index;
      }
      if (pass.id == signs.size()) grid.add(point, {pass.id, point, stand.error});
    }
    if (pass.id == signs.size()) {
      signs.push_back(pass);
      continue;
    }
    Finding& sign = signs[pass.id];
    sign.frames += pass.frames;
    sign.plates += pass.plates;
    sign.probability = std::max(sign.probability, pass.probability);
    sign.first_time = std::min(sign.first_time, pass.first_time);
    sign.last_time = std::max(sign.last_time, pass.last_time);
  }
  std::ranges::stable_sort(signs, {}, &Finding::first_time);
  std::vector<std::size_t> ids(signs.size());
  for (auto [index, sign] : std::views::enumerate(signs)) sign.id = ids[sign.id] = index + 1;
  for (Finding& pass : passes) pass.id = ids[pass.id];
  return signs;
}

}  // namespace rulenav
