#include "rulenav/app/read_line.h"

namespace rulenav {
namespace {

Json ends_of(const cv::Rect2d& box) {
  return {rounded(box.x, 1), rounded(box.y, 1), rounded(box.br().x, 1), rounded(box.br().y, 1)};
}

Json to_json(const SignReading& sign, Traveller traveller) {
  Json entry{{"box", ends_of(sign.box)},
             {"category", nullptr},
             {"citynav_ids", Json::array()},
             {"allowed", ManoeuvreSet::all().names()},
             {"confidence", rounded(sign.confidence, 4)}};
  if (sign.corners) {
    for (const cv::Point2d corner : *sign.corners)
      entry["corners"].push_back({rounded(corner.x, 1), rounded(corner.y, 1)});
  }
  if (sign.plate) entry["plate"] = {{"box", ends_of(*sign.plate)}};
  if (sign.back) entry["back"] = true;
  for (const auto& [category, chance] : sign.odds) {
    if (chance >= 0.01)
      entry["chances"][sign.back ? "back" : name_or_unknown(category)] = rounded(chance, 4);
  }
  if (sign.category == nullptr) return entry;
  entry["category"] = sign.category->name;
  for (const Design& design : sign.category->designs) {
    if (const auto id = design.citynav_id()) entry["citynav_ids"].push_back(*id);
  }
  if (sign.category->restricts(traveller)) entry["allowed"] = sign.category->allows.names();
  return entry;
}

}  // namespace

Json verdict_json(Manoeuvre action, const Ruling& ruling, std::optional<Manoeuvre> instead) {
  const bool safe = ruling.kind == Ruling::Kind::kSafe;
  const std::string_view otherwise = ruling.kind == Ruling::Kind::kFailed ? "failed" : "forbidden";
  Json verdict{{"action", name_of(action)},
               {"verdict", safe ? "safe" : otherwise},
               {"reason", ruling.reason}};
  if (!safe) verdict["instead"] = instead ? name_of(*instead) : "stop";
  return verdict;
}

Json to_json(const PhotoReading& reading, std::optional<Manoeuvre> action, Traveller traveller) {
  Json line{{"signs", Json::array()}};
  for (const SignReading& sign : reading.signs) line["signs"].push_back(to_json(sign, traveller));
  if (reading.panorama) line["panorama"] = true;
  if (!reading.failure.empty()) line["failure"] = reading.failure;
  for (const auto& [category, reason] : reading.set_aside)
    line["set_aside"].push_back({{"category", category}, {"reason", reason}});
  for (const BlindSpot& spot : reading.blind_spots) {
    if (!spot.cause.empty() && !std::ranges::contains(line["unseen"], Json(spot.cause)))
      line["unseen"].push_back(spot.cause);
  }
  if (const BlindSpot* spot = action ? reading.blind_spot_of(*action) : nullptr) {
    line["exit_seen"] = false;
    if (reading.has_bearings) line["look"] = rounded(spot->turn, 1);
  }
  if (action && reading.ruling)
    line.update(verdict_json(*action, *reading.ruling, reading.instead));
  if (reading.tally[Count::kQuestions] > 0) line["vlm_failed"] = reading.tally[Count::kFailed];
  return line;
}

}  // namespace rulenav
