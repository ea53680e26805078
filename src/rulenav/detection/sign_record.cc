#include "rulenav/detection/sign_record.h"

namespace rulenav {

Json record_of(std::span<const SignReading> signs, Precision precision) {
  const auto kept = [&](double value, int digits = 2) {
    return precision == Precision::kExact ? value : rounded(value, digits);
  };
  const auto box = [&](const cv::Rect2d& own) {
    return Json{kept(own.x), kept(own.y), kept(own.width), kept(own.height)};
  };
  const auto name = [](const Category* own) { return own != nullptr ? own->name : ""; };
  Json record = Json::array();
  for (const SignReading& sign : signs) {
    Json entry{{"category", name(sign.category)},
               {"confidence", kept(sign.confidence, 4)},
               {"box", box(sign.box)},
               {"odds", Json::object()}};
    for (const auto& [category, chance] : sign.odds)
      entry["odds"][name(category)] = kept(chance, 5);
    if (sign.corners) {
      for (const cv::Point2d at : sign.corners.value())
        entry["corners"].push_back({kept(at.x), kept(at.y)});
    }
    if (sign.plate) entry["plate"] = box(sign.plate.value());
    if (sign.back) entry["back"] = true;
    if (sign.detail > 1) entry["detail"] = sign.detail;
    record.push_back(std::move(entry));
  }
  return record;
}

std::vector<SignReading> signs_from(const Json& record, const Catalogue& catalogue) {
  const auto box = [](const Json& own) {
    return cv::Rect2d(own.at(0), own.at(1), own.at(2), own.at(3));
  };
  std::vector<SignReading> signs;
  for (const Json& entry : record) {
    SignReading& sign = signs.emplace_back(box(entry.at("box")),
                                           catalogue.find(entry.at("category").get<std::string>()));
    if (sign.category != nullptr) sign.design = &sign.category->designs.front();
    sign.confidence = entry.at("confidence");
    for (const auto& [name, chance] : entry.at("odds").items())
      sign.odds.push_back({catalogue.find(name), chance});
    if (entry.contains("corners")) {
      for (auto [corner, at] : std::views::zip(sign.corners.emplace(), entry["corners"]))
        corner = {at.at(0).get<double>(), at.at(1).get<double>()};
    }
    if (entry.contains("plate")) sign.plate = box(entry["plate"]);
    sign.back = entry.contains("back");
    sign.detail = entry.value("detail", 1);
  }
  return signs;
}

}  // namespace rulenav
