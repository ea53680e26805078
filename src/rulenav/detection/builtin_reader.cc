#include "rulenav/detection/builtin_reader.h"

#include <ranges>

#include "rulenav/core/parallel.h"

namespace rulenav {
namespace {

constexpr std::size_t kMostGuesses = 5;
/// Of cues. A larger one would be no quicker, and would leave cores idle.
constexpr std::size_t kLargestBatch = 6;
/// The chance that a cue holds no sign. The classifier is never surer than 0.99.
constexpr double kNotWorthASecondLook = 0.97;
/// Pixels. Larger cues come from smaller copies of the picture.
constexpr double kLargestFineCue = 64;
/// Prior odds that a box given by the user holds a sign, relative to a training crop's: a fifth of
/// those hold none, but hardly one in a hundred boxes that people draw.
constexpr double kTrustInAGivenBox = 20;

/// Pixels from a level camera's horizon. Smaller copies of the picture find signs of 24 pixels or
/// more, and a sign hangs at most six times its height above a camera, or twice below it.
/// The detector needs 16 more round that.
constexpr int kSmallSignsAbove = 160;
constexpr int kSmallSignsBelow = 64;

bool restricts_anyone(const Category* category) {
  return category != nullptr && category->allows != ManoeuvreSet::all();
}

/// Whether most of one box lies in the other.
bool nested(const cv::Rect2d& a, const cv::Rect2d& b) {
  return (a & b).area() > 0.6 * std::min(a.area(), b.area());
}

/// The part of a view about a box: a close-up if the box is small and there are any.
class Look {
 public:
  /// The room beside the box and beneath it is in lengths of its longer side.
  Look(const Image& view, const CloseUp& close_up, const cv::Rect2d& box, double beside,
       double beneath)
      : picture(view) {
    if (!close_up || !wants_a_closer_look(box)) return;
    const double side = std::max(box.width, box.height);
    const cv::Rect area = cv::Rect(cv::Point(box.tl() - side * cv::Point2d(beside, beside)),
                                   cv::Point(box.br() + side * cv::Point2d(beside, beneath))) &
                          cv::Rect({}, view.size());
    picture = close_up(area);
    detail = picture.cols / area.width;
    origin_ = area.tl();
  }

  cv::Rect2d own(const cv::Rect2d& box) const {
    return {(box.tl() - origin_) * detail, (box.br() - origin_) * detail};
  }
  cv::Point2d in_view(cv::Point2d point) const { return origin_ + point / detail; }
  cv::Rect2d in_view(const cv::Rect2d& box) const { return {in_view(box.tl()), in_view(box.br())}; }
  Classification in_view(Classification own) const {
    if (own.box) own.box = in_view(*own.box);
    if (own.corners) {
      for (cv::Point2d& corner : *own.corners) corner = in_view(corner);
    }
    return own;
  }

  Image picture;
  int detail = 1;

 private:
  cv::Point2d origin_;
};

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

std::optional<SignReading> BuiltinReader::read_box(const Image& picture, const cv::Rect2d& box,
                                                   SightTally& /*tally*/) const {
  Classification chances = classifier_.classify(picture, box);
  if (chances.box) chances = classifier_.classify(picture, *chances.box);
  auto sign = reading_of(chances, box, kTrustInAGivenBox);
  if (sign && restricts_anyone(sign->category)) sign->plate = classifier_.plate_under(picture, box);
  return sign;
}

std::optional<SignReading> BuiltinReader::read_cue(const Image& view, const CloseUp& close_up,
                                                   const Cue& cue, Classification first) const {
  if (first.no_sign > kNotWorthASecondLook) return std::nullopt;
  // With room for a loose box, and for a plate beneath.
  const Look look(view, close_up, cue.box, 0.6, 1.5);
  const double side = std::max(cue.box.width, cue.box.height);
  // If it was found in a coarser picture than it is read in, its box is loose.
  const Classification chances =
      first.box && (look.detail > 1 || side > kLargestFineCue)
          ? look.in_view(classifier_.classify(look.picture, look.own(*first.box)))
          : std::move(first);
  const cv::Rect2d box = chances.box.value_or(cue.box);
  std::optional<SignReading> sign = reading_of(chances, box, kTrustInAGivenBox);
  if (!sign) return std::nullopt;
  const bool restricts = restricts_anyone(sign->odds.front().category);
  const double prior = restricts ? weights_.restriction_prior : weights_.sign_prior;
  // The priors were set on fine cues. A picture has room for fewer false ones that are larger.
  const double rarity = std::pow(std::max(side / kLargestFineCue, 1.0), 2);
  const double trust = prior * rarity * std::pow(cue.score / (1 - cue.score), weights_.cue_power);
  sign = reading_of(chances, box, std::min(trust, 1.0));
  if (!sign || cue.score * sign->odds.front().chance < weights_.reading_threshold)
    return std::nullopt;
  sign->detail = look.detail;
  if (!restricts_anyone(sign->category)) return sign;
  if (const auto plate = classifier_.plate_under(look.picture, look.own(box)))
    sign->plate = look.in_view(*plate);
  return sign;
}

void BuiltinReader::read_cues(const Image& view, const CloseUp& close_up, std::span<const Cue> cues,
                              std::span<std::optional<SignReading>> readings) const {
  // Most cues are no sign, so at first no more is drawn than the classifier takes.
  const double room = weights_.margin + 0.05;
  std::vector<Look> looks;
  std::vector<BoxedPicture> boxes;
  for (const Cue& cue : cues) {
    const Look& look = looks.emplace_back(view, close_up, cue.box, room, room);
    boxes.push_back({look.picture, look.own(cue.box)});
  }
  const std::vector<Classification> firsts = classifier_.classify(boxes);
  for (std::size_t i = 0; i < cues.size(); ++i)
    readings[i] = read_cue(view, close_up, cues[i], looks[i].in_view(firsts[i]));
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
    const std::size_t batches = (cues.size() + kLargestBatch - 1) / kLargestBatch;
    parallel_for(batches, [&](std::size_t batch) {
      const std::size_t first = batch * cues.size() / batches;
      const std::size_t count = (batch + 1) * cues.size() / batches - first;
      read_cues(view, close_up, std::span(cues).subspan(first, count),
                std::span(readings).subspan(first, count));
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
