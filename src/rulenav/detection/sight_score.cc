#include "rulenav/detection/sight_score.h"

#include <ranges>

#include "rulenav/core/geometry.h"

namespace rulenav {
namespace {

constexpr double kLeastOverlap = 0.5;
/// Standard deviations to each side, for 95%.
constexpr double kZ = 1.959964;

bool is_restriction(const Category* category) {
  return category != nullptr && category->restricts(Traveller::kCar);
}

bool same_effect(const Category* a, const Category* b) {
  if (!is_restriction(a) || !is_restriction(b)) return is_restriction(a) == is_restriction(b);
  return a->allows == b->allows && a->closes_link == b->closes_link;
}

/// Whether one box can be that of a round sign, and the other of the board on which it is printed.
bool is_on_board(const cv::Rect2d& disc, const cv::Rect2d& board) {
  return (disc & board).area() >= 0.85 * disc.area() && disc.width >= 0.5 * board.width &&
         disc.height >= 0.3 * board.height;
}

double overlap_with(const TrueSign& label, const SignReading& reading) {
  if (!label.box) return 1;
  const bool share_a_board =
      is_on_board(*label.box, reading.box) || is_on_board(reading.box, *label.box);
  return std::max(overlap(*label.box, reading.box), share_a_board ? kLeastOverlap : 0);
}

bool lies_on(const TrueSign& label, const SignReading& reading) {
  return !label.box || overlap_with(label, reading) >= kLeastOverlap ||
         label.box->contains(centre_of(reading.box));
}

/// For each label, the best reading that overlaps it enough. A reading serves one label.
std::vector<const SignReading*> match(std::span<const TrueSign> labels,
                                      std::span<const SignReading> readings) {
  std::vector<const SignReading*> matches(labels.size());
  for (const SignReading& reading : readings) {
    std::optional<std::size_t> best;
    double most = kLeastOverlap;
    for (std::size_t i = 0; i < labels.size(); ++i) {
      if (matches[i] != nullptr || overlap_with(labels[i], reading) < most) continue;
      most = overlap_with(labels[i], reading);
      best = i;
    }
    if (best) matches[*best] = &reading;
  }
  return matches;
}

Json rate_json(std::size_t count, std::size_t of, const auto& interval) {
  Json json{{"count", count}, {"of", of}, {"rate", nullptr}, {"interval", nullptr}};
  if (of == 0) return json;
  const auto [low, high] = interval();
  json["rate"] = rounded(static_cast<double>(count) / static_cast<double>(of), 4);
  json["interval"] = {rounded(low, 4), rounded(high, 4)};
  return json;
}

Json to_json(const SightScore::Share& share) {
  return rate_json(share.count, share.of, [&] { return share.interval(); });
}

}  // namespace

std::pair<double, double> SightScore::Share::interval() const {
  const auto hits = static_cast<double>(count);
  const auto cases = static_cast<double>(of);
  const double centre = hits + kZ * kZ / 2;
  const double reach = kZ * std::sqrt(hits * (cases - hits) / cases + kZ * kZ / 4);
  return {std::max(centre - reach, 0.0) / (cases + kZ * kZ),
          std::min((centre + reach) / (cases + kZ * kZ), 1.0)};
}

std::pair<double, double> SightScore::stray_interval() const {
  // Byar's approximation.
  const auto bound = [&](double count, double z) {
    if (count == 0) return 0.0;
    return count * std::pow(1 - 1 / (9 * count) + z / (3 * std::sqrt(count)), 3) /
           static_cast<double>(photos);
  };
  const auto count = static_cast<double>(stray_restrictions);
  return {bound(count, -kZ), bound(count + 1, kZ)};
}

void SightScore::add(const LabelledPhoto& photo, std::span<const SignReading> readings) {
  std::vector<SignReading> fronts;
  std::ranges::remove_copy_if(readings, std::back_inserter(fronts), &SignReading::back);
  backs += readings.size() - fronts.size();
  const std::vector<const SignReading*> matches = match(photo.signs, fronts);
  std::vector<SignReading> counted;
  for (const SignReading& reading : fronts) {
    const auto bears = [&](const cv::Rect2d& box) { return lies_on({box}, reading); };
    if (std::ranges::contains(matches, &reading) || std::ranges::none_of(photo.ignored, bears))
      counted.push_back(reading);
  }
  ignored += fronts.size() - counted.size();
  add(photo.signs, counted);
}

void SightScore::add(std::span<const TrueSign> labels, std::span<const SignReading> readings) {
  ++photos;
  const auto calibrate = [&](double confidence, bool is_right) {
    overconfidence[static_cast<std::size_t>(std::clamp(10 * confidence, 0.0, 9.0))] +=
        confidence - (is_right ? 1 : 0);
    ++calibrated;
  };
  const std::vector<const SignReading*> matches = match(labels, readings);
  for (std::size_t i = 0; i < labels.size(); ++i) {
    const TrueSign& label = labels[i];
    const Category* read = matches[i] != nullptr ? matches[i]->category : nullptr;
    const bool in_effect = read != nullptr && same_effect(read, label.rule);
    const bool is_right = label.category != nullptr ? read == label.category : in_effect;
    const Category* named = label.category != nullptr ? label.category : label.rule;
    found.add(matches[i] != nullptr);
    right.add(is_right);
    by_class[named != nullptr ? named->name : "other"].add(is_right);
    if (matches[i] != nullptr && (label.category != nullptr || is_restriction(read)))
      calibrate(matches[i]->confidence, is_right);
    if (label.rule != nullptr) {
      restrictions_read.add(in_effect);
      restrictions_misread.add(is_restriction(read) && !in_effect);
      restrictions_missed.add(!is_restriction(read));
    } else {
      restrictions_invented.add(std::ranges::any_of(readings, [&](const SignReading& reading) {
        return is_restriction(reading.category) && lies_on(label, reading);
      }));
    }
  }
  for (const SignReading& reading : readings) {
    if (!std::ranges::contains(matches, &reading))
      ++false_boxes_by_class[name_or_unknown(reading.category)];
    const auto bears = [&](const TrueSign& label) { return lies_on(label, reading); };
    if (!is_restriction(reading.category) || std::ranges::any_of(labels, bears)) continue;
    ++stray_restrictions;
    calibrate(reading.confidence, false);
  }
}

std::size_t SightScore::false_boxes() const {
  return std::ranges::fold_left(false_boxes_by_class | std::views::values, 0UZ, std::plus());
}

std::optional<double> SightScore::calibration_error() const {
  if (calibrated == 0) return std::nullopt;
  double gaps = 0;
  for (const double gap : overconfidence) gaps += std::abs(gap);
  return rounded(gaps / static_cast<double>(calibrated), 4);
}

Json to_json(const SightScore& score) {
  Json classes = Json::object();
  for (const auto& [name, share] : score.by_class) classes[name] = to_json(share);
  return {{"photos", score.photos},
          {"found", to_json(score.found)},
          {"right", to_json(score.right)},
          {"restrictions_read", to_json(score.restrictions_read)},
          {"restrictions_misread", to_json(score.restrictions_misread)},
          {"restrictions_missed", to_json(score.restrictions_missed)},
          {"restrictions_invented", to_json(score.restrictions_invented)},
          {"false_boxes", score.false_boxes()},
          {"stray_restrictions", score.stray_restrictions},
          {"stray_restrictions_a_photo", rate_json(score.stray_restrictions, score.photos,
                                                   [&] { return score.stray_interval(); })},
          {"ignored", score.ignored},
          {"backs", score.backs},
          {"calibration_error", score.calibration_error()},
          {"false_boxes_by_class", score.false_boxes_by_class},
          {"by_class", classes}};
}

}  // namespace rulenav
