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

/// Whether a box is that of a symbol with words beneath it.
bool is_board_of(const cv::Rect2d& board, const cv::Rect2d& symbol) {
  const double beneath = board.br().y - symbol.br().y;
  return board.width < 1.25 * symbol.width && beneath > 0.2 * symbol.height &&
         beneath > 2 * (symbol.y - board.y);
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

std::optional<SignReading> BuiltinReader::read_box(const Image& picture, const cv::Rect2d& box,
                                                   SightTally& /*tally*/) const {
  auto sign = reading_of(classifier_.classify(picture, box), box, kTrustInAGivenBox);
  if (sign) look_for_a_plate(picture, *sign);
  return sign;
}

std::optional<SignReading> BuiltinReader::read_cue(const Image& picture, const Cue& cue) const {
  Classification chances = classifier_.classify(picture, cue.box);
  const double side = std::max(cue.box.width, cue.box.height);
  // A large cue was found in a coarse copy of the picture, so its box is loose.
  if (side > kLargestFineCue && chances.box) chances = classifier_.classify(picture, *chances.box);
  const cv::Rect2d box = chances.box.value_or(cue.box);
  std::optional<SignReading> sign = reading_of(chances, box, kTrustInAGivenBox);
  if (!sign) return std::nullopt;
  const bool restricts = restricts_anyone(sign->odds.front().category);
  const double prior = restricts ? weights_.restriction_prior : weights_.sign_prior;
  double trust = std::min(prior * std::pow(cue.score / (1 - cue.score), weights_.cue_power), 1.0);
  // The prior that holds false restrictions down was set on small cues. A picture has room for
  // fewer large ones, by the square of their size.
  if (restricts && chances.box)
    trust *= std::clamp(std::pow(side / kLargestFineCue, 2), 1.0, kTrustInAGivenBox);
  sign = reading_of(chances, box, trust);
  if (!sign || cue.score * sign->odds.front().chance < weights_.reading_threshold)
    return std::nullopt;
  return sign;
}

std::vector<SignReading> BuiltinReader::read(const Image& picture, SightTally& tally) const {
  return read_within(picture, {0, picture.rows}, tally);
}

std::vector<SignReading> BuiltinReader::read_street(const Image& view, double /*fov*/,
                                                    SightTally& tally) const {
  const int horizon = view.rows / 2;
  return read_within(
      view,
      {std::max(horizon - kSmallSignsAbove, 0), std::min(horizon + kSmallSignsBelow, view.rows)},
      tally);
}

std::vector<SignReading> BuiltinReader::read_within(const Image& picture, cv::Range rows,
                                                    SightTally& tally) const {
  const std::vector<Cue> cues =
      tally.timed(SightStage::kDetector, [&] { return finder_.find(picture, rows); });
  ++tally[Count::kViews];
  tally[Count::kCues] += cues.size();
  return tally.timed(SightStage::kGrounding, [&] { return read_cues(picture, cues); });
}

std::vector<SignReading> BuiltinReader::read_cues(const Image& picture,
                                                  std::span<const Cue> cues) const {
  std::vector<std::optional<SignReading>> readings(cues.size());
  parallel_for(cues.size(), [&](std::size_t i) { readings[i] = read_cue(picture, cues[i]); });

  std::vector<std::pair<double, SignReading>> rated;
  for (auto [cue, sign] : std::views::zip(cues, readings)) {
    if (!sign) continue;
    // Of a sign and the board that bears it, the sign is wanted.
    const double known = sign->category != nullptr ? 1 : 0.5;
    rated.emplace_back(cue.score * sign->confidence * known, std::move(*sign));
  }
  std::ranges::stable_sort(rated, std::greater(), [](const auto& each) { return each.first; });
  std::vector<SignReading> signs;
  for (SignReading& sign : std::views::values(rated)) {
    const auto covers = [&](const SignReading& better) { return nested(better.box, sign.box); };
    const auto better = std::ranges::find_if(signs, covers);
    if (better == signs.end()) {
      signs.push_back(std::move(sign));
    } else if (sign.category != nullptr && sign.category == better->category &&
               is_board_of(sign.box, better->box)) {
      // A symbol and the words beneath it are one sign.
      better->box = sign.box;
      better->corners = sign.corners;
    }
  }

  std::vector<cv::Rect2d> plates;
  for (SignReading& sign : signs) {
    look_for_a_plate(picture, sign);
    if (sign.plate) plates.push_back(*sign.plate);
  }
  std::erase_if(signs, [&](const SignReading& sign) {
    const auto is_it = [&](const cv::Rect2d& plate) { return nested(plate, sign.box); };
    return sign.category == nullptr && std::ranges::any_of(plates, is_it);
  });
  std::ranges::stable_sort(signs, std::greater(), &SignReading::confidence);
  return signs;
}

std::vector<ModelUse> BuiltinReader::models() const {
  const std::string name =
      weights_.folder.empty() ? "builtin" : weights_.folder.filename().string();
  return {{"reader", formatted("{} {:.8}", name, weights_.fingerprint)}};
}

}  // namespace rulenav
