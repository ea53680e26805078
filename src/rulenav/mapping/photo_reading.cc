#include "rulenav/mapping/photo_reading.h"

#include "rulenav/camera/blindness.h"
#include "rulenav/camera/covers.h"
#include "rulenav/camera/projection.h"
#include "rulenav/detection/builtin_reader.h"

namespace rulenav {
namespace {

/// Its exits are in the order of the manoeuvres.
Arrival crossroads() {
  return {{0, -90, 90, 180}, std::to_underlying(Manoeuvre::kUTurn), Motion()};
}

cv::Point2d point_in_panorama(cv::Point2d point, const Camera& camera, cv::Size panorama) {
  const cv::Point2d centred = point - cv::Point2d(camera.size.width, camera.size.height) / 2;
  const double focal_length = camera.focal_length();
  const double degrees =
      camera.heading.degrees() + std::atan2(centred.x, focal_length) / kRadiansPerDegree;
  const double radians = std::atan2(centred.y, std::hypot(centred.x, focal_length));
  return {panorama.width * (0.5 + degrees / 360),
          panorama.height * (0.5 + radians / std::numbers::pi)};
}

/// The box starts within the panorama. It, the corners and the plate may go on beyond its edge.
void move_into_panorama(SignReading& sign, const Camera& camera, cv::Size panorama) {
  const double start = point_in_panorama(sign.box.tl(), camera, panorama).x;
  const cv::Point2d turns(start - std::fmod(start, panorama.width), 0);
  const auto place = [&](cv::Point2d point) {
    return point_in_panorama(point, camera, panorama) - turns;
  };
  const auto place_box = [&](cv::Rect2d& box) {
    const double middle = centre_of(box).x;
    box = cv::Rect2d(cv::Point2d(place(box.tl()).x, place({middle, box.y}).y),
                     cv::Point2d(place(box.br()).x, place({middle, box.br().y}).y));
  };
  place_box(sign.box);
  if (sign.plate) place_box(*sign.plate);
  if (sign.corners) std::ranges::transform(*sign.corners, sign.corners->begin(), place);
}

CloseUp close_up_of(const Image& panorama, const Camera& camera) {
  return [=, whole = Lens::panorama({}, panorama.size()),
          lens = Lens::level(camera)](const cv::Rect& area) {
    return view_of(panorama, whole, lens.window(area, detail_in(panorama, camera)));
  };
}

Sighting read_panorama(const Image& panorama, SignWatch& watch, PhotoReading& reading) {
  const Arrival place = crossroads();
  std::vector<Camera> cameras;
  std::vector<CameraFrame> frames;
  for (const double turn : place.exits) {
    const Camera camera{.heading = Heading(turn), .size = kSignCamera.size};
    cameras.push_back(camera);
    frames.push_back({[=] { return view_of(panorama, {}, camera); }, turn, camera.fov});
    frames.back().zoom = [=] { return close_up_of(panorama, camera); };
  }
  Sighting sighting = watch.look(place, frames);
  for (std::size_t i = 0; i < watch.views().size(); ++i) {
    for (SignReading sign : watch.views()[i]->signs) {
      move_into_panorama(sign, cameras[i], panorama.size());
      reading.signs.push_back(sign);
    }
  }
  // The views overlap.
  keep_distinct(reading.signs, &SignReading::confidence, 0.3, reading.signs.size());
  return sighting;
}

/// Any sign in a close-up governs every move, so one that is hidden or cut off leaves all unseen.
std::vector<BlindSpot> blind_spots_of(const Image& photo, const std::vector<SignReading>& signs) {
  std::optional<std::string> cause;
  for (const SignReading& sign : signs) {
    if (!cause) cause = why_cut_off(sign, photo.size());
  }
  if (!cause && !covered_columns(photo, boxes_of(signs)).empty()) cause = kCoveredPart;
  std::vector<BlindSpot> spots;
  for (ExitIndex exit = 0; cause && exit < crossroads().exits.size(); ++exit)
    spots.push_back({exit, 0, *cause});
  return spots;
}

std::vector<Evidence> read_close_up(const Image& photo, const SignPipeline& pipeline, bool crop,
                                    PhotoReading& reading) {
  if (!crop) {
    reading.signs = pipeline.reader->read(photo, reading.tally);
  } else if (auto sign =
                 pipeline.reader->read_box(photo, {{}, cv::Size2d(photo.size())}, reading.tally)) {
    reading.signs = {*sign};
  }
  check_boxes(reading.signs);
  const double sign_pixels =
      crop ? std::max(photo.cols, photo.rows) : largest_plain_sign(reading.signs);
  if (const auto cause = why_blind(photo, sign_pixels)) {
    reading.failure = *cause;
    reading.signs.clear();
  } else if (!crop) {
    reading.blind_spots = blind_spots_of(photo, reading.signs);
  }
  const auto view = std::make_shared<SeenView>([=] { return photo; }, reading.signs);
  std::vector<Evidence> evidence;
  for (const SignReading& sign : reading.signs) {
    const bool binding = sign.category != nullptr && sign.category->restricts(pipeline.traveller);
    evidence.push_back({sign, view, std::nullopt, binding});
    if (binding && sign.category->closes_link)
      evidence.back().exit = std::to_underlying(Manoeuvre::kStraight);
  }
  return evidence;
}

/// With a known projection, so that each sign can be placed.
std::vector<Evidence> read_scene(const Image& photo, const SignPipeline& pipeline,
                                 const PhotoOptions& options, PhotoReading& reading) {
  if (reading.panorama && !has_panorama_shape(photo.size())) {
    reading.failure = "the picture is no whole panorama, which is twice as wide as high";
    return {};
  }
  SignWatch watch(pipeline);
  const std::array flat{CameraFrame{[=] { return photo; }, 0, options.fov.value_or(0)}};
  const Sighting sighting =
      reading.panorama ? read_panorama(photo, watch, reading) : watch.look(crossroads(), flat);
  if (!reading.panorama && !watch.views().empty()) reading.signs = watch.views().front()->signs;
  reading.tally = watch.tally();
  reading.failure = sighting.failure;
  reading.set_aside = sighting.set_aside;
  if (sighting.failure.empty()) reading.blind_spots = sighting.blind_spots;
  reading.has_bearings = true;
  return watch.evidence();
}

void judge(Manoeuvre action, std::vector<Evidence> evidence, const SignPipeline& pipeline,
           PhotoReading& reading) {
  if (!reading.failure.empty()) {
    reading.ruling = {Ruling::Kind::kFailed, "", reading.failure};
    return;
  }
  const Arrival place = crossroads();
  ExitVerdicts verdicts(*pipeline.judge, std::move(evidence),
                        classify_exits(place.exits, place.way_back), reading.tally);
  Ruling& ruling = reading.ruling.emplace(verdicts.rule_on(std::to_underlying(action)));
  if (ruling.kind != Ruling::Kind::kSafe) {
    ExitSet unseen;
    for (const BlindSpot& spot : reading.blind_spots) unseen.set(spot.exit);
    reading.instead = verdicts.instead_of(std::to_underlying(action), unseen);
    return;
  }
  if (const BlindSpot* spot = reading.blind_spot_of(action)) {
    ruling = {Ruling::Kind::kFailed, "", reading.has_bearings ? why_not_seen(*spot) : spot->cause};
    return;
  }
  for (const SetAside& sign : reading.set_aside) {
    if (!ruling.reason.contains(sign.text())) ruling.reason += "; " + sign.text();
  }
}

PhotoReading read_as(const Image& photo, const SignPipeline& pipeline,
                     const PhotoOptions& options) {
  PhotoReading reading{.panorama = !options.crop && options.fov == 360, .tally = {pipeline.models}};
  std::vector<Evidence> evidence = options.fov && !options.crop
                                       ? read_scene(photo, pipeline, options, reading)
                                       : read_close_up(photo, pipeline, options.crop, reading);
  if (!options.action) return reading;
  const auto is_a_guess = [](const SignReading& sign) {
    return !sign.odds.empty() && sign.confidence < kLeastChanceOfARestriction;
  };
  if (options.crop && std::ranges::all_of(reading.signs, is_a_guess) && reading.failure.empty())
    reading.failure = "the picture is said to be one sign, and none could be read in it";
  judge(*options.action, std::move(evidence), pipeline, reading);
  return reading;
}

}  // namespace

PhotoReading read_photo(const Image& photo, const SignPipeline& pipeline,
                        const PhotoOptions& options) {
  if (options.crop || options.fov || !has_panorama_shape(photo.size()))
    return read_as(photo, pipeline, options);
  const PhotoOptions as_panorama{.fov = 360, .action = options.action};
  if (wraps_like_a_panorama(photo)) return read_as(photo, pipeline, as_panorama);
  // It may yet be a panorama with a bad seam, so a move is safe only if it is either way.
  PhotoReading flat = read_as(photo, pipeline, options);
  if (!flat.ruling || flat.ruling->kind != Ruling::Kind::kSafe) return flat;
  PhotoReading round = read_as(photo, pipeline, as_panorama);
  const Ruling::Kind kind = round.ruling.value_or(Ruling()).kind;
  return kind == Ruling::Kind::kBanned || kind == Ruling::Kind::kClosed ? round : flat;
}

}  // namespace rulenav
