
#include "rulenav/core/text.h"
#include "rulenav/inference/worker.h"
#include "rulenav/recording/calibration_file.h"
#include "rulenav/recording/detail/sources.h"

namespace rulenav {
namespace {

class Bag final : public CameraRecording {
 public:
  Bag(const fs::path& path, const RecordingOptions& options) : name_(path) {
    const Json bag = ask("bag.describe", {{"path", fs::absolute(path)},
                                          {"images", options.image_topic},
                                          {"camera_info", options.camera_info_topic},
                                          {"odometry", options.odometry_topic},
                                          {"gps", options.gps_topic},
                                          {"calibration", options.wants_calibration},
                                          {"poses", options.wants_poses},
                                          {"needs_mount", options.needs_mount}});
    frames = bag["frames"];
    start = bag["start"];
    end = bag["end"];
    usual_step = bag["step"];
    warnings = bag["warnings"];
    const auto topic = [&](const char* key) {
      return TextFile{name_ + ' ' + bag[key]["topic"].get<std::string>(), bag[key]["text"]};
    };
    if (bag.contains("camera")) calibration = read_calibration(topic("camera"));
    if (bag.contains("odometry")) poses = read_poses(topic("odometry"));
    if (bag.contains("gps")) poses.fixes = read_poses(topic("gps")).fixes;
    if (bag.contains("antenna")) poses.antenna = {bag["antenna"]["right"], bag["antenna"]["ahead"]};
    if (bag.contains("mount")) {
      const Json& own = bag["mount"];
      mount = {{own["right"], own["ahead"]}, own["turn"], own["pitch"], own["roll"]};
    }
  }

  std::optional<RecordedFrame> next(double wanted_from) override {
    const fs::path file = scratch_.path() / "frame";
    const Json answer =
        ask("bag.next_frame", {{"wanted_from", std::max(wanted_from, -1.0)}, {"file", file}});
    if (answer.is_null()) return std::nullopt;
    RecordedFrame frame{answer["time"]};
    if (answer["saved"]) {
      frame.picture = [encoded = EncodedImage{formatted("{} at {:.3f} s", name_, frame.time),
                                              read_bytes(file, kMaxImageBytes)}] {
        return decode_image(encoded);
      };
    }
    return frame;
  }

 private:
  Json ask(std::string_view task, const Json& arguments) {
    const Json answer = worker_.call(
        task, arguments, "read " + name_,
        "If it is cut short, try `ros2 bag reindex`, `rosbag reindex` or `mcap recover`");
    if (answer.contains("problem"))
      Source{name_}.fail(answer["problem"].get<std::string>(), answer["remedy"].get<std::string>());
    return answer;
  }

  std::string name_;
  ScratchFolder scratch_;
  Worker worker_{Worker::Packages::kBags};
};

}  // namespace

std::unique_ptr<CameraRecording> open_bag(const fs::path& path, const RecordingOptions& options) {
  return std::make_unique<Bag>(path, options);
}

}  // namespace rulenav
