#include "rulenav/recording/detail/recording_camera.h"

#include "rulenav/camera/projection.h"
#include "rulenav/recording/calibration_file.h"

namespace rulenav {
namespace {

/// Degrees.
constexpr double kFovOfAnUnknownCamera = 70;
constexpr double kFovOfAnUnknownFisheye = 140;

/// One flat picture may look like a panorama by chance, but most of several will not.
bool looks_like_panoramas(CameraRecording& recording) {
  constexpr std::size_t kLookedAt = 5;
  const std::vector<Image> first = recording.preview(1);
  if (!first.empty() && !has_panorama_shape(first[0].size())) return false;
  const std::vector<Image> pictures = recording.preview(kLookedAt);
  return 2 * std::ranges::count_if(pictures, wraps_like_a_panorama) > std::ssize(pictures);
}

void shift(SignReading& sign, cv::Point2d by) {
  sign.box += by;
  if (sign.plate) *sign.plate += by;
  if (!sign.corners) return;
  for (cv::Point2d& corner : *sign.corners) corner += by;
}

}  // namespace

RecordingCamera::RecordingCamera(const WatchOptions& options, CameraRecording& recording)
    : options_(&options), mount_(options.mount.over(recording.mount)) {
  const bool is_given = options.fov || !options.calibration.empty();
  if (!options.fov) {
    optics_ = is_given ? read_calibration(read_text(options.calibration), options.camera)
                       : recording.optics;
  }
  if (optics_) kind_ = optics_->kind;
  if (options.lens ? *options.lens == LensKind::kPanorama
                   : recording.is_panorama || looks_like_panoramas(recording)) {
    if (is_given) {
      Source{options.source}.fail("this is from a 360-degree camera, which needs no calibration",
                                  "Leave out --fov and --calibration, or give --lens flat");
    }
    kind_ = LensKind::kPanorama;
    optics_.reset();
  } else if (options.lens) {
    // OpenCV's files of a fisheye do not say that they are.
    kind_ = *options.lens;
    if (optics_) optics_->kind = kind_;
  }
  if (kind_ == LensKind::kFlat && options.fov >= 180.0)
    throw Error("no flat picture is 180 degrees wide", "Give --lens fisheye, or a smaller --fov");
}

Optics RecordingCamera::optics_for(cv::Size recorded) const {
  const Source source{options_->calibration.empty() ? options_->source : options_->calibration};
  if (kind_ == LensKind::kPanorama && !has_panorama_shape(recorded)) {
    source.fail(formatted("a frame of {} by {} pixels is no whole panorama", recorded.width,
                          recorded.height),
                "Give equirectangular frames, twice as wide as high");
  }
  if (optics_) return {kind_, fitted_to(optics_->calibration, recorded, source)};
  const double guess = kind_ == LensKind::kFisheye ? kFovOfAnUnknownFisheye : kFovOfAnUnknownCamera;
  return Optics::of_fov(kind_, options_->fov.value_or(guess), recorded);
}

RecordingCamera::Prepared RecordingCamera::prepare(const Image& recorded) const {
  const Optics optics = optics_for(recorded.size());
  if (kind_ == LensKind::kFlat) {
    constexpr std::array kTurns{cv::ROTATE_90_CLOCKWISE, cv::ROTATE_180,
                                cv::ROTATE_90_COUNTERCLOCKWISE};
    const int quarters = static_cast<int>(std::lround(Heading(mount_.roll).degrees() / 90) % 4);
    Image upright = quarters == 0 ? recorded : Image();
    if (quarters != 0) cv::rotate(recorded, upright, kTurns.at(quarters - 1));
    return {upright.isContinuous() ? upright : upright.clone(),
            {.turn = mount_.turn,
             .calibration = turned(optics.calibration, quarters),
             .pitch = mount_.pitch,
             .roll = mount_.roll - 90 * quarters,
             .offset = mount_.offset}};
  }
  std::unique_lock lock(mutex_);
  if (latest_.first != recorded.size())
    latest_ = {recorded.size(), std::make_shared<Unwrapping>(optics, mount_.pitch, mount_.roll)};
  const std::shared_ptr<const Unwrapping> unwrapping = latest_.second;
  lock.unlock();
  return {unwrapping->of(recorded),
          {.turn = mount_.turn, .calibration = unwrapping->strip(), .offset = mount_.offset}};
}

std::vector<SignReading> read_signs(const RecordingCamera::Prepared& frame,
                                    const SignReader& reader, SightTally& tally) {
  constexpr int kLongestPart = 1600;
  constexpr int kOverlap = 200;
  const Calibration strip = frame.camera.calibration.value_or(Calibration());
  if (!strip.is_cylinder) return reader.read(frame.pixels, tally);
  std::vector<SignReading> signs;
  const int width = frame.pixels.cols;
  const int parts = (width + kLongestPart - 1) / kLongestPart;
  for (int i = 0; i < parts; ++i) {
    const cv::Range own(i * width / parts, (i + 1) * width / parts);
    const cv::Range seen =
        cv::Range(own.start - kOverlap, own.end + kOverlap) & cv::Range(0, width);
    for (SignReading& sign : reader.read(frame.pixels.colRange(seen).clone(), tally)) {
      shift(sign, cv::Point2d(seen.start, 0));
      const double x = centre_of(sign.box).x;
      // A panorama's ends overlap too.
      const bool repeats = std::abs(x - 0.5 - strip.cx) > std::numbers::pi * strip.fx;
      if (x >= own.start && x < own.end && !repeats) signs.push_back(std::move(sign));
    }
  }
  return signs;
}

}  // namespace rulenav
