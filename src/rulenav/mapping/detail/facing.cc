#include "rulenav/mapping/detail/facing.h"

#include <numeric>
#include <ranges>

namespace rulenav::mapping {
namespace {

/// A plate's width over its height, and how common that is.
struct Shape {
  double aspect;
  double share;
};
/// Discs and squares, and boards with words. Arrows are 800 by 300 mm or so, and a few are discs.
constexpr std::array<Shape, 4> kPlateShapes{{{1, 0.75}, {0.88, 0.1}, {0.76, 0.1}, {1.15, 0.05}}};
constexpr std::array<Shape, 4> kArrowShapes{{{2.65, 0.55}, {3, 0.2}, {2.2, 0.17}, {1, 0.08}}};

// In log odds: the most that one view can say against a facing, by the shape that it shows, and by
// showing a face that should be turned away.
constexpr double kMostAgainstAShape = 3.5;
constexpr double kAgainstTheWrongSide = 5;
/// Errors repeat from view to view, so more than this many add nothing.
constexpr double kMostIndependentShapes = 4;
/// The chance that a real sign is missed however often one looks from near by.
constexpr double kAlwaysMissed = 0.003;

/// How far a sign is turned from the traffic that it is for, in degrees: mostly, and on bends.
constexpr double kUsuallyAskew = 11;
constexpr double kAskewOnABend = 32;
constexpr double kShareOnABend = 0.15;

}  // namespace

const std::array<Vec2, Facing::kBins>& Facing::normals() {
  static const auto kNormals = [] {
    std::array<Vec2, kBins> all;
    for (int bin = 0; bin < kBins; ++bin) all[bin] = unit_vector(Heading(360.0 * bin / kBins));
    return all;
  }();
  return kNormals;
}

Facing::Bins Facing::by_shape(std::span<const Keyframe> keyframes, bool is_arrow) {
  const auto& shapes = is_arrow ? kArrowShapes : kPlateShapes;
  std::array<Bins, kPlateShapes.size()> costs{};
  double views = 0;
  for (const Keyframe& view : keyframes) {
    if (view.finds == 0) continue;
    ++views;
    const double edge = kEdgeError / view.pixels;
    const double aspect_variance = squared(kAspectError * std::max(view.aspect, 0.7)) +
                                   2 * squared(edge) * (1 + squared(view.aspect));
    const double least = std::exp(-kAgainstTheWrongSide);
    const double against_front = is_arrow ? -std::log(std::max(view.rightwards, least)) : 0;
    const double against_back =
        is_arrow ? -std::log(std::max(1 - view.rightwards, least)) : kAgainstTheWrongSide;
    for (int bin = 0; bin < kBins; ++bin) {
      const double frontal = -dot(normals()[bin], view.direction);
      for (std::size_t i = 0; i < shapes.size(); ++i) {
        const double misfit =
            view.aspects > 0
                ? squared(view.aspect - shapes[i].aspect * std::abs(frontal)) / aspect_variance
                : 0;
        costs[i][bin] +=
            std::min(misfit / 2, kMostAgainstAShape) + (frontal < 0 ? against_back : against_front);
      }
    }
  }
  const double weight = std::min(kMostIndependentShapes / std::max(views, 1.0), 1.0);
  Bins likelihoods{};
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    for (int bin = 0; bin < kBins; ++bin)
      likelihoods[bin] += shapes[i].share * std::exp(-weight * costs[i][bin]);
  }
  return likelihoods;
}

Facing::Bins Facing::by_misses(std::span<const Keyframe> keyframes, Vec2 position, double size,
                               bool is_arrow) {
  double nearest_find = std::numeric_limits<double>::infinity();
  for (const Keyframe& view : keyframes) {
    if (view.finds > 0)
      nearest_find = std::min(nearest_find, (position - view.station.position).length());
  }
  Bins near;
  near.fill(1);
  Bins far = near;
  for (const Keyframe& view : keyframes) {
    if (view.finds == view.looks) continue;
    const Vec2 offset = position - view.station.position;
    const double range = std::max(offset.length(), 1.0);
    const double pixels = view.focal_length * size / range;
    const double missed = squared(1 - view.finds / view.looks);
    const double large = std::max(pixels / (2 * kHalfFoundPixels), 1.0);
    const double best =
        view.backs > view.finds ? 1 : chance_from_odds(kOddsOfFinding * large * large);
    Bins& chances = range > 1.2 * nearest_find ? far : near;
    for (int bin = 0; bin < kBins; ++bin) {
      double frontal = -dot(normals()[bin], offset) / range;
      if (is_arrow) frontal = std::abs(frontal);
      if (frontal < 0.15) continue;
      const double shorter_side = pixels * std::min(frontal * (is_arrow ? 2.6 : 1.3), 1.0);
      const double found = best * std::min((frontal - 0.15) / 0.3, 1.0) /
                           (1 + std::exp(5 * (1 - shorter_side / kHalfFoundPixels)));
      chances[bin] *= 1 - missed * std::min(found, 0.95);
    }
  }
  for (int bin = 0; bin < kBins; ++bin) {
    near[bin] = std::lerp(near[bin], 1, kAlwaysMissed) *
                std::lerp(far[bin], 1, chance_from_odds(kOddsOfHiding));
  }
  return near;
}

Facing::Facing(std::span<const Keyframe> views, std::span<const Keyframe> keyframes, Vec2 position,
               double size, bool is_arrow) {
  static const Bins kAskew = [] {
    Bins kernel{};
    for (int bin = 0; bin < kBins; ++bin) {
      const double degrees = 360.0 * std::min(bin, kBins - bin) / kBins;
      const auto normal = [&](double sd) { return std::exp(-squared(degrees / sd) / 2) / sd; };
      kernel[bin] = std::lerp(normal(kUsuallyAskew), normal(kAskewOnABend), kShareOnABend);
    }
    const double total = std::reduce(kernel.begin(), kernel.end());
    for (double& share : kernel) share /= total;
    return kernel;
  }();

  Bins belief = by_shape(views, is_arrow);
  const double by_shape_alone = std::reduce(belief.begin(), belief.end());
  const Bins misses = by_misses(keyframes, position, size, is_arrow);
  for (int bin = 0; bin < kBins; ++bin) belief[bin] *= misses[bin];
  const double total = std::reduce(belief.begin(), belief.end());
  misses_ = total / by_shape_alone;
  for (int bin = 0; bin < kBins; ++bin) {
    const double density = kBins * belief[bin] / total;
    for (int step = 0; step < kBins; ++step)
      odds_.bins[bin + step - (bin + step < kBins ? 0 : kBins)] += density * kAskew[step];
  }
}

Heading Facing::likeliest(const std::function<double(Heading)>& prior) const {
  const auto way = [](int bin) { return Heading(360.0 * bin / kBins); };
  return way(std::ranges::max(std::views::iota(0, kBins), {}, [&](int bin) {
    return odds_.bins[bin] * (prior ? prior(way(bin)) : 1);
  }));
}

}  // namespace rulenav::mapping
