#include "rulenav/recording/recording.h"

#include "rulenav/core/hash.h"
#include "rulenav/core/text.h"
#include "rulenav/recording/detail/sources.h"

namespace rulenav {
namespace {

bool is_bag_file(const fs::path& path) {
  const std::string extension = folded(path.extension().string());
  return extension == ".mcap" || extension == ".db3" || extension == ".bag";
}

std::vector<fs::path> files_of(const fs::path& path) {
  if (!fs::is_directory(path)) return {path};
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(path)) {
    const bool is_ours =
        is_image_name(entry) || is_bag_file(entry) || entry.path().extension() == ".zstd";
    if (is_ours && entry.is_regular_file() && !entry.path().filename().string().starts_with('.'))
      files.push_back(entry);
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace

std::optional<RecordedFrame> CameraRecording::next(double wanted_from) {
  if (previewed_.empty()) {
    if (preview_failure_) throw Error(*preview_failure_);
    return preview_ended_ ? std::nullopt : read_next(wanted_from);
  }
  RecordedFrame frame = std::move(previewed_.front());
  previewed_.pop_front();
  if (frame.time < wanted_from) frame.picture = {};
  return frame;
}

std::vector<Image> CameraRecording::preview(std::size_t count) {
  try {
    while (previewed_.size() < count && !preview_ended_) {
      std::optional<RecordedFrame> frame = read_next(std::numeric_limits<double>::lowest());
      preview_ended_ = !frame;
      if (frame) previewed_.push_back(*std::move(frame));
    }
  } catch (const Error& error) {
    preview_failure_ = error;
    preview_ended_ = true;
  }
  std::vector<Image> pictures;
  for (const RecordedFrame& frame : previewed_) {
    try {
      pictures.push_back(frame.picture());
    } catch (const Error&) {
      // It is named when its turn comes.
      continue;
    }
  }
  return pictures;
}

void CameraRecording::set_times(std::vector<double> all) {
  times = std::move(all);
  frames = times.size();
  start = times.front();
  end = times.back();
  usual_step =
      median_of({std::from_range,
                 times | std::views::pairwise_transform([](double a, double b) { return b - a; })});
}

std::unique_ptr<CameraRecording> open_recording(const fs::path& path,
                                                const RecordingOptions& options) {
  if (!fs::is_directory(path) && !fs::is_regular_file(path))
    Source{path}.fail("there is no such file or folder", "Check the path");
  const std::vector<fs::path> files = files_of(path);
  const bool is_bag =
      !std::ranges::all_of(files, is_image_name) && (is_bag_file(path) || fs::is_directory(path));
  const bool is_video = !is_bag && !fs::is_directory(path) && !is_image_name(path);
  if (files.empty())
    Source{path}.fail("it holds no frames and no bag",
                      "Give a video, a folder of pictures or a ROS bag");
  if (options.fps && is_bag)
    Source{path}.fail("its frames have times of their own", "Leave out --fps");
  if (!is_bag && !(options.image_topic + options.camera_info_topic + options.odometry_topic +
                   options.gps_topic)
                      .empty())
    Source{path}.fail("it is no bag, and has no topics", "Leave them out");

  std::unique_ptr<CameraRecording> recording = is_bag     ? open_bag(path, options)
                                               : is_video ? open_video(path, options)
                                                          : open_frames(files, options.fps);
  recording->fingerprint = options.image_topic;
  for (const fs::path& file : files) {
    recording->fingerprint = fingerprint_of(
        {recording->fingerprint, file.filename().string(),
         formatted("{} {}", fs::file_size(file), fs::last_write_time(file).time_since_epoch())});
  }
  return recording;
}

}  // namespace rulenav
