#include "rulenav/mapping/detail/sign_follower.h"

#include "rulenav/mapping/detail/summed_odds.h"

namespace rulenav::mapping {
namespace {

/// A track ends once its sign has not been found for so many seconds, and so many frames' time.
constexpr double kLongestGap = 1.35;
constexpr double kLongestGapInSteps = 2.5;
/// Two readings are of different signs if they are less likely than this to name the same thing.
constexpr double kLeastAgreement = 0.05;
/// A reading with no guess as likely as this says too little to disagree.
constexpr double kDefiniteGuess = 0.5;
/// In squared standard deviations.
constexpr double kLargestStep = 16;

double chance_of(const Odds& odds, const Category* category) {
  const auto guess = std::ranges::find(odds, category, &Guess::category);
  return guess == odds.end() ? 0 : guess->chance;
}

double agreement_of(const Odds& a, const Odds& b) {
  double chance = 0;
  for (const Guess& guess : a) chance += guess.chance * chance_of(b, guess.category);
  return chance;
}

/// As a sign comes nearer, its distance from the middle of the picture grows with its size.
double step_between(const Detection& before, const Detection& now, std::size_t missed) {
  const double growth = now.height / before.height;
  const auto across = [](const Detection& seen) {
    return std::sin(seen.bearing * kRadiansPerDegree);
  };
  const double waited = std::sqrt(static_cast<double>(missed) + 1);
  // The camera may have turned, and a growing sign shows that it has gone some way.
  const double turn = 0.05 * waited + 0.15 * std::abs(std::log(growth));
  const double alike = 0.005 + agreement_of(before.odds, now.odds);
  return std::pow((across(now) - growth * across(before)) / (turn + 0.1 * std::abs(across(now))),
                  2) +
         std::pow((now.slope - growth * before.slope) / (0.03 + turn / 3), 2) +
         std::pow(std::log(growth) / (growth > 1 ? 0.5 : 0.15), 2) - 2 * std::log(alike);
}

}  // namespace

SignFollower::SignFollower(double step)
    : longest_gap_(std::max(kLongestGap, kLongestGapInSteps * step)) {}

bool SignFollower::Followed::disagrees_with(const Detection& seen) const {
  const double likeliest = std::ranges::max(odds, {}, &Guess::chance).chance / weight;
  return std::max(likeliest, seen.odds.front().chance) >= kDefiniteGuess &&
         agreement_of(odds, seen.odds) / weight < kLeastAgreement;
}

void SignFollower::Followed::add(const Detection& seen, double now) {
  if (sign.frames++ == 0) sign.first = seen.id;
  sign.last = seen.id;
  if (seen.pixels >= sign.best.pixels) sign.best = seen;
  if (seen.plate) ++sign.plates;
  latest = seen;
  time = now;
  missed = 0;
  const double own = std::pow(std::min(seen.pixels, kWellReadPixels), 2);
  weight += own;
  for (const auto& [category, chance] : seen.odds) add_to(odds, category, own * chance);
}

void SignFollower::Followed::report(std::vector<RecordedSign>& signs) const {
  RecordedSign& own = signs.emplace_back(sign);
  for (const auto& [category, chance] : odds) own.odds.push_back({category, chance / weight});
  std::ranges::stable_sort(own.odds, std::greater(), &Guess::chance);
  own.category = own.odds.front().category;
  own.probability = own.odds.front().chance;
}

std::vector<RecordedSign> SignFollower::add(const Frame& frame, double time) {
  std::vector<RecordedSign> gone;
  const auto is_gone = [&](const Followed& each) { return time - each.time > longest_gap_; };
  for (const Followed& each : followed_ | std::views::filter(is_gone)) each.report(gone);
  std::erase_if(followed_, is_gone);

  std::vector<const Detection*> faces;
  std::vector<std::tuple<double, std::size_t, std::size_t>> pairings;
  for (const Detection& seen : frame.detections) {
    if (seen.back || seen.odds.empty() || !(seen.height > 0 && seen.pixels > 0)) continue;
    for (std::size_t i = 0; i < followed_.size(); ++i) {
      const double step = step_between(followed_[i].latest, seen, followed_[i].missed);
      if (step < kLargestStep && !followed_[i].disagrees_with(seen))
        pairings.emplace_back(step, faces.size(), i);
    }
    faces.push_back(&seen);
  }
  std::ranges::sort(pairings);
  for (Followed& each : followed_) ++each.missed;
  for (const auto& [step, face, i] : pairings) {
    if (faces[face] != nullptr && followed_[i].missed > 0)
      followed_[i].add(*std::exchange(faces[face], nullptr), time);
  }
  for (const Detection* seen : faces) {
    if (seen != nullptr) followed_.emplace_back().add(*seen, time);
  }
  return gone;
}

std::vector<RecordedSign> SignFollower::in_sight() const {
  std::vector<RecordedSign> signs;
  for (const Followed& each : followed_) each.report(signs);
  return signs;
}

}  // namespace rulenav::mapping
