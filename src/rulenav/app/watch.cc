#include "rulenav/recording/watch.h"

#include <print>

#include "rulenav/app/coordinates.h"
#include "rulenav/app/progress_bar.h"
#include "rulenav/app/shared_options.h"
#include "rulenav/benchmark/road_map.h"
#include "rulenav/detection/builtin_reader.h"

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
  for (const auto& [verdict, count] : summary.verdicts) std::println("{:>7}  {}", count, verdict);
  std::vector<std::string> listed = summary.disagreements;
  std::ranges::sort(listed);
  for (const std::string& line : listed | std::views::take(kMostListed)) std::println("{}", line);
  if (listed.size() > kMostListed) std::println("comparison.geojson has the rest.");
  std::println("Wrote {}", options.out.string());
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
  std::optional<osm::RoadMap> map;
  if (!options.map.empty()) map = read_map_or_benchmark(options.map, options.traveller);
  const WatchSummary summary =
      watch(options, reader, catalogue, map ? &*map : nullptr, show_progress("frames"));
  print_summary(summary, options);
  if (summary.failure) throw Error(*summary.failure);
}

}  // namespace

void add_watch(Command& command) {
  auto& arguments = command.calls(watch_recording);
  command.path("SOURCE", arguments.source, "A video, a folder of frames, or a ROS bag").required();
  command.path("--out", arguments.out, "Folder to write; the same command resumes").required();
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
                                           "The camera's, as OpenCV's or ROS's YAML");
  command.number("--fov", arguments.fov, 1, 179, "Or its degrees from left to right")
      .excludes(calibration);
  const Option& poses =
      command.path("--poses", arguments.poses, "Where it was: a TUM file, or a CSV with a header");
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
    command
        .number("--start-time", arguments.start_time, -1e10, 1e10,
                "Of the first frame, in seconds by their clock")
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
