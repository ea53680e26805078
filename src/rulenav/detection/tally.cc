#include "rulenav/detection/tally.h"

#include "rulenav/core/geometry.h"

namespace rulenav {

SightTally& SightTally::operator+=(const SightTally& other) {
  if (models.empty()) models = other.models;
  for (std::size_t i = 0; i < counts.size(); ++i) counts[i] += other.counts[i];
  for (std::size_t i = 0; i < seconds.size(); ++i) seconds[i] += other.seconds[i];
  return *this;
}

Json to_json(const std::vector<ModelUse>& models) {
  Json names = Json::object();
  for (const auto& [job, name] : models) names[job] = name;
  return names;
}

Json to_json(const SightTally& tally) {
  Json entry{{"models", to_json(tally.models)}};
  for (std::size_t i = 0; i < tally.counts.size(); ++i)
    entry[names_of(Count{})[i]] = tally.counts[i];
  for (std::size_t i = 0; i < tally.seconds.size(); ++i) {
    entry["seconds"][names_of(SightStage{})[i]] = rounded(tally.seconds[i], 3);
  }
  return entry;
}

SightTally read_tally(const JsonValue& value) {
  SightTally tally;
  for (const JsonValue& model : value.at("models").members()) {
    tally.models.push_back({model.key(), model.text()});
  }
  for (std::size_t i = 0; i < tally.counts.size(); ++i) {
    tally.counts[i] = value.at(names_of(Count{})[i]).integer();
  }
  for (std::size_t i = 0; i < tally.seconds.size(); ++i) {
    if (const auto seconds = value.at("seconds").find(names_of(SightStage{})[i]))
      tally.seconds[i] = seconds->number();
  }
  return tally;
}

}  // namespace rulenav
