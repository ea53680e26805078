#include "rulenav/recording/detail/localisation.h"

#include "rulenav/recording/detail/visual_odometry.h"
#include "rulenav/streets/track_fitting.h"
#include "rulenav/streets/track_matching.h"
#include "rulenav/streets/track_repair.h"

namespace rulenav {
namespace {

/// Odometry and fixes that differ in scale by more than this factor do not go together.
constexpr double kLargestScale = 1.3;
/// Seconds. Over a longer pause the way across a jump cannot be guessed.
constexpr double kLongestGuessedPause = 1.5;

void tell_of(const TrackRepairs& repairs, std::string_view what, std::string_view remedy,
             std::vector<std::string>& warnings) {
  if (repairs.left_out > 0)
    warnings.push_back(formatted("Outliers left out of the {}: {}.", what, repairs.left_out));
  if (repairs.jumps.empty()) return;
  const PoseJump& first = repairs.jumps.front();
  warnings.push_back(formatted("Jumps in the {}: {}, the first by {:.1f} m at {:.3f} s. {}.", what,
                               repairs.jumps.size(), first.metres, first.time, remedy));
}

/// A logger may have run all day, and far off the map.
void keep_those_near(const CameraRecording& recording, ClockedPoses& poses) {
  constexpr double kSecondsKept = 60;
  if (!poses.has_dates) return;
  std::erase_if(poses.fixes, [&](const Fix& fix) {
    return fix.time < recording.start - kSecondsKept || fix.time > recording.end + kSecondsKept;
  });
}

PoseTrack odometry_track(RecordedPoses& poses, const WatchOptions& options,
                         std::vector<std::string>& warnings) {
  const Source source{options.poses.empty() ? options.source : options.poses};
  const TrackRepairs repairs = repair_odometry(poses.odometry, poses.has_headings);
  for (const PoseJump& jump : repairs.jumps) {
    // Only fixes can tell which side of a correction is right, or where the robot went meanwhile.
    if (poses.has_headings &&
        (!options.origin || (jump.is_reset && jump.pause <= kLongestGuessedPause)))
      continue;
    source.fail(
        formatted("the odometry jumps by {:.1f} m and {:.0f} degrees at {:.3f} s", jump.metres,
                  jump.degrees, jump.time),
        "Give poses that do not jump, as in ROS's `odom` frame, or split the recording there");
  }
  tell_of(repairs, "odometry", "It is joined up there, and x and y go on from before", warnings);
  PoseTrack track = poses.has_headings ? PoseTrack(std::move(poses.odometry))
                                       : PoseTrack::of_rough(std::move(poses.odometry), false);
  if (const auto scale = scale_of(track, poses.fixes);
      scale && !options.origin && (*scale > kLargestScale || *scale < 1 / kLargestScale)) {
    source.fail(formatted("the odometry goes {:.3g} times as far as the fixes do", *scale),
                "Give x and y in metres. A monocular track must be scaled first");
  }
  return track;
}

void match_to(const osm::RoadMap& map, const WatchOptions& options, Localisation& found,
              std::vector<std::string>& warnings) {
  if (found.points.empty()) {
    Source{options.map}.fail(
        "the recording cannot be put on this map, since nothing says where it was made",
        "Give --poses with lat and lng, or odometry with its --origin");
  }
  const LatLng start = found.points.front().location;
  const Graph& graph = map.graph;
  const Rules rules = map.rules();
  std::vector<bool> closed(graph.link_count());
  for (std::size_t i = 0; i < closed.size(); ++i)
    closed[i] = rules.mask().forbidden(graph.link(LinkId(i)).from)[graph.exit_index(LinkId(i))];
  match_track(LinkGrid(graph), found.points, !options.origin, closed);
  const auto off = std::ranges::count(found.points, LinkId(), &TrackPoint::link);
  if (off == std::ssize(found.points)) {
    Source{options.map}.fail(
        formatted("the track, which starts at {:.6f},{:.6f}, is off this map's streets", start.lat,
                  start.lng),
        "Give a map of that area, and check the order of latitude and longitude");
  }
  if (off > 0) {
    warnings.push_back(
        formatted("{:.0f}% of the track is off the map's streets, and is not compared.",
                  std::ceil(100.0 * off / found.points.size())));
  }
}

}  // namespace

Localisation localise(const CameraRecording& recording, const WatchOptions& options,
                      const osm::RoadMap* map, const MotionSource& motion,
                      std::vector<std::string>& warnings) {
  ClockedPoses poses = poses_on_the_frames_clock(recording, options, motion, warnings);
  keep_those_near(recording, poses);
  if (options.origin && poses.odometry.empty())
    throw Error("--origin is for odometry, and there is none", "Give --poses with x and y");
  if (!options.origin)
    tell_of(repair_fixes(poses.fixes), "fixes", "The signs near them have larger errors", warnings);
  Localisation found{.clock_error = poses.clock_error, .clock_offset = poses.clock_offset};
  if (!poses.odometry.empty()) {
    found.track = odometry_track(poses, options, warnings);
    found.points = options.origin
                       ? points_from(found.track, *options.origin, options.origin_heading - 90)
                       : points_by(found.track, poses.fixes, poses.antenna);
  } else if (!poses.fixes.empty()) {
    if (!all_have_headings(poses.fixes)) {
      found.track = visual_odometry(poses.steps, poses.fixes);
      found.points = points_by(found.track, poses.fixes, poses.antenna);
    }
    if (found.points.empty()) {
      found.track = PoseTrack::of_fixes(poses.fixes, poses.antenna);
      found.points = points_of(found.track, poses.fixes);
    }
  }
  if (map != nullptr) match_to(*map, options, found, warnings);
  if (found.points.empty() && !found.track.poses().empty()) {
    warnings.emplace_back(
        "Nothing says where on Earth the odometry is, so positions are its x and y in metres. Give "
        "--origin, or poses with lat and lng.");
  }
  return found;
}

}  // namespace rulenav
