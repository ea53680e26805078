#include "rulenav/recording/detail/frame_reader.h"

#include <opencv2/imgproc.hpp>

#include "rulenav/camera/blindness.h"
#include "rulenav/core/hash.h"

namespace rulenav {
namespace {

/// Frames are read side by side in batches.
constexpr std::size_t kBatch = 8;
/// A frame that comes so many steps after the last is late.
constexpr double kLate = 1.75;
constexpr int kThumbnailWidth = 160;

cv::Mat1b thumbnail_of(const Image& picture) {
  // A whole factor is much faster.
  const int factor = std::clamp(picture.cols / kThumbnailWidth, 1, picture.rows);
  const cv::Size size = picture.size() / factor;
  Image small;
  cv::resize(picture(cv::Rect({}, size * factor)), small, size, 0, 0, cv::INTER_AREA);
  cv::Mat1b grey;
  cv::cvtColor(small, grey, cv::COLOR_BGR2GRAY);
  return grey;
}

}  // namespace

void prepare(ReadFrame& frame, const Image& recorded, const RecordingCamera& camera) {
  auto [pixels, as_taken] = camera.prepare(recorded);
  frame.pixels = pixels;
  frame.camera = std::move(as_taken);
  frame.thumbnail = thumbnail_of(pixels);
  frame.reading.size = pixels.size();
}

void read(ReadFrame& frame, const SignReader& reader) {
  frame.reading.signs = read_signs({frame.pixels, frame.camera}, reader, frame.reading.tally);
  frame.reading.blind = why_blind(frame.pixels, largest_plain_sign(frame.reading.signs));
}

FrameReader::FrameReader(CameraRecording& recording, const WatchOptions& options,
                         const RecordingCamera& camera, const SignReader& reader, ReadingLog log)
    : recording_(&recording),
      camera_(&camera),
      reader_(&reader),
      source_{options.source},
      log_(std::move(log)),
      step_(std::max(recording.has_seconds ? 1 / options.rate : 0, recording.usual_step)) {}

std::optional<RecordedFrame> FrameReader::choose(std::vector<Gap>& gaps) {
  const double usual = recording_->usual_step;
  while (std::optional<RecordedFrame> frame = recording_->next(wanted_from_)) {
    const double pause = seen_ == 0 ? 0 : frame->time - latest_;
    if (pause < 0) {
      source_.fail(formatted("its clock goes back by {:.3f} s at frame {}", -pause, seen_),
                   "Split the recording there");
    }
    if (usual > 0 && pause > kLate * usual) dropped_ += std::round(pause / usual) - 1;
    if (pause > kLate * step_) gaps.push_back({latest_, frame->time, "frames are missing"});
    latest_ = frame->time;
    ++seen_;
    if (!frame->picture) continue;
    if (step_ > usual) wanted_from_ = frame->time + step_ - usual / 2;
    return frame;
  }
  if (seen_ == 0) source_.fail("no frame of it can be decoded", "Copy it again");
  // A bag goes on after its camera has stopped.
  if (recording_->end - latest_ > kLate * step_)
    gaps.push_back({latest_, recording_->end + step_, "frames are missing"});
  return std::nullopt;
}

std::string FrameReader::decode(const RecordedFrame& recorded, ReadFrame& frame) const {
  Image picture;
  try {
    picture = recorded.picture();
  } catch (const Error& error) {
    frame.reading.blind = error.what();
    return error.what();
  }
  prepare(frame, picture, *camera_);
  return fingerprint_of(
      {std::to_string(frame.pixels.cols), {frame.pixels.ptr<char>(), 3 * frame.pixels.total()}});
}

std::vector<ReadFrame> FrameReader::next_batch(std::vector<Gap>& gaps) {
  std::vector<RecordedFrame> recorded;
  std::vector<ReadFrame> batch;
  try {
    while (!ended_ && batch.size() < kBatch) {
      std::optional<RecordedFrame> frame = choose(gaps);
      ended_ = !frame;
      if (!frame) break;
      batch.push_back({frame->time, seen_ - 1, frame->file});
      recorded.push_back(*std::move(frame));
    }
  } catch (const Error& error) {
    failure_ = error;
    ended_ = true;
  }

  std::vector<std::string> keys(batch.size());
  parallel_for(batch.size(), [&](std::size_t i) { keys[i] = decode(recorded[i], batch[i]); });

  std::vector<std::size_t> unread;
  for (std::size_t i = 0; i < batch.size(); ++i) {
    if (std::optional<ViewReading> stored = log_.recall(batch[i].number, keys[i])) {
      batch[i].reading = *std::move(stored);
    } else {
      unread.push_back(i);
    }
  }
  parallel_for(unread.size(), [&](std::size_t i) {
    if (ReadFrame& frame = batch[unread[i]]; !frame.pixels.empty()) read(frame, *reader_);
  });
  for (const std::size_t i : unread)
    batch[i].reading = log_.store(batch[i].number, keys[i], batch[i].reading);
  return batch;
}

}  // namespace rulenav
