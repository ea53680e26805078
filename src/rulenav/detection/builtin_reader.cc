#include "rulenav/detection/builtin_reader.h"

#include <ranges>

#include "rulenav/core/parallel.h"

namespace rulenav {
namespace {

constexpr std::size_t kMostGuesses = 5;
/// Pixels. Larger cues come from smaller copies of the picture.
constexpr double kLargestFineCue = 64;
/// Prior odds that a box given by the user holds a sign, relative to a training crop's: a fifth of
/// those hold none, but hardly one in a hundred boxes that people draw.
constexpr double kTrustInAGivenBox = 20;

/// Pixels from a level camera's horizon. Smaller copies of the picture find signs of 24 pixels or
/// more, and a sign hangs at most six times its height above a camera, or twice below it.
constexpr int kSmallSignsAbove = 144;
constexpr int kSmallSignsBelow = 48;

bool restricts_anyone(const Category* category) {
  return category != nullptr && category->allows != ManoeuvreSet::all();
}

/// Whether most of one box lies in the other.
bool nested(const cv::Rect2d& a, const cv::Rect2d& b) {
  return (a & b).area() > 0.6 * std::min(a.area(), b.area());
}

/// A sign may have cues at several scales, and its board and its plate may have their own.
std::vector<SignReading> one_for_each_sign(std::span<const Cue> cues,
                                           std::vector<std::optional<SignReading>> readings) {
  std::vector<std::pair<double, SignReading>> rated;
  for (auto [cue, sign] : std::views::zip(cues, readings)) {
    if (!sign) continue;
    // Of a sign and the board that bears it, the sign is wanted.
    const double known = sign->category != nullptr ? 1 : 0.5;
    rated.emplace_back(cue.score * sign->confidence * known, std::move(*sign));
  }
  std::ranges::stable_sort(rated, std::greater(), [](const auto& each) { return each.first; });
  std::vector<SignReading> signs;
  std::vector<cv::Rect2d> plates;
  for (SignReading& sign : std::views::values(rated)) {
    const auto covers = [&](const SignReading& better) { return nested(better.box, sign.box); };
    if (std::ranges::any_of(signs, covers)) continue;
    if (sign.plate) plates.push_back(*sign.plate);
    signs.push_back(std::move(sign));
  }
  std::erase_if(signs, [&](const SignReading& sign) {
    const auto is_it = [&](const cv::Rect2d& plate) { return nested(plate, sign.box); };
    return sign.category == nullptr && std::ranges::any_of(plates, is_it);
  });
  std::ranges::stable_sort(signs, std::greater(), &SignReading::confidence);
  return signs;
}

}  // namespace

BuiltinReader::BuiltinReader(const Catalogue& catalogue, ReaderWeights weights)
    : weights_(std::move(weights)), finder_(weights_), classifier_(weights_) {
  for (const std::string& name : weights_.categories) categories_.push_back(catalogue.find(name));
  std::vector<std::string> strangers;
  const Catalogue built_in = Catalogue::built_in();
  for (const Category& category : catalogue.categories()) {
    // A built-in sign that forbids nothing is no reason to train.
    const bool matters = restricts_anyone(&category) || built_in.find(category.name) == nullptr;
    if (matters && !std::ranges::contains(categories_, &category))
      strangers.push_back(excerpt(category.name));
  }
  if (!strangers.empty()) {
    warn(
        formatted("The reader has not learnt {}. Train one with `./run train --catalogue`, and "
                  "name it with --reader.",
                  joined(strangers)));
  }
}

std::optional<SignReading> BuiltinReader::reading_of(const Classification& chances,
                                                     const cv::Rect2d& box, double trust) const {
  const double no_sign = chances.no_sign / trust;
  const double total = 1 - chances.no_sign + no_sign;
  if (!(no_sign / total < 0.5)) return std::nullopt;
  Odds odds{{nullptr, chances.unknown / total}};
  for (const auto& [category, chance] : std::views::zip(categories_, chances.categories)) {
    if (category != nullptr) odds.push_back({category});
    (category != nullptr ? odds.back() : odds.front()).chance += chance / total;
  }
  const Guess unknown = odds.front();
  std::ranges::stable_sort(odds, std::greater(), &Guess::chance);
  odds.resize(std::min(odds.size(), kMostGuesses));

  Guess answer = odds.front();
  const bool back = chances.back / total > answer.chance;
  if (back) {
    answer = {nullptr, chances.back / total};
    odds = {answer};
  } else if (restricts_anyone(answer.category) && answer.chance < kLeastChanceOfARestriction) {
    answer = unknown;
  }
  return SignReading{
      .box = box,
      .category = answer.category,
      .design = answer.category != nullptr ? &answer.category->designs.front() : nullptr,
      .confidence = answer.chance,
      .odds = std::move(odds),
      .corners = chances.corners,
      .back = back};
}

void BuiltinReader::look_for_a_plate(const Image& picture, SignReading& sign) const {
  if (restricts_anyone(sign.category)) sign.plate = classifier_.plate_under(picture, sign.box);
}

Classification BuiltinReader::classify_loose(const Image& picture, const cv::Rect2d& box) const {
  const Classification first = classifier_.classify(picture, box);
  return first.box ? classifier_.classify(picture, *first.box) : first;
}

std::optional<SignReading> BuiltinReader::read_box(const Image& picture, const cv::Rect2d& box,
                                                   SightTally& /*tally*/) const {
  auto sign = reading_of(classify_loose(picture, box), box, kTrustInAGivenBox);
  if (sign) look_for_a_plate(picture, *sign);
  return sign;
}

std::optional<SignReading> BuiltinReader::read_cue(const Image& picture, const Cue& cue) const {
  // A large cue was found in a coarse copy of the picture, so its box is loose.
  const Classification chances = std::max(cue.box.width, cue.box.height) > kLargestFineCue
                                     ? classify_loose(picture, cue.box)
                                     : classifier_.classify(picture, cue.box);
  const cv::Rect2d box = chances.box.value_or(cue.box);
  std::optional<SignReading> sign = reading_of(chances, box, kTrustInAGivenBox);
  if (!sign) return std::nullopt;
  const bool restricts = restricts_anyone(sign->odds.front().category);
  const double prior = restricts ? weights_.restriction_prior : weights_.sign_prior;
  // The priors were set on fine cues. A picture has room for fewer false ones that are larger.
  const double rarity =
      std::pow(std::max({cue.box.width, cue.box.height, kLargestFineCue}) / kLargestFineCue, 2);
  const double trust = prior * rarity * std::pow(cue.score / (1 - cue.score), weights_.cue_power);
  sign = reading_of(chances, box, std::min(trust, 1.0));
  if (!sign || cue.score * sign->odds.front().chance < weights_.reading_threshold)
    return std::nullopt;
  look_for_a_plate(picture, *sign);
  return sign;
}

std::optional<SignReading> BuiltinReader::read_closely(const CloseUp& close_up, cv::Size picture,
                                                       const Cue& cue) const {
  // With room for a loose box, and for a plate beneath.
  const double side = std::max(cue.box.width, cue.box.height);
  const cv::Rect area = cv::Rect(cv::Point(cue.box.tl() - side * cv::Point2d(0.6, 0.4)),
                                 cv::Point(cue.box.br() + side * cv::Point2d(0.6, 1.5))) &
                        cv::Rect({}, picture);
  const Image fine = close_up(area);
  const int detail = fine.cols / area.width;
  const cv::Point2d origin = area.tl();
  std::optional<SignReading> sign = read_cue(
      fine, {{(cue.box.tl() - origin) * detail, (cue.box.br() - origin) * detail}, cue.score});
  if (!sign) return std::nullopt;
  const auto back = [&](cv::Point2d point) { return origin + point / detail; };
  sign->box = {back(sign->box.tl()), back(sign->box.br())};
  if (sign->plate) sign->plate = cv::Rect2d(back(sign->plate->tl()), back(sign->plate->br()));
  if (sign->corners) std::ranges::transform(*sign->corners, sign->corners->begin(), back);
  sign->detail = detail;
  return sign;
}

std::vector<SignReading> BuiltinReader::read(const Image& picture, SightTally& tally) const {
  return read_street(picture, {}, tally);
}

std::vector<SignReading> BuiltinReader::read_street(const Image& view, const ViewHints& hints,
                                                    SightTally& tally) const {
  const int horizon = view.rows / 2;
  cv::Range rows(0, view.rows);
  if (hints.level) rows &= cv::Range(horizon - kSmallSignsAbove, horizon + kSmallSignsBelow);
  const std::vector<Cue> cues =
      tally.timed(SightStage::kDetector, [&] { return finder_.find(view, rows); });
  ++tally[Count::kViews];
  tally[Count::kCues] += cues.size();
  const auto is_small = [](const Cue& cue) { return wants_a_closer_look(cue.box); };
  const CloseUp close_up = hints.zoom && std::ranges::any_of(cues, is_small)
                               ? tally.timed(SightStage::kCamera, hints.zoom)
                               : CloseUp();
  return tally.timed(SightStage::kGrounding, [&] {
    std::vector<std::optional<SignReading>> readings(cues.size());
    parallel_for(cues.size(), [&](std::size_t i) {
      readings[i] = close_up && is_small(cues[i]) ? read_closely(close_up, view.size(), cues[i])
                                                  : read_cue(view, cues[i]);
    });
    return one_for_each_sign(cues, std::move(readings));
  });
}

std::vector<ModelUse> BuiltinReader::models() const {
  const std::string name =
      weights_.folder.empty() ? "builtin" : weights_.folder.filename().string();
  return {{"reader", formatted("{} {:.8}", name, weights_.fingerprint)}};
}

}  // namespace rulenav
