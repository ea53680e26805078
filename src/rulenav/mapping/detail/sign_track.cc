#include "rulenav/mapping/detail/sign_track.h"

#include <Eigen/Core>
#include <Eigen/LU>
#include <ranges>
#include <utility>

#include "rulenav/mapping/detail/summed_odds.h"

namespace rulenav::mapping {
namespace {

/// Frames are from one spot if they are within so many metres, or within this share of the range.
constexpr double kSameSpot = 1.2;
constexpr double kSameSpotShare = 0.25;
constexpr std::size_t kMostKeyframes = 16;
constexpr std::size_t kFramesKept = 16;
constexpr double kFarthestMiss = 45;

/// Radians, by which a camera's heading and its pitch may be off.
constexpr double kHeadingError = 0.008;
constexpr double kPitchError = 0.035;
/// Metres, by which two stations may be off from each other: at least, and at most.
constexpr double kLeastDrift = 0.1;
constexpr double kMostDrift = 0.6;
constexpr double kDriftOnARevisit = 0.4;
/// Errors beyond so many standard deviations count less than their square.
constexpr double kOutlier = 2;
/// A reader repeats its mistakes, so more views than this add nothing to its certainty.
constexpr double kMostIndependentReadings = 2.5;
constexpr double kMostIndependentFinds = 3;
constexpr double kNever = std::numeric_limits<double>::infinity();

/// A plate's height in metres, and the standard deviation of its logarithm.
struct SizePrior {
  double metres;
  double spread;
};
/// Discs run from 420 to 900 mm. One-way arrows are some 300 mm high, unless they are discs too.
constexpr SizePrior kPlateSize{0.64, 0.22};
constexpr SizePrior kArrowSize{0.33, 0.22};
constexpr SizePrior kNarrowArrowSize{0.4, 0.4};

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

double squared(double value) { return value * value; }

bool is_an_arrow(const Category* category) {
  return category != nullptr && is_one_way_arrow(category->name);
}

double drift_between(const Station& a, const Station& b) {
  const double reckoned = std::min(std::abs(a.variance - b.variance), squared(kMostDrift));
  const bool across_visits = (a.revisit || b.revisit) && reckoned > 0;
  return std::sqrt(squared(kLeastDrift) + reckoned + squared(a.position_error) +
                   squared(b.position_error) + (across_visits ? squared(kDriftOnARevisit) : 0));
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

SignTrack::SignTrack(std::size_t id, const Ray& ray, const Constants& constants)
    : id_(id), constants_(&constants) {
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

double SignTrack::unlikeness(const Odds& odds, double pixels) const {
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
  // A small sign is easily misread. Two large ones that read differently share a pole.
  const bool small = std::min(pixels, nearest().pixels) < 1.3 * constants_->half_found_pixels;
  return -2 * std::log(std::min(shared + (small ? 0.08 : 0.01), 1.0));
}

double SignTrack::misfit(const Ray& ray) const {
  const Detection& seen = *ray.detection;
  const Vec2 offset = position_ - ray.station.position;
  if (dot(offset, ray.direction) < 0.5 * offset.length()) return kNever;
  // Each view puts the sign at a distance in proportion to its size, which is not well known.
  const Keyframe& before = nearest();
  const Vec2 then = position_ - before.station.position;
  const Vec2 now = (size_ / seen.height) * ray.direction;
  const auto covariance = [&](Vec2 line, double pixels, bool cut) {
    const double along = squared(cut ? 0.3 : constants_->height_error) +
                         2 * squared(constants_->edge_error / pixels);
    const double across =
        squared(heading_error_of(ray.station)) + squared(0.25 * size_ / line.length());
    const Eigen::Vector2d a = column(line);
    const Eigen::Vector2d b = column(right_of(line));
    return Eigen::Matrix2d(along * a * a.transpose() + across * b * b.transpose());
  };
  const Eigen::Matrix2d weight =
      (covariance(then, before.pixels, before.cut) + covariance(now, seen.pixels, !seen.aspect) +
       squared(drift_between(before.station, ray.station)) * Eigen::Matrix2d::Identity())
          .inverse();
  const Eigen::Vector2d gap = column(now - offset);
  const Eigen::Vector2d gap_by_size = column(now - then);
  const double growth = -gap_by_size.dot(weight * gap) /
                        (gap_by_size.dot(weight * gap_by_size) + 1 / squared(size_error_));
  const Eigen::Vector2d rest = gap + growth * gap_by_size;

  const double slope = before.slope * then.length() / now.length();
  const double slope_error =
      std::hypot(kPitchError * std::hypot(1, then.length() / now.length()), 0.12 * slope);
  double misfit = rest.dot(weight * rest) + squared(growth / size_error_) +
                  squared((seen.slope - slope) / slope_error);
  if (seen.back || misfit > constants_->same_sign) return misfit;
  const Category* category = seen.odds.front().category;
  if (seen.aspect && is_arrow() == is_an_arrow(category)) {
    const auto rightwards =
        is_arrow() ? std::optional(category->allows.contains(Manoeuvre::kRight)) : std::nullopt;
    misfit -= 2 * std::log(std::clamp(facing().fit_of_view(ray.direction, *seen.aspect, rightwards),
                                      0.01, 1.5));
  }
  return misfit + unlikeness(seen.odds, seen.pixels);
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
  const double size = keyframes_.empty() ? kPlateSize.metres : size_;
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
  if (seen.taper) view.taper = std::lerp(view.taper, *seen.taper, 1 / ++view.tapers);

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
    add_to(view.odds, category, share * chance);
  }
  std::ranges::stable_sort(view.odds, std::greater(), &Guess::chance);
  const double points_right = (rightwards + 0.01) / (arrows + 0.02);
  view.rightwards = std::lerp(view.rightwards, points_right, share);

  if (ray.station.surveying) {
    add_bearing({.station = ray.station,
                 .finds = 1,
                 .direction = ray.direction,
                 .height = seen.height,
                 .pixels = seen.pixels,
                 .cut = !seen.aspect,
                 .aspects = seen.aspect ? 1.0 : 0.0,
                 .aspect = without_blur(seen.aspect.value_or(0), seen.pixels),
                 .rightwards = points_right});
  }
  if (seen.pixels >= best_.pixels) best_ = seen;
  finds_.add({seen.id, seen.id, 1, seen.plate ? 1UZ : 0UZ});
  frames_.push_back(ray.frame);
  if (frames_.size() > kFramesKept) frames_.pop_front();
  pool_odds();
  triangulate();
}

void SignTrack::add_bearing(const Keyframe& view) {
  constexpr double kLeastBaseline = 0.5;
  constexpr std::size_t kMostBearings = 64;
  const auto is_from_there = [&](const Keyframe& other) {
    return (other.station.position - view.station.position).length() < kLeastBaseline;
  };
  if (std::ranges::any_of(bearings_, is_from_there)) return;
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
  const Keyframe& best = nearest();
  const double largest =
      best.height * (best.station.surveying ? std::min(kWellReadPixels / best.pixels, 1.0) : 1);
  std::vector<std::pair<const Odds*, double>> views;
  double total = 0;
  for (const Keyframe& view : keyframes_) {
    if (view.finds == 0) continue;
    views.emplace_back(&view.odds, std::min(squared(view.height / largest), 1.0));
    total += views.back().second;
  }
  for (auto& [odds, weight] : views) weight *= std::min(kMostIndependentReadings / total, 1.0);
  odds_ = pooled(views);
}

void SignTrack::triangulate() {
  constexpr int kIterations = 4;
  const Keyframe& best = nearest();
  const auto is_wide = [](const Keyframe& view) { return view.aspect > 1.35; };
  SizePrior prior = kPlateSize;
  if (is_arrow()) prior = std::ranges::any_of(keyframes_, is_wide) ? kArrowSize : kNarrowArrowSize;

  // The unknowns are its position, and the logarithm of its size.
  size_ = prior.metres;
  position_ = best.station.position + (size_ / best.height) * best.direction;
  Eigen::Matrix3d covariance;
  for (int iteration = 0; iteration < kIterations; ++iteration) {
    Eigen::Matrix3d information = Eigen::Matrix3d::Zero();
    Eigen::Vector3d pull = Eigen::Vector3d::Zero();
    const auto add = [&](const Eigen::Vector3d& gradient, double residual, double error) {
      const double weight = std::min(kOutlier * error / std::abs(residual), 1.0) / squared(error);
      information += weight * gradient * gradient.transpose();
      pull += weight * residual * gradient;
    };
    for (const Keyframe& view : finest_views()) {
      if (view.finds == 0) continue;
      const Vec2 offset = position_ - view.station.position;
      const double range = std::max(offset.length(), 0.1);
      const Vec2 outwards = (1 / squared(range)) * offset;
      const double drift = drift_between(view.station, best.station) / range;
      const double edge = constants_->edge_error / view.pixels;
      add({outwards.y, -outwards.x, 0},
          std::atan2(cross(view.direction, offset), dot(view.direction, offset)),
          std::hypot(heading_error_of(view.station), drift, view.height * (view.cut ? 0.5 : edge)));
      add({-outwards.x, -outwards.y, 1}, std::log(view.height * range / size_),
          std::hypot(view.cut ? 0.3 : constants_->height_error, drift, std::numbers::sqrt2 * edge));
    }
    // By parallax alone, before the usual size has its say.
    const Eigen::Matrix3d free = (information + 1e-3 * Eigen::Matrix3d::Identity()).inverse();
    measured_size_ = size_ * std::exp(std::clamp((free * pull).z(), -2.0, 2.0));
    measured_size_error_ = std::sqrt(free(2, 2));
    add({0, 0, 1}, std::log(prior.metres / size_), prior.spread);
    covariance = (information + 1e-9 * Eigen::Matrix3d::Identity()).inverse();
    Eigen::Vector3d step = covariance * pull;
    const double longest = 0.4 * (position_ - best.station.position).length();
    step *= std::min(
        {1.0, longest / (step.head<2>().norm() + 1e-12), 0.4 / (std::abs(step.z()) + 1e-12)});
    position_ = position_ + Vec2{step.x(), step.y()};
    size_ *= std::exp(step.z());
    if (step.norm() < 0.02) break;
  }
  covariance_ = {covariance(0, 0), covariance(0, 1), covariance(1, 1)};
  size_error_ = std::max(std::sqrt(covariance(2, 2)), constants_->height_error);
  facing_.reset();
}

double SignTrack::covariance(Vec2 a, Vec2 b) const {
  const auto [xx, xy, yy] = covariance_;
  return xx * a.x * b.x + xy * (a.x * b.y + a.y * b.x) + yy * a.y * b.y;
}

double SignTrack::error_along(Vec2 direction) const {
  return std::sqrt(std::max(covariance(direction, direction), 0.0));
}

Vec2 SignTrack::longest_axis() const {
  const auto [xx, xy, yy] = covariance_;
  const double radians = std::atan2(2 * xy, xx - yy) / 2;
  return {std::cos(radians), std::sin(radians)};
}

const Facing& SignTrack::facing() const {
  if (!facing_)
    facing_.emplace(finest_views(), keyframes_, position_, size_, is_arrow(), *constants_);
  return *facing_;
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
  // Odometry's scale and the reader's boxes err too.
  const double error = std::hypot(measured_size_error_, 0.15);
  const double rise = nearest().slope / nearest().height * measured_size_;
  const double smallest =
      (is_arrow() ? kSmallestArrow : kSmallestPlate) * (rise < -kLow ? kLargerIfLow : 1);
  return chance_within(std::log(measured_size_ / smallest), error) *
         chance_within(std::log((rise < 0 ? kDeepest : kHighest) / (std::abs(rise) + 0.01)), error);
}

double SignTrack::chance_of_being_real() const {
  double finds = 0;
  for (const Keyframe& view : keyframes_) {
    if (view.finds == 0) continue;
    const double size = std::min(view.pixels / (1.3 * constants_->half_found_pixels), 1.3);
    finds += size * std::sqrt(view.finds / view.looks);
  }
  return chance_of_its_size() *
         chance_from_odds(
             constants_->real * facing().chance_of_its_misses() *
             std::exp(constants_->view_weight * std::min(finds, kMostIndependentFinds)));
}

bool SignTrack::is_twin_of(const SignTrack& other) const {
  const Vec2 gap = other.position_ - position_;
  if (gap.length() > 6 || std::ranges::find_first_of(frames_, other.frames_) != frames_.end())
    return false;
  const Keyframe& own = nearest();
  const Keyframe& theirs = other.nearest();
  const Vec2 direction = unit_vector(heading_of(gap));
  const double error = std::hypot(error_along(direction), other.error_along(direction),
                                  drift_between(own.station, theirs.station));
  const double rises = own.slope / own.height * size_ - theirs.slope / theirs.height * other.size_;
  // Two plates that stand back to back are two signs, unless they are one street's arrows.
  return (is_arrow() || dot(own.direction, theirs.direction) > 0) &&
         squared(gap.length() / error) + squared(rises / 0.5) +
                 unlikeness(other.odds_, theirs.pixels) <
             constants_->twins;
}

void SignTrack::absorb(const SignTrack& twin) {
  if (arrow_ == nullptr) arrow_ = twin.arrow_;
  for (Keyframe theirs : twin.keyframes_) {
    if (theirs.finds == 0) continue;
    for (Guess& guess : theirs.odds) {
      if (is_an_arrow(guess.category)) guess.category = arrow_;
    }
    // What was a miss of this one there was a find of the other.
    Keyframe& own = keyframe_at(theirs.station, twin.size_ / theirs.height, theirs.focal_length);
    theirs.looks = std::max(theirs.looks, theirs.finds + own.finds);
    theirs.finds += own.finds;
    own = std::move(theirs);
  }
  if (twin.best_.pixels >= best_.pixels) best_ = twin.best_;
  finds_.add(twin.finds_);
  for (const Keyframe& view : twin.bearings_) add_bearing(view);
  if (twin.last_frame() > last_frame()) frames_ = twin.frames_;
  pool_odds();
  triangulate();
}

void SignTrack::correct(const StreetMemory::Correction& correction) {
  // As one body, so that its views go on agreeing.
  const StreetMemory::PlaceIndex near = place();
  if (near >= correction.shares.size() || correction.shares[near] == 0) return;
  const Heading turn(correction.turn(near));
  const Vec2 before = std::exchange(position_, correction.moved(position_, near));
  for (Keyframe& view : keyframes_) {
    for (Vec2* point : {&view.centre, &view.station.position})
      *point = position_ + world_from_body(*point - before, turn);
    view.direction = world_from_body(view.direction, turn);
  }
  facing_.reset();
}

void SignTrack::attach_to(StreetMemory::PlaceIndex place) {
  for (Keyframe& view : keyframes_) view.station.place = place;
}

}  // namespace rulenav::mapping
