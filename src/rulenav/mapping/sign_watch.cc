#include "rulenav/mapping/sign_watch.h"

#include <opencv2/imgproc.hpp>
#include <ranges>

#include "rulenav/camera/blindness.h"
#include "rulenav/camera/covers.h"

namespace rulenav {
namespace {

/// A VLM may be asked about a sign that was seen some views ago.
constexpr std::size_t kPicturesForTheVlm = 16;
/// Degrees. Readers know only signs that are about upright.
constexpr double kGreatestRoll = 45;

ViewReading read_view(const SignReader& reader, const Image& picture, const CameraFrame& frame,
                      const SightTally& so_far) {
  ViewReading reading{.size = picture.size(), .tally = so_far};
  reading.signs = reader.read_street(picture, {frame.zoom, frame.level}, reading.tally);
  check_boxes(reading.signs);
  if (frame.aside) return reading;
  reading.blind = why_blind(picture, largest_plain_sign(reading.signs));
  reading.covered = covered_columns(picture, boxes_of(reading.signs));
  // A sample of each cell's pixels gives its mean closely enough, and far sooner.
  const cv::Size cells(24, 8);
  Image sample;
  cv::resize(picture, sample, cells * 12, 0, 0, cv::INTER_NEAREST_EXACT);
  cv::resize(sample, reading.thumbnail, cells, 0, 0, cv::INTER_AREA);
  return reading;
}

/// Less the mean of each row: every street has sky above and road below.
void add_appearance(const Image& thumbnail, std::vector<float>& appearance) {
  cv::Mat values;
  thumbnail.convertTo(values, CV_32F);
  cv::Mat means;
  cv::reduce(values, means, 1, cv::REDUCE_AVG);
  appearance.resize(3 * thumbnail.total());
  cv::Mat sum(thumbnail.size(), CV_32FC3, appearance.data());
  sum += values - cv::repeat(means, 1, thumbnail.cols);
}

}  // namespace

SignWatch::SignWatch(const SignPipeline& pipeline)
    : pipeline_(pipeline), map_(pipeline.traveller, pipeline.tracker), tally_{pipeline.models} {}

std::expected<std::shared_ptr<const ViewReading>, std::string> SignWatch::read(
    const CameraFrame& frame) const {
  if (frame.reading) return std::make_shared<const ViewReading>(frame.reading());
  bool has_picture = false;
  const auto read_afresh = [&] {
    SightTally tally;
    const Image picture = tally.timed(SightStage::kCamera, frame.picture);
    if (picture.empty()) throw Error("the picture is empty", "Check the camera");
    has_picture = true;
    return read_view(*pipeline_.reader, picture, frame, tally);
  };
  try {
    auto reading = pipeline_.memory != nullptr && !frame.key.empty()
                       ? pipeline_.memory->get(frame.key, read_afresh)
                       : std::make_shared<const ViewReading>(read_afresh());
    if (reading->blind) return std::unexpected(*reading->blind);
    return reading;
  } catch (const Error& error) {
    // A reader that is broken would fail everywhere, so that ends the job.
    if (has_picture) throw;
    return std::unexpected(error.what());
  }
}

std::expected<std::vector<SignWatch::ReadFrame>, std::string> SignWatch::read(
    std::span<const CameraFrame> frames) const {
  std::vector<ReadFrame> all;
  for (const CameraFrame& frame : frames) {
    if (std::abs(std::remainder(frame.roll, 360)) > kGreatestRoll)
      throw Error("the camera is rolled too far", "Turn its pictures upright, and give the rest");
    const auto reading = read(frame);
    if (!reading) return std::unexpected(reading.error());
    ReadFrame& added = all.emplace_back(*reading, frame_of(frame, **reading));
    if (!frame.aside) added.obstructions = obstructions_of(frame, **reading, added.frame);
  }
  return all;
}

std::function<Image()> SignWatch::keep(const CameraFrame& frame) {
  if (frame.on_demand) return frame.picture;
  pictures_.push_back(std::make_shared<const std::function<Image()>>(frame.picture));
  return [weak = std::weak_ptr(pictures_.back())] {
    if (const auto picture = weak.lock()) return (*picture)();
    throw Error("the picture is no longer kept", "Look at the sign again");
  };
}

void SignWatch::add(const CameraFrame& camera, ReadFrame read) {
  tally_ += read.reading->tally;
  has_met_unread_ |= std::ranges::any_of(read.reading->signs, &SignReading::is_unread);
  const auto view = std::make_shared<SeenView>(keep(camera), read.reading->signs, camera.key);
  for (auto [detection, sign] : std::views::zip(read.frame.detections, view->signs))
    detection.source = std::make_shared<Evidence>(sign, view);
  map_.add_frame(read.frame);
  views_.push_back(view);
  outlooks_.add(read.frame, std::move(read.obstructions));
  sees_ = true;
}

void SignWatch::move(const Motion& motion) {
  map_.move(motion);
  outlooks_.move(motion);
}

void SignWatch::miss(std::string cause) {
  missed_ = cause.empty() ? "a frame was missed" : std::move(cause);
  sees_ = false;
  // Some of the odometry may have been lost with it.
  outlooks_.clear();
}

void SignWatch::pass(const Motion& motion, const CameraFrame& frame) try {
  move(motion);
  auto frames = read({&frame, 1});
  if (!frames) {
    missed_ = frames.error();
    sees_ = false;
    return;
  }
  const std::size_t views = views_.size();
  add(frame, std::move(frames->front()));
  views_.resize(views);
  while (pictures_.size() > (pipeline_.judge->has_second_opinion() ? kPicturesForTheVlm : 0))
    pictures_.pop_front();
} catch (const std::exception& error) {
  miss(error.what());
  throw;
}

Sighting SignWatch::look(const Arrival& arrival, std::span<const CameraFrame> frames) {
  auto all = read(frames);
  std::vector<float> appearance;
  for (std::size_t i = 0; all && i < frames.size(); ++i) {
    if (frames[i].landmark) add_appearance((*all)[i].reading->thumbnail, appearance);
  }
  map_.add_place(arrival, appearance);
  appearance_ = std::move(appearance);
  if (arrival.motion) outlooks_.move(*arrival.motion);
  // Frames that are given stand for all that can be seen from here.
  outlooks_.arrive(!frames.empty());
  failure_ = all ? missed_ : all.error();
  missed_.clear();
  views_.clear();
  while (pictures_.size() > (pipeline_.judge->has_second_opinion() ? kPicturesForTheVlm : 0))
    pictures_.pop_front();
  ++tally_[Count::kSteps];
  if (!failure_.empty()) {
    ++tally_[Count::kUnreadable];
    sees_ = false;
    return sighting();
  }
  const std::size_t cues_before = tally_[Count::kCues];
  for (auto [camera, each] : std::views::zip(frames, *all)) add(camera, std::move(each));
  if (tally_[Count::kCues] > cues_before) ++tally_[Count::kTriggered];
  return sighting();
}

Sighting SignWatch::look_closer(std::span<const CameraFrame> frames) {
  auto all = read(frames);
  if (!missed_.empty()) failure_ = missed_;
  if (all) {
    for (auto [camera, each] : std::views::zip(frames, *all)) add(camera, std::move(each));
  } else {
    failure_ = all.error();
    sees_ = false;
  }
  if (sees_ && outlooks_.has_looked_ahead()) failure_ = missed_ = "";
  return sighting();
}

std::vector<Evidence> SignWatch::evidence() {
  std::vector<Evidence> all;
  for (const GoverningSign& sign :
       failure_.empty() ? map_.governing() : std::vector<GoverningSign>()) {
    Evidence& evidence = all.emplace_back(*std::static_pointer_cast<const Evidence>(sign.source));
    evidence.sign.category = sign.category;
    evidence.sign.design = nullptr;
    evidence.sign.confidence = sign.confidence;
    if (!evidence.sign.odds.empty()) evidence.sign.odds = sign.odds;
    evidence.exit = sign.exit;
    evidence.binding = sign.binding;
    evidence.set_aside = sign.set_aside;
  }
  return all;
}

Sighting SignWatch::sighting() {
  const Arrival& place = map_.arrival();
  Sighting sighting = map_.sighting();
  if (!failure_.empty()) sighting = {.failure = failure_, .streets = sighting.streets};
  sighting.blind_spots = outlooks_.blind_spots(place.exits);
  for (const BlindSpot& spot : sighting.blind_spots) sighting.unseen.set(spot.exit);
  if (!sighting.failure.empty()) return sighting;
  sighting.appearance = appearance_;

  const bool asks_again = pipeline_.judge->has_second_opinion();
  if (!asks_again && !has_met_unread_) return sighting;
  // The referee rules on these signs. The map's beliefs stand, but for what it waives.
  if (asks_again) sighting.signs.clear();
  std::vector<Evidence> signs = evidence();
  const auto unread = [](const Evidence& each) { return each.sign.is_unread(); };
  if (asks_again ? !signs.empty() : std::ranges::any_of(signs, unread)) {
    sighting.referee = [verdicts = std::make_shared<ExitVerdicts>(
                            *pipeline_.judge, std::move(signs),
                            classify_exits(place.exits, place.way_back), tally_)](ExitIndex exit) {
      return verdicts->rule_on(exit);
    };
  }
  return sighting;
}

}  // namespace rulenav
