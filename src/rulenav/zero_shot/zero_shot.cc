#include "rulenav/zero_shot/zero_shot.h"

#include "rulenav/core/geometry.h"
#include "rulenav/core/hash.h"
#include "rulenav/detection/sign_pictures.h"

namespace rulenav {
namespace {

StoredModel obtain(const std::string& name, Worker& worker) {
  if (std::optional<StoredModel> stored = find_model(name)) return std::move(*stored);
  warn(formatted("{} has to be pulled first, which takes minutes.", excerpt(name)));
  return pull_model(name, worker);
}

}  // namespace

ZeroShotReader::ZeroShotReader(const Catalogue& catalogue, const ZeroShotOptions& options,
                               const ResultCache& cache)
    : cache_(&cache) {
  if (!options.detector.empty()) {
    const StoredModel model = obtain(options.detector, worker_);
    detector_.emplace(model, options.cue_threshold);
    detector_key_ = formatted("{} {} {}", model.fingerprint(), detector_->threshold(), kMaxCues);
    models_.push_back({"detector", model.title()});
  }
  if (!options.grounder.empty()) {
    const StoredModel model = obtain(options.grounder, worker_);
    grounder_.emplace(catalogue, siglip_.emplace(model, worker_));
    siglip_key_ = model.fingerprint();
    models_.push_back({"grounder", model.title()});
  }
  worker_.stop();
}

std::vector<Cue> ZeroShotReader::cues_of(const Image& picture, SightTally& tally) const {
  if (!detector_) throw Error("this reader has no detector", "Name one, or read boxes");
  const TimedResult rows =
      cache_->get(fingerprint_of({detector_key_, fingerprint_of(picture)}), [&] {
        Json found = Json::array();
        for (const auto& [box, score] : detector_->find(picture)) {
          found.push_back({rounded(box.x, 1), rounded(box.y, 1), rounded(box.width, 1),
                           rounded(box.height, 1), rounded(score, 4)});
        }
        return found;
      });
  tally[SightStage::kDetector] += rows.seconds;
  std::vector<Cue> cues;
  for (const Json& row : rows.value) cues.push_back({{row[0], row[1], row[2], row[3]}, row[4]});
  return cues;
}

std::vector<SignReading> ZeroShotReader::read(const Image& picture, SightTally& tally) const {
  std::vector<SignReading> signs;
  ++tally[Count::kViews];
  for (const Cue& cue : cues_of(picture, tally)) {
    ++tally[Count::kCues];
    if (!grounder_) {
      signs.push_back({.box = cue.box, .confidence = cue.score});
    } else if (const auto sign = read_box(picture, cue.box, tally)) {
      signs.push_back(*sign);
    }
  }
  std::ranges::stable_sort(signs, std::greater(), &SignReading::confidence);
  return signs;
}

std::optional<SignReading> ZeroShotReader::read_box(const Image& picture, const cv::Rect2d& box,
                                                    SightTally& tally) const {
  if (!siglip_ || !grounder_) return SignReading{box};
  const Image crop = crop_round(picture, box);
  // The embedding is kept, not the name, so that it serves a changed catalogue too.
  const TimedResult embedding =
      cache_->get(fingerprint_of({siglip_key_, fingerprint_of(crop)}), [&] {
        Json values = Json::array();
        for (const float value : siglip_->embed(crop)) values.push_back(rounded(value, 4));
        return values;
      });
  tally[SightStage::kGrounding] += embedding.seconds;
  std::optional<SignReading> sign = grounder_->rank(embedding.value.get<std::vector<float>>());
  if (sign) sign->box = box;
  return sign;
}

std::string ZeroShotReader::fingerprint() const {
  return fingerprint_of({detector_key_, siglip_key_, grounder_ ? grounder_->fingerprint() : ""});
}

}  // namespace rulenav
