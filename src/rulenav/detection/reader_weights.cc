#include "rulenav/detection/reader_weights.h"

#include <embedded.h>
#include "rulenav/core/hash.h"
#include "rulenav/core/json.h"
#include "rulenav/core/version.h"

namespace rulenav {
namespace {

constexpr std::uintmax_t kMaxNetworkBytes = std::uintmax_t{1} << 30U;

ReaderWeights completed(ReaderWeights weights, const TextFile& index_file) {
  with_json(index_file, [&](const JsonValue& index) {
    index.check_format_up_to(kReaderFormatVersion);
    if (const auto format = index.find("format"))
      weights.format = static_cast<int>(format->integer());
    for (const JsonValue& name : index.at("categories").items())
      weights.categories.push_back(name.text());
    for (const JsonValue& level : index.at("tone").items())
      weights.tone.push_back(static_cast<std::uint8_t>(level.integer()));
    const auto crop = index.at("crop").integer();
    weights.temperature = index.at("temperature").number();
    weights.cue_threshold = index.at("cue_threshold").number();
    if (weights.format < kReaderFormatVersion) {
      weights.reading_threshold = index.at("reading_threshold").number();
    } else {
      weights.margin = index.at("margin").number();
      weights.cue_power = index.at("cue_power").number();
      weights.sign_prior = index.at("sign_prior").number();
      weights.restriction_prior = index.at("restriction_prior").number();
    }
    if (weights.tone.size() != 256 || crop < 8 || crop > 512 || !(weights.temperature > 0) ||
        weights.margin < 0 || weights.margin > 1 ||
        !(std::min(weights.sign_prior, weights.restriction_prior) > 0)) {
      index.source().fail("its tone, crop, margin, temperature or priors are out of range",
                          "Run `./run train` again");
    }
    weights.crop = static_cast<int>(crop);
  });
  weights.fingerprint = fingerprint_of({weights.detector, weights.classifier, index_file.text});
  return weights;
}

}  // namespace

const ReaderWeights& ReaderWeights::built_in() {
  static const ReaderWeights kBuiltIn =
      completed({.detector = std::string(embedded::weights_detector_onnx()),
                 .classifier = std::string(embedded::weights_classifier_onnx())},
                {"the built-in reader", std::string(embedded::weights_reader_json())});
  return kBuiltIn;
}

ReaderWeights ReaderWeights::read(const fs::path& folder) {
  const TextFile index = read_text(folder / "reader.json");
  return completed({.folder = fs::canonical(folder),
                    .detector = read_bytes(folder / "detector.onnx", kMaxNetworkBytes),
                    .classifier = read_bytes(folder / "classifier.onnx", kMaxNetworkBytes)},
                   index);
}

}  // namespace rulenav
