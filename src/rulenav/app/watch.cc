#include "rulenav/recording/watch.h"

#include <print>

#include "rulenav/app/coordinates.h"
#include "rulenav/app/progress_bar.h"
#include "rulenav/app/review.h"
#include "rulenav/app/shared_options.h"
#include "rulenav/detection/builtin_reader.h"
#include "rulenav/recording/instant.h"
#include "rulenav/recording/live.h"

namespace rulenav::app {
namespace {

struct WatchArguments : WatchOptions {
  fs::path reader;
  Inputs inputs;
  // As REP 103 has them, but in degrees.
  std::optional<double> x;
  std::optional<double> y;
  std::optional<double> yaw;
  std::optional<double> pitch;
  std::optional<double> roll;
};

void print_summary(const WatchSummary& summary, const WatchOptions& options) {
  constexpr std::size_t kMostListed = 30;
  for (const std::string& warning : summary.warnings) warn(warning);
  std::println("Frames: {}, of which {} were read. Signs: {}, of which {} restrict the traveller.",
               summary.frames, summary.frames_read, summary.signs, summary.restrictions);
  if (summary.clock_offset)
    std::println("By the pictures' motion, the frames are {:+.1f} s from their stated time.",
                 *summary.clock_offset);
  for (const auto& [verdict, count] : summary.verdicts) std::println("{:>7}  {}", count, verdict);
  std::vector<std::string> listed = summary.disagreements;
  std::ranges::sort(listed);
  for (const std::string& line : listed | std::views::take(kMostListed)) std::println("{}", line);
  if (listed.size() > kMostListed) std::println("comparison.geojson has the rest.");
  std::println("Wrote {}", options.out.string());
}

/// Standard output has only the lines of JSON.
void follow_live(const WatchOptions& options, const SignReader& reader,
                 const Catalogue& catalogue) {
  const WatchSummary summary = watch_live(options, reader, [](const Json& line) {
    std::println("{}", json_text(line));
    if (std::fflush(stdout) != 0)
      throw Error("cannot write to standard output", "Check what reads it");
  });
  std::println(stderr, "The stream has ended. Frames: {}, of which {} were read.", summary.frames,
               summary.frames_read);
  if (!options.out.empty())
    write_review({&options.out, 1}, catalogue, nullptr, options.out, stderr);
  if (summary.failure) throw Error(*summary.failure);
}

void watch_recording(const WatchArguments& arguments) {
  WatchOptions options = static_cast<const WatchOptions&>(arguments);
  const auto opposite = [](std::optional<double> value) { return value.transform(std::negate()); };
  options.mount = {opposite(arguments.y), arguments.x, opposite(arguments.yaw),
                   opposite(arguments.pitch), arguments.roll};
  const Catalogue catalogue = arguments.inputs.read_catalogue();
  const BuiltinReader reader(catalogue, arguments.reader.empty()
                                            ? ReaderWeights::built_in()
                                            : ReaderWeights::read(arguments.reader));
  if (!options.out.empty()) check_review_folder(options.out);
  if (is_live(options.source)) {
    follow_live(options, reader, catalogue);
    return;
  }
  if (options.out.empty()) throw Error("a recording's signs need a folder", "Give --out");
  const std::optional<osm::RoadMap> map = read_map_to_review(options.map, options.traveller);
  const WatchSummary summary = watch(options, reader, catalogue, map ? &*map : nullptr,
                                     {show_progress("motion"), show_progress("frames")});
  print_summary(summary, options);
  write_review({&options.out, 1}, catalogue, map ? &*map : nullptr, options.out, stdout);
  if (summary.failure) throw Error(*summary.failure);
}

/// Seconds, or a date and time.
Option& bind_time(Command& command, const std::string& name, std::optional<double>& time,
                  const std::string& help) {
  return command.options.emplace_back(
      name, Option::Type::kText, help, "", [&time](const Value& given) {
        constexpr double kFarthestTime = 1e10;
        const std::string* text = std::get_if<std::string>(&given);
        const std::string_view words = text != nullptr ? trimmed(*text) : "";
        time = parse_instant(words).or_else([&] { return parse_number(words); });
        if (const double* seconds = std::get_if<double>(&given)) time = *seconds;
        if (!time || std::abs(*time) > kFarthestTime)
          throw std::invalid_argument(
              excerpt(words) + " is neither seconds nor a time such as 2026-05-01T14:30:05+02:00");
      });
}

}  // namespace

void add_watch(Command& command) {
  auto& arguments = command.calls(watch_recording);
  command
      .path("SOURCE", arguments.source,
            "A video, a folder of frames or a ROS bag; live, a camera's device, or - for a stream")
      .required();
  command.path("--out", arguments.out,
               "Folder to write; the same command resumes. Optional when live");
  command.flag("--overwrite", arguments.overwrite, "Replace another recording's signs in --out");
  command.path("--map", arguments.map, "An OpenStreetMap extract to compare the signs with");
  command.choice("--traveller", arguments.traveller, "Whom the signs must bind (default car)");
  command
      .number("--rate", arguments.rate, 0.1, 1000, "Frames to read in each second of the recording")
      .rare();
  command
      .number("--fps", arguments.recording.fps, 0.001, 1000,
              "Frames taken in each second, in place of their own times")
      .rare();
  command.path("--reader", arguments.reader, "A folder made by `./run train`, for the built-in one")
      .rare();
  const Option& calibration = command.path("--calibration", arguments.calibration,
                                           "The camera's, from OpenCV, ROS, Kalibr or KITTI");
  command.number("--fov", arguments.fov, 1, 220, "Or its degrees from left to right")
      .excludes(calibration);
  command.choice("--lens", arguments.lens, "If neither the frames nor the calibration say");
  command.text("--camera", arguments.camera, "One of several in Kalibr's file, such as cam1")
      .rare()
      .needs(calibration);
  const Option& poses = command.path(
      "--poses", arguments.poses, "Where it was: GPX, a TUM or KITTI file, or a CSV with a header");
  arguments.inputs.bind_catalogues(command);
  command.group("MOUNT", [&] {
    command.number("--camera-x", arguments.x, -50, 50, "Metres ahead of the poses");
    command.number("--camera-y", arguments.y, -50, 50, "Metres to their left");
    command.number("--camera-yaw", arguments.yaw, -180, 180,
                   "Degrees that it is turned to the left");
    command.number("--camera-pitch-down", arguments.pitch, -60, 60,
                   "Degrees that it is tilted down");
    command.number("--camera-roll", arguments.roll, -180, 180,
                   "Degrees that its right side is lowered; 180 if upside down");
  });
  command.group("POSES", [&] {
    bind_time(command, "--start-time", arguments.start_time,
              "Of the first frame: in ISO 8601, or in seconds by their clock")
        .needs(poses);
    command
        .flag("--exact-clock", arguments.exact_clock,
              "Take the frames' times as they are, and do not check them by the pictures")
        .needs(poses);
    const Option* origin = &bind_coordinates(command, "--origin", arguments.origin,
                                             "LAT,LNG of the odometry's (0, 0)");
    command
        .number("--origin-heading", arguments.origin_heading, -360, 360,
                "Degrees clockwise from north of its x axis")
        .needs(*origin);
  });
  command.group("BAGS", [&] {
    command.text("--image-topic", arguments.recording.image_topic, "An Image or CompressedImage");
    command.text("--camera-info-topic", arguments.recording.camera_info_topic, "Its CameraInfo");
    command.text("--odometry-topic", arguments.recording.odometry_topic,
                 "An Odometry or PoseStamped");
    command.text("--gps-topic", arguments.recording.gps_topic, "A NavSatFix");
  });
}

}  // namespace rulenav::app
