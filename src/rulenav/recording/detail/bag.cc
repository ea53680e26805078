#include <opencv2/imgproc.hpp>

#include "rulenav/core/text.h"
#include "rulenav/inference/worker.h"
#include "rulenav/recording/calibration_file.h"
#include "rulenav/recording/detail/sources.h"

namespace rulenav {
namespace {

/// By the name of a ROS encoding: OpenCV's conversion, and the bytes of a pixel.
const std::map<std::string, std::pair<int, int>>& raw_encodings() {
  static const std::map<std::string, std::pair<int, int>> kEncodings{
      {"rgb8", {cv::COLOR_RGB2BGR, 3}},
      {"bgr8", {cv::COLOR_BGRA2BGR, 3}},
      {"rgba8", {cv::COLOR_RGBA2BGR, 4}},
      {"bgra8", {cv::COLOR_BGRA2BGR, 4}},
      {"mono8", {cv::COLOR_GRAY2BGR, 1}},
      {"yuv422", {cv::COLOR_YUV2BGR_UYVY, 2}},
      {"uyvy", {cv::COLOR_YUV2BGR_UYVY, 2}},
      {"yuv422_yuy2", {cv::COLOR_YUV2BGR_YUY2, 2}},
      {"yuyv", {cv::COLOR_YUV2BGR_YUY2, 2}},
      {"nv12", {cv::COLOR_YUV2BGR_NV12, 1}},
      {"nv21", {cv::COLOR_YUV2BGR_NV21, 1}},
      {"bayer_rggb8", {cv::COLOR_BayerRGGB2BGR, 1}},
      {"bayer_bggr8", {cv::COLOR_BayerBGGR2BGR, 1}},
      {"bayer_gbrg8", {cv::COLOR_BayerGBRG2BGR, 1}},
      {"bayer_grbg8", {cv::COLOR_BayerGRBG2BGR, 1}}};
  return kEncodings;
}

/// `layout` has an Image message's encoding, width, height and step.
Image converted(EncodedImage raw, const Json& layout) {
  const auto [conversion, bytes] = raw_encodings().at(layout["encoding"]);
  check_dimensions(layout["width"], layout["height"], {raw.name});
  const cv::Size size(layout["width"], layout["height"]);
  const std::size_t step = layout["step"];
  // In NV12 and NV21, half as many rows of colour follow.
  const bool is_planar =
      conversion == cv::COLOR_YUV2BGR_NV12 || conversion == cv::COLOR_YUV2BGR_NV21;
  const int rows = is_planar ? size.height * 3 / 2 : size.height;
  if (step < 1UZ * bytes * size.width || raw.bytes.size() < step * rows ||
      ((is_planar || bytes == 2) && size.width % 2 != 0) || (is_planar && size.height % 2 != 0))
    Source{raw.name}.fail("the frame's bytes do not fit its size", "Check the camera's driver");
  Image picture;
  cv::cvtColor(cv::Mat(rows, size.width, CV_8UC(bytes), raw.bytes.data(), step), picture,
               conversion);
  return picture;
}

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
    if (bag.contains("camera")) optics = read_calibration(topic("camera"));
    if (bag.contains("odometry")) poses = read_poses(topic("odometry"));
    if (bag.contains("gps")) poses.fixes = read_poses(topic("gps")).fixes;
    if (bag.contains("antenna")) poses.antenna = {bag["antenna"]["right"], bag["antenna"]["ahead"]};
    if (bag.contains("mount")) {
      const Json& own = bag["mount"];
      mount = {{own["right"], own["ahead"]}, own["turn"], own["pitch"], own["roll"]};
    }
  }

 private:
  std::optional<RecordedFrame> read_next(double wanted_from) override {
    const fs::path file = scratch_.path() / "frame";
    const Json answer =
        ask("bag.next_frame", {{"wanted_from", std::max(wanted_from, -1.0)}, {"file", file}});
    if (answer.is_null()) return std::nullopt;
    if (answer.contains("encoding") && !raw_encodings().contains(answer["encoding"])) {
      Source{name_}.fail(
          "its frames are encoded as " + excerpt(answer["encoding"].get<std::string>()),
          "Record them compressed, or as one of " + joined(std::views::keys(raw_encodings())));
    }
    RecordedFrame frame{answer["time"]};
    if (answer["saved"]) {
      frame.picture = [answer,
                       encoded = EncodedImage{formatted("{} at {:.3f} s", name_, frame.time),
                                              read_bytes(file, kMaxImageBytes)}] {
        return answer.contains("encoding") ? converted(encoded, answer) : decode_image(encoded);
      };
    }
    return frame;
  }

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
