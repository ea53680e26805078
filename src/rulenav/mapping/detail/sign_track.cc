#include "rulenav/mapping/detail/sign_track.h"

#include <Eigen/Core>
#include <Eigen/LU>
#include <ranges>
#include <utility>

namespace rulenav::mapping {
namespace {

/// Frames are from one spot if they are within so many metres, or within this share of the range.
constexpr double kSameSpot = 1.2;
constexpr double kSameSpotShare = 0.25;
constexpr std::size_t kMostKeyframes = 16;
constexpr double kFarthestMiss = 45;

/// Radians, by which a camera's heading and its pitch may be off.
constexpr double kHeadingError = 0.008;
constexpr double kPitchError = 0.035;
/// Metres, by which two stations may be off from each other: at least, and at most.
constexpr double kLeastDrift = 0.1;
constexpr double kMostDrift = 0.6;
/// Pixels. The reader names a larger sign no better, so all such views count alike.
constexpr double kWellReadPixels = 22;
/// A reader repeats its mistakes, so more views than this add nothing to its certainty.
constexpr double kMostIndependentReadings = 2.5;
constexpr double kMostIndependentFinds = 3;
constexpr double kNever = std::numeric_limits<double>::infinity();

/// Discs run from 420 to 900 mm. One-way arrows are some 300 mm high, unless they are discs too.
constexpr Size kPlateSize{0.64, 0.22};
constexpr Size kArrowSize{0.33, 0.22};
constexpr Size kNarrowArrowSize{0.4, 0.4};

/// In metres: the height of the smallest plates, on bollards, and of the smallest arrows.
constexpr double kSmallestPlate = 0.27;
constexpr double kSmallestArrow = 0.14;
/// Lamps and badges are at bumper height, where a real sign is on a trestle and larger. This is
/// the factor on those sizes, for what is lower than the camera by more than so many metres.
constexpr double kLargerIfLow = 1.3;
constexpr double kLow = 0.5;
/// Metres below and above a camera between which signs hang.
constexpr double kDeepest = 3.5;
constexpr double kHighest = 9;

/// It falls from 1 only where the margin is negative, so that doubt alone counts against nothing.
double chance_within(double margin, double error) {
  return std::min(std::erfc(-margin / error / std::numbers::sqrt2), 1.0);
}

bool is_an_arrow(const Category* category) {
  return category != nullptr && is_one_way_arrow(category->name);
}

double heading_error_of(const Station& station) {
  return std::hypot(kHeadingError, station.heading_error);
}

/// Blur makes a narrow face look wider: one that is edge-on, by some three pixels.
double without_blur(double aspect, double pixels) {
  return aspect - std::max(1 - aspect, 0.0) * std::min(3 / pixels, 0.5);
}

Eigen::Vector2d column(Vec2 v) { return {v.x, v.y}; }

}  // namespace

double drift_between(const Station& a, const Station& b) {
  const double reckoned = std::min(std::abs(a.variance - b.variance), squared(kMostDrift));
  return std::sqrt(squared(kLeastDrift) + reckoned + squared(a.position_error) +
                   squared(b.position_error));
}

SignTrack::SignTrack(std::size_t id, const Ray& ray) : id_(id), first_frame_(ray.frame) {
  add_find(ray);
}

const Keyframe& SignTrack::nearest() const {
  return *std::ranges::max_element(keyframes_, {}, [](const Keyframe& each) {
    return std::tuple(each.finds > 0, !each.cut, each.height);
  });
}

std::size_t SignTrack::views() const {
  return std::ranges::count_if(keyframes_, [](const Keyframe& each) { return each.finds > 0; });
}

bool SignTrack::is_arrow() const { return arrow_ != nullptr && odds_.front().category == arrow_; }

double SignTrack::unlikeness(const Odds& odds, double pixels, double drift) const {
  double shared = 0;
  for (const auto& [category, chance] : odds) {
    for (const Guess& own : odds_) {
      if (category == own.category ||
          (own.category == arrow_ && is_an_arrow(category) && arrow_ != nullptr)) {
        shared += chance * own.chance;
      } else if (category == nullptr || own.category == nullptr) {
        shared += 0.2 * chance * own.chance;
      }
    }
  }
  // A small sign is easily misread. Two large ones that read differently share a pole, or, if the
  // poses are unsure by metres, stand anywhere near.
  const bool small = std::min(pixels, nearest().pixels) < 1.3 * kHalfFoundPixels;
  return -2 * std::log(std::min(shared + (small ? 0.08 : 0.01 / std::max(drift, 1.0)), 1.0));
}

double SignTrack::misfit(const Ray& ray) const {
  const Detection& seen = *ray.detection;
  const Vec2 offset = position_ - ray.station.position;
  if (dot(offset, ray.direction) < 0.5 * offset.length()) return kNever;
  // Each view puts the sign at a distance in proportion to its size, which is not well known.
  const Keyframe& before = nearest();
  const Vec2 then = position_ - before.station.position;
  const Vec2 now = (size_.metres / seen.height) * ray.direction;
  const auto covariance = [&](Vec2 line, double pixels, bool cut) {
    const double along = squared(cut ? 0.3 : kHeightError) + 2 * squared(kEdgeError / pixels);
    const double across =
        squared(heading_error_of(ray.station)) + squared(0.25 * size_.metres / line.length());
    const Eigen::Vector2d a = column(line);
    const Eigen::Vector2d b = column(right_of(line));
    return Eigen::Matrix2d(along * a * a.transpose() + across * b * b.transpose());
  };
  const Eigen::Matrix2d weight =
      (covariance(then, before.pixels, before.cut) + covariance(now, seen.pixels, !seen.aspect) +
       squared(drift_between(before.station, ray.station)) * Eigen::Matrix2d::Identity())
          .inverse();
  const double size_error = std::max(size_.error, kHeightError);
  const Eigen::Vector2d gap = column(now - offset);
  const Eigen::Vector2d gap_by_size = column(now - then);
  const double growth = -gap_by_size.dot(weight * gap) /
                        (gap_by_size.dot(weight * gap_by_size) + 1 / squared(size_error));
  const Eigen::Vector2d rest = gap + growth * gap_by_size;

  const double slope = before.slope * then.length() / now.length();
  const double slope_error =
      std::hypot(kPitchError * std::hypot(1, then.length() / now.length()), 0.12 * slope);
  const double misfit = rest.dot(weight * rest) + squared(growth / size_error) +
                        squared((seen.slope - slope) / slope_error);
  if (seen.back || misfit > kSameSignMisfit) return misfit;
  return misfit + unlikeness(seen.odds, seen.pixels, drift_between(before.station, ray.station));
}

Keyframe& SignTrack::keyframe_at(const Station& station, double range, double focal_length) {
  const auto gap = [&](const Keyframe& each) { return (each.centre - station.position).length(); };
  const auto same = std::ranges::min_element(keyframes_, {}, gap);
  if (same != keyframes_.end() && gap(*same) < std::max(kSameSpot, kSameSpotShare * range))
    return *same;
  if (keyframes_.size() >= kMostKeyframes) {
    const Keyframe* best = &nearest();
    keyframes_.erase(std::ranges::max_element(keyframes_, {}, [&](const Keyframe& each) {
      return &each == best ? 0 : (position_ - each.centre).length() * (each.finds > 0 ? 1 : 2);
    }));
  }
  return keyframes_.emplace_back(station.position, station, focal_length);
}

void SignTrack::add_find(const Ray& ray) {
  const Detection& seen = *ray.detection;
  const double size = keyframes_.empty() ? kPlateSize.metres : size_.metres;
  Keyframe& view = keyframe_at(ray.station, size / seen.height, ray.focal_length);
  if (view.finds == 0 ||
      std::pair(seen.aspect.has_value(), seen.pixels) >= std::pair(!view.cut, view.pixels)) {
    view.station = ray.station;
    view.direction = ray.direction;
    view.slope = seen.slope;
    view.height = seen.height;
    view.pixels = seen.pixels;
    view.cut = !seen.aspect;
  }
  ++view.looks;
  const double share = 1 / ++view.finds;
  if (seen.aspect) view.aspect = std::lerp(view.aspect, *seen.aspect, 1 / ++view.aspects);

  for (Guess& guess : view.odds) guess.chance *= 1 - share;
  double arrows = 0;
  double rightwards = 0;
  for (auto [category, chance] : seen.odds) {
    if (is_an_arrow(category)) {
      arrows += chance;
      if (category->allows.contains(Manoeuvre::kRight)) rightwards += chance;
      if (arrow_ == nullptr) arrow_ = category;
      category = arrow_;
    }
    const auto guess = std::ranges::find(view.odds, category, &Guess::category);
    (guess != view.odds.end() ? *guess : view.odds.emplace_back(category)).chance += share * chance;
  }
  std::ranges::stable_sort(view.odds, std::greater(), &Guess::chance);
  const double points_right = (rightwards + 0.01) / (arrows + 0.02);
  view.rightwards = std::lerp(view.rightwards, points_right, share);

  add_bearing({.station = ray.station,
               .finds = 1,
               .direction = ray.direction,
               .height = seen.height,
               .pixels = seen.pixels,
               .cut = !seen.aspect,
               .aspects = seen.aspect ? 1.0 : 0.0,
               .aspect = without_blur(seen.aspect.value_or(0), seen.pixels),
               .rightwards = points_right});
  if (seen.pixels >= best_.pixels) best_ = seen;
  finds_ = {std::min(finds_.first, seen.id), std::max(finds_.last, seen.id), finds_.count + 1,
            finds_.plates + (seen.plate ? 1 : 0),
            std::min(finds_.least_bearing, angle_between(Heading(seen.bearing), {}))};
  last_frame_ = ray.frame;
  pool_odds();
  triangulate();
}

void SignTrack::add_bearing(const Keyframe& view) {
  constexpr double kLeastBaseline = 0.5;
  constexpr std::size_t kMostBearings = 64;
  const auto is_from_there = [&](const Keyframe& other) {
    return (other.station.position - view.station.position).length() < kLeastBaseline;
  };
  if (const auto same = std::ranges::find_if(bearings_, is_from_there); same != bearings_.end()) {
    if (std::pair(!view.cut, view.pixels) > std::pair(!same->cut, same->pixels)) *same = view;
    return;
  }
  if (bearings_.size() >= kMostBearings) bearings_.erase(bearings_.begin());
  bearings_.push_back(view);
}

void SignTrack::add_miss(const Coverage& coverage, bool back) {
  const Vec2 offset = position_ - coverage.station.position;
  const double range = offset.length();
  const double depth = dot(offset, coverage.ahead);
  if (range > kFarthestMiss || depth < std::max(coverage.least_cosine * range, 1.5)) return;
  const Keyframe& best = nearest();
  const double slope = best.slope * (position_ - best.station.position).length() / depth;
  if (slope < coverage.lowest_slope || slope > coverage.highest_slope) return;
  Keyframe& view = keyframe_at(coverage.station, range, coverage.focal_length);
  ++view.looks;
  if (back) ++view.backs;
  facing_.reset();
}

void SignTrack::pool_odds() {
  const double largest = std::min(best_.pixels, kWellReadPixels);
  std::vector<std::pair<const Odds*, double>> views;
  double total = 0;
  for (const Keyframe& view : keyframes_) {
    if (view.finds == 0) continue;
    views.emplace_back(&view.odds, std::min(squared(view.pixels / largest), 1.0));
    total += views.back().second;
  }
  for (auto& [odds, weight] : views) weight *= std::min(kMostIndependentReadings / total, 1.0);
  odds_ = pooled(views);
}

Size SignTrack::usual_size() const {
  const auto is_wide = [](const Keyframe& view) { return view.aspect > 1.35; };
  if (!is_arrow()) return kPlateSize;
  return std::ranges::any_of(keyframes_, is_wide) ? kArrowSize : kNarrowArrowSize;
}

SignEstimate SignTrack::estimate(const Station& origin, std::optional<std::size_t> robot) const {
  SignEstimate sign{.usual = usual_size(), .position = position_, .size = size_};
  for (const Keyframe& view : finest_views()) {
    if (view.finds == 0) continue;
    const bool moves = view.station.id == robot;
    const double drift =
        (moves ? kLeastDrift : drift_between(view.station, origin)) * view.height / size_.metres;
    const double edge = kEdgeError / view.pixels;
    sign.views.push_back(
        {view.station.position, view.direction, view.height,
         std::hypot(moves ? kHeadingError : heading_error_of(view.station), drift,
                    view.height * (view.cut ? 0.5 : edge)),
         std::hypot(view.cut ? 0.3 : kHeightError, drift, std::numbers::sqrt2 * edge), moves});
  }
  return sign;
}

void SignTrack::triangulate() {
  const Keyframe& best = nearest();
  size_ = usual_size();
  position_ = best.station.position + (size_.metres / best.height) * best.direction;
  SignEstimate sign = estimate(best.station);
  adjust({&sign, 1});
  position_ = sign.position;
  size_ = sign.size;
  covariance_ = sign.covariance;
  facing_.reset();
}

void SignTrack::move_views_from(std::size_t station, const PoseShift& shift) {
  for (std::vector<Keyframe>* views : {&keyframes_, &bearings_}) {
    for (Keyframe& view : *views) {
      if (view.station.id != station) continue;
      view.station.position = view.station.position + shift.metres;
      view.direction = world_from_body(view.direction, Heading(shift.degrees));
    }
  }
  triangulate();
}

const Facing& SignTrack::facing() const {
  if (facing_) return *facing_;
  mapped_.reset();
  return facing_.emplace(finest_views(), keyframes_, position_, size_.metres, is_arrow());
}

const MappedSign& SignTrack::mapped() const {
  const FacingOdds& facing_odds = facing().odds();
  if (mapped_) return *mapped_;
  Odds odds = odds_;
  std::erase_if(odds,
                [&](const Guess& guess) { return is_an_arrow(guess.category) != is_arrow(); });
  const double real = chance_of_being_real();
  for (Guess& guess : odds) guess.chance *= real;
  const auto seen = std::ranges::find_if(best_.odds, is_an_arrow, &Guess::category);
  if (is_arrow() && seen != best_.odds.end()) odds.front().category = seen->category;
  const Keyframe& best = nearest();
  return mapped_.emplace(id_, position_, covariance_, facing_odds, std::move(odds), is_arrow(),
                         best.slope / best.height * size_.metres, size_.metres, views(),
                         best.pixels);
}

Heading SignTrack::facing_in_its_street() const {
  // The log of the odds on such a facing, against one that is 45 degrees off.
  constexpr double kSquareness = 2;
  // Times four, the four ways that are square to a street are one.
  const auto fourfold = [](Heading way) { return unit_vector(Heading(4 * way.degrees())); };
  Vec2 street;
  for (const auto& [from, to] : bearings_ | std::views::pairwise) {
    street = street + (1.0 / static_cast<double>(bearings_.size() - 1)) *
                          fourfold(heading_of(to.station.position - from.station.position));
  }
  return facing().likeliest(
      [&](Heading way) { return std::exp(kSquareness / 2 * dot(street, fourfold(way))); });
}

double SignTrack::chance_of_its_size() const {
  // By parallax alone, before the usual size had its say.
  const Size usual = usual_size();
  const double weight = std::max(1 / squared(size_.error) - 1 / squared(usual.error), 1e-3);
  const double growth = std::log(size_.metres / usual.metres) / (weight * squared(size_.error));
  const double size = usual.metres * std::exp(std::clamp(growth, -2.5, 2.5));
  // Odometry's scale and the reader's boxes err too.
  const double error = std::hypot(1 / std::sqrt(weight), 0.15);
  const double rise = nearest().slope / nearest().height * size;
  const double smallest =
      (is_arrow() ? kSmallestArrow : kSmallestPlate) * (rise < -kLow ? kLargerIfLow : 1);
  return chance_within(std::log(size / smallest), error) *
         chance_within(std::log((rise < 0 ? kDeepest : kHighest) / (std::abs(rise) + 0.01)), error);
}

double SignTrack::chance_of_being_real() const {
  double finds = 0;
  for (const Keyframe& view : keyframes_) {
    if (view.finds == 0) continue;
    const double size = std::min(view.pixels / (1.3 * kHalfFoundPixels), 1.3);
    finds += size * std::sqrt(view.finds / view.looks);
  }
  return chance_of_its_size() *
         chance_from_odds(kOddsOfBeingReal * facing().chance_of_its_misses() *
                          std::exp(kViewWeight * std::min(finds, kMostIndependentFinds)));
}

void SignTrack::correct(const StreetMemory::Correction& correction) {
  // As one body, so that its views go on agreeing.
  const PlaceIndex near = place();
  if (near >= correction.shares.size() || correction.shares[near] == 0) return;
  const Heading turn(correction.turn(near));
  const Vec2 before = std::exchange(position_, correction.moved(position_, near));
  for (std::vector<Keyframe>* views : {&keyframes_, &bearings_}) {
    for (Keyframe& view : *views) {
      for (Vec2* point : {&view.centre, &view.station.position})
        *point = position_ + world_from_body(*point - before, turn);
      view.direction = world_from_body(view.direction, turn);
    }
  }
  facing_.reset();
}

void SignTrack::attach_to(PlaceIndex place) {
  for (Keyframe& view : keyframes_) view.station.place = place;
}

}  // namespace rulenav::mapping
