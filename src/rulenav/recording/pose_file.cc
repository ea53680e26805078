#include "rulenav/recording/pose_file.h"

#include <Eigen/Geometry>
#include <set>

#include "rulenav/core/text.h"
#include "rulenav/recording/detail/gpx.h"
#include "rulenav/recording/detail/pose_header.h"
#include "rulenav/recording/instant.h"

namespace rulenav {
namespace {

using enum pose_table::Column;

/// Metres.
constexpr double kFarthest = 1e8;

struct FullPose {
  double time;
  Eigen::Vector3d position;
  Eigen::Matrix3d axes;  ///< The body's x, y and z, as columns.
};

/// Visual odometry gives the poses of the camera's optical frame, often from the first of them. It
/// shows by moving along its z axis.
std::vector<TimedPose> on_the_ground(std::span<const FullPose> poses, const Source& source) {
  constexpr double kLeastClimb = 5;
  Eigen::Vector3d travel = Eigen::Vector3d::Zero();
  Eigen::Matrix3d axes = Eigen::Matrix3d::Zero();
  for (const auto& [before, after] : poses | std::views::pairwise) {
    travel += before.axes.transpose() * (after.position - before.position);
    axes += before.axes;
  }
  const bool optical = travel.z() > travel.head<2>().norm() && travel.z() > 1;
  const Eigen::Vector3d upright = axes.col(optical ? 1 : 2);
  const bool optical_world = std::abs(upright.y()) > std::abs(upright.z());
  const auto flat = [&](const Eigen::Vector3d& v) {
    return optical_world ? Vec2{v.z(), -v.x()} : Vec2{v.x(), v.y()};
  };
  double climb = 0;
  double way = 0;
  for (const FullPose& pose : poses) {
    const Eigen::Vector3d offset = pose.position - poses.front().position;
    climb = std::max(climb, std::abs(optical_world ? offset.y() : offset.z()));
    way = std::max(way, flat(offset).length());
  }
  if (climb > std::max(way, kLeastClimb))
    source.fail("the track climbs further than it goes", "Give poses in a frame with z up");
  std::vector<TimedPose> flattened;
  for (const FullPose& pose : poses)
    flattened.push_back(
        {pose.time, flat(pose.position), heading_of(flat(pose.axes.col(optical ? 2 : 0)))});
  return flattened;
}

/// Angles in the wrong unit or sense would put every sign in the wrong place.
void check_headings(const PoseTrack& track, const Source& source) {
  constexpr double kLargestSlip = 30;
  const double slip = track.heading_error();
  if (slip <= kLargestSlip) return;
  source.fail(
      formatted("the robot mostly faces {:.0f} degrees off the way that it goes", slip),
      "`yaw` is in radians anticlockwise from the x axis, `yaw_deg` likewise in degrees, and "
      "`heading` in degrees clockwise from north. Without them, it faces the way that it goes");
}

class PoseRows {
 public:
  explicit PoseRows(const pose_table::Header& header) : header_(header) {}

  void add(const Row& row) {
    const auto has = [&](pose_table::Column column) { return !row.text(column).empty(); };
    if (!header_.is_named && (!has(kQw) || has(kYaw))) {
      row.source().fail("the columns have no names, and are not TUM's eight",
                        "Add a header, such as time,x,y,yaw or time,lat,lng");
    }
    const std::optional<double> instant = parse_instant(row.text(kTime));
    if (!instant && row.text(kTime).contains(':')) {
      row.source().fail(excerpt(row.text(kTime)) + " is no time that can be read in only one way",
                        "Write it like 2026-05-01T14:30:05Z, or give seconds");
    }
    poses_.has_dates = poses_.has_dates || instant;
    const double time = instant ? *instant : as_seconds(number(row, kTime));
    if (time < latest_) {
      row.source().fail(formatted("the clock goes back by {:.3f} s", latest_ - time),
                        "Sort the rows by time, or split the recording where its clock was set");
    }
    latest_ = time;
    std::optional<Heading> facing;
    if (has(kHeading)) facing = Heading(number(row, kHeading));
    if (has(kYaw)) facing = Heading(90 - number(row, kYaw) / kRadiansPerDegree);
    if (has(kX) || has(kY)) add_odometry(row, time, facing);
    if (has(kLat) || has(kLng)) add_fix(row, time, has(kX) ? std::nullopt : facing);
  }

  RecordedPoses finish(const Source& source) && {
    if (poses_.odometry.empty() && poses_.fixes.empty())
      source.fail("it holds no pose",
                  "Give the columns time,x,y,yaw or time,lat,lng, or a TUM file");
    if (!full_.empty() && full_.size() == poses_.odometry.size())
      poses_.odometry = on_the_ground(full_, source);
    if (poses_.has_headings) check_headings(PoseTrack::of_rough(poses_.odometry, true), source);
    if (!poses_.fixes.empty() && poses_.odometry.empty() && all_have_headings(poses_.fixes)) {
      check_headings(PoseTrack::of_fixes(poses_.fixes), source);
    }
    poses_.by_frame = header_.by_frame;
    return std::move(poses_);
  }

 private:
  double number(const Row& row, pose_table::Column column) const {
    return row.number(column) * header_.scales.at(column);
  }

  void add_odometry(const Row& row, double time, std::optional<Heading> facing) {
    if (!poses_.odometry.empty() && poses_.odometry.back().time == time) return;
    const Vec2 position{number(row, kX), number(row, kY)};
    if (!(position.length() < kFarthest)) row.source().fail("this is not on Earth", "Give metres");
    const bool has_quaternion = !row.text(kQw).empty();
    if (poses_.odometry.empty()) poses_.has_headings = facing || has_quaternion;
    if (poses_.has_headings != (facing || has_quaternion))
      row.source().fail("only some rows say which way the robot faces",
                        "Say it in all, or in none");
    const Eigen::Quaterniond turn =
        has_quaternion
            ? Eigen::Quaterniond(row.number(kQw), row.number(kQx), row.number(kQy), row.number(kQz))
            : Eigen::Quaterniond::Identity();
    // Odometry that has lost its track writes zeros.
    if (turn.norm() == 0) return;
    poses_.odometry.push_back({time, position, facing.value_or(Heading())});
    if (!has_quaternion) return;
    if (!(std::abs(turn.norm() - 1) < 0.05))
      row.source().fail("qx, qy, qz and qw are not a unit quaternion", "Check the columns");
    full_.push_back({time,
                     {position.x, position.y, row.text(kZ).empty() ? 0 : number(row, kZ)},
                     turn.normalized().toRotationMatrix()});
  }

  void add_fix(const Row& row, double time, std::optional<Heading> facing) {
    const LatLng location{number(row, kLat), number(row, kLng)};
    if (std::abs(location.lat) > 90 || std::abs(location.lng) > 180)
      row.source().fail("this is no latitude and longitude", "Give degrees");
    // A receiver that does not know its error writes 0 or -1 for that, and one without a fix writes
    // zeros.
    constexpr double kLargestError = 1e7;
    const double error = row.text(kAccuracy).empty() ? 0 : number(row, kAccuracy);
    if ((location.lat != 0 || location.lng != 0) &&
        (poses_.fixes.empty() || poses_.fixes.back().time < time))
      poses_.fixes.push_back(
          {time, location, facing, error > 0 ? std::min(error, kLargestError) : kUsualFixError});
  }

  pose_table::Header header_;
  double latest_ = -std::numeric_limits<double>::infinity();
  RecordedPoses poses_;
  std::vector<FullPose> full_;
};

/// Those of a line with spaces between them. None if any word is no number.
std::vector<double> numbers_in(std::string_view line) {
  std::vector<double> numbers;
  for (const std::string& word : cells_of(line, ' ')) {
    const std::optional<double> number = parse_number(word);
    if (!number) return {};
    numbers.push_back(*number);
  }
  return numbers;
}

/// KITTI's odometry has a line for each frame: the three rows of world from camera.
constexpr std::size_t kKittiColumns = 12;

RecordedPoses read_kitti_poses(const TextFile& file) {
  std::vector<FullPose> poses;
  for (const auto [index, line] : std::views::enumerate(lines_of(file.text))) {
    if (trimmed(line).empty() || line.starts_with('#')) continue;
    std::vector<double> numbers = numbers_in(line);
    const bool is_whole = numbers.size() == kKittiColumns;
    numbers.resize(kKittiColumns);
    const Eigen::Matrix<double, 3, 4, Eigen::RowMajor> pose(numbers.data());
    if (!is_whole || !pose.leftCols<3>().isUnitary(0.05) || !(pose.col(3).norm() < kFarthest)) {
      Source{file.name, index + 1UZ}.fail(
          "these are not KITTI's twelve numbers of a pose",
          "If the file is another kind, add a header such as time,x,y,yaw");
    }
    poses.push_back({static_cast<double>(poses.size()), pose.col(3), pose.leftCols<3>()});
  }
  return {.odometry = on_the_ground(poses, {file.name}), .has_headings = true, .by_frame = true};
}

/// A file for each frame, which begins with latitude, longitude, altitude, roll, pitch and yaw.
RecordedPoses read_oxts(const fs::path& folder) {
  constexpr std::size_t kColumnsOfOxts = 30;
  constexpr std::size_t kPositionAccuracy = 23;
  std::set<fs::path> files;
  for (const fs::path& file :
       fs::directory_iterator(fs::is_directory(folder / "data") ? folder / "data" : folder)) {
    if (file.extension() == ".txt" && parse_number(file.stem().string())) files.insert(file);
  }
  if (files.empty())
    Source{folder}.fail("this folder is not KITTI's `oxts`", "Give a file of poses");
  RecordedPoses poses{.by_frame = true};
  for (const fs::path& file : files) {
    const std::vector<double> own = numbers_in(trimmed(read_text(file).text));
    if (own.size() != kColumnsOfOxts || std::abs(own[0]) > 90 || std::abs(own[1]) > 180)
      Source{file, 1}.fail("these are not the 30 numbers of KITTI's `oxts`", "Copy it again");
    poses.fixes.push_back({static_cast<double>(poses.fixes.size()),
                           {own[0], own[1]},
                           Heading(90 - own[5] / kRadiansPerDegree),
                           own[kPositionAccuracy] > 0 ? own[kPositionAccuracy] : kUsualFixError});
  }
  return poses;
}

}  // namespace

double as_seconds(double stamp) {
  constexpr double kLatestSecond = 1e11;
  while (stamp > kLatestSecond) stamp /= 1000;
  return stamp;
}

RecordedPoses read_poses_at(const fs::path& path) {
  return fs::is_directory(path) ? read_oxts(path) : read_poses(read_text(path));
}

RecordedPoses read_poses(TextFile file) {
  std::string_view text = trimmed(file.text);
  if (text.starts_with('<') || folded(file.name).ends_with(".gpx"))
    return {.fixes = read_gpx(file), .has_dates = true};
  if (numbers_in(take_line(text)).size() == kKittiColumns) return read_kitti_poses(file);
  PoseRows rows(pose_table::standardise_header(file));
  for_each_row(file, pose_table::layout(), [&](const Row& row) { rows.add(row); });
  return std::move(rows).finish({file.name});
}

}  // namespace rulenav
