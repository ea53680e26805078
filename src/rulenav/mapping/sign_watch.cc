#include "rulenav/mapping/sign_watch.h"

#include <opencv2/imgproc.hpp>
#include <ranges>

#include "rulenav/camera/boxes.h"
#include "rulenav/camera/detail/blindness.h"

namespace rulenav {
namespace embedded {
std::string_view plate_sizes_json();
}

namespace {

/// A VLM may be asked about a sign that was seen some views ago.
constexpr std::size_t kPicturesForTheVlm = 16;

/// An upright plate keeps its height whichever way it faces, so that gives its distance.
SignMeasurement glimpse_of(const SignReading& sign, const CameraFrame& frame, cv::Size picture) {
  const double focal_length = Camera{.fov = frame.fov, .size = picture}.focal_length();
  const cv::Size2d metres = plate_metres(sign.design);
  const cv::Rect2d box = sign.box - cv::Point2d(picture.width, picture.height) / 2;
  const double metres_a_pixel = metres.height / box.height;
  const Vec2 offset = metres_a_pixel * Vec2{centre_of(box).x, focal_length};
  const double radians = std::atan2(box.br().x, focal_length) - std::atan2(box.x, focal_length);
  return {world_from_body(offset, Heading(frame.turn)), -metres_a_pixel * centre_of(box).y,
          std::min(radians * offset.length() / metres.width, 1.0),
          sign.odds.empty() ? Odds{{sign.category, sign.confidence}} : sign.odds};
}

ViewReading read_view(const SignReader& reader, const Image& picture, const CameraFrame& frame) {
  ViewReading reading{picture.size()};
  reading.signs = frame.simulated ? reader.read_street(picture, frame.fov, reading.tally)
                                  : reader.read(picture, reading.tally);
  reading.blind = why_blind(picture, largest_plain_sign(reading.signs));
  cv::resize(picture, reading.thumbnail, {24, 8}, 0, 0, cv::INTER_AREA);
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

SeenSign rule_of(const Evidence& evidence) {
  SeenSign sign{.category = evidence.sign.category->name, .plate = evidence.sign.plate.has_value()};
  if (evidence.exit) {
    sign.closes.set(*evidence.exit);
  } else {
    sign.allowed = evidence.sign.category->allows;
  }
  return sign;
}

ExitSet exits_out_of_view(std::span<const double> exits, std::span<const CameraFrame> frames) {
  ExitSet unseen;
  for (ExitIndex exit = 0; exit < std::min(exits.size(), kMaxExits); ++exit) {
    unseen[exit] = std::ranges::none_of(frames, [&](const CameraFrame& frame) {
      return angle_between(Heading(frame.turn), Heading(exits[exit])) <= frame.fov / 2;
    });
  }
  return unseen;
}

}  // namespace

cv::Size2d plate_metres(const Design* design) {
  static const Json kSizes = Json::parse(embedded::plate_sizes_json());
  for (const Json& size : kSizes) {
    if (design != nullptr && std::ranges::contains(size["designs"], Json(design->id)))
      return {size["width"].get<double>(), size["height"].get<double>()};
  }
  return {0.65, 0.65};
}

SignWatch::SignWatch(const SignPipeline& pipeline)
    : pipeline_(pipeline),
      tracker_(pipeline.traveller, pipeline.tracker),
      tally_{pipeline.models} {}

std::expected<std::shared_ptr<const ViewReading>, std::string> SignWatch::read(
    const CameraFrame& frame) const {
  if (frame.reading) return std::make_shared<const ViewReading>(frame.reading());
  bool has_picture = false;
  const auto read_afresh = [&] {
    const Image picture = frame.picture();
    if (picture.empty()) throw Error("the picture is empty", "Check the camera");
    has_picture = true;
    return read_view(*pipeline_.reader, picture, frame);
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

std::function<Image()> SignWatch::keep(const CameraFrame& frame) {
  if (frame.simulated) return frame.picture;
  pictures_.push_back(std::make_shared<const std::function<Image()>>(frame.picture));
  return [weak = std::weak_ptr(pictures_.back())] {
    if (const auto picture = weak.lock()) return (*picture)();
    throw Error("the picture is no longer kept", "Look at the sign again");
  };
}

void SignWatch::add(const CameraFrame& frame, const ViewReading& reading) {
  tally_ += reading.tally;
  const auto view = std::make_shared<SeenView>(keep(frame), reading.signs, frame.key);
  std::vector<SignMeasurement> glimpses;
  for (const SignReading& sign : view->signs) {
    if (sign.back) continue;
    glimpses.push_back(glimpse_of(sign, frame, reading.size));
    glimpses.back().id = glimpses_++;
    glimpsed_[glimpses.back().id] = {sign, view};
  }
  tracker_.add(glimpses);
  views_.push_back(view);
}

void SignWatch::pass(const Motion& motion, const CameraFrame& frame) {
  const auto reading = read(frame);
  tracker_.move(motion);
  if (reading) {
    add(frame, **reading);
  } else {
    missed_ = reading.error();
  }
}

Sighting SignWatch::look(const Arrival& arrival, std::span<const CameraFrame> frames) {
  Sighting sighting{.unseen = exits_out_of_view(arrival.exits, frames)};
  std::vector<std::shared_ptr<const ViewReading>> readings;
  for (const CameraFrame& frame : frames) {
    const auto reading = read(frame);
    if (!reading) {
      sighting.failure = reading.error();
      break;
    }
    readings.push_back(*reading);
  }

  if (const std::string missed = std::exchange(missed_, {}); sighting.failure.empty())
    sighting.failure = missed;
  if (arrival.motion) tracker_.move(*arrival.motion);
  views_.clear();
  evidence_.clear();
  while (pictures_.size() > (pipeline_.judge->asks_vlm() ? kPicturesForTheVlm : 0))
    pictures_.pop_front();
  ++tally_[Count::kSteps];
  if (!sighting.failure.empty()) {
    ++tally_[Count::kUnreadable];
    return sighting;
  }
  const std::size_t cues_before = tally_[Count::kCues];
  for (const auto& [frame, reading] : std::views::zip(frames, readings)) {
    add(frame, *reading);
    if (frame.landmark) add_appearance(reading->thumbnail, sighting.appearance);
  }
  if (tally_[Count::kCues] > cues_before) ++tally_[Count::kTriggered];

  const bool real = !std::ranges::all_of(frames, &CameraFrame::simulated);
  for (const GoverningSign& sign : tracker_.governing(arrival, real)) {
    Evidence& evidence = evidence_.emplace_back(glimpsed_.at(sign.glimpse));
    evidence.sign = {evidence.sign.box,
                     sign.category,
                     nullptr,
                     sign.confidence,
                     evidence.sign.odds.empty() ? Odds() : sign.odds,
                     evidence.sign.corners,
                     evidence.sign.plate};
    evidence.exit = sign.exit;
    evidence.binding = sign.binding;
    evidence.set_aside = sign.set_aside;
    if (sign.binding && !pipeline_.judge->asks_vlm()) sighting.signs.push_back(rule_of(evidence));
  }
  sighting.set_aside = tracker_.set_aside();
  std::erase_if(glimpsed_, [wanted = tracker_.remembered_glimpses()](const auto& entry) {
    return !wanted.contains(entry.first);
  });
  const auto unread = [](const Evidence& each) { return each.sign.is_unread(); };
  if (pipeline_.judge->asks_vlm() ? !evidence_.empty() : std::ranges::any_of(evidence_, unread)) {
    sighting.referee = [verdicts = std::make_shared<ExitVerdicts>(
                            *pipeline_.judge, evidence_,
                            classify_exits(arrival.exits, arrival.way_back),
                            tally_)](ExitIndex exit) { return verdicts->rule_on(exit); };
  }
  return sighting;
}

}  // namespace rulenav
