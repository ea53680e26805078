#pragma once

#include "rulenav/models/network.h"

namespace rulenav {

inline constexpr double kLeastAgreement = 0.999;

struct Verification {
  double cosine;  ///< Between rulenav's output and that of `transformers`.
  std::string_view device;
};

/// Checks the stored files, and runs the export and the original on one picture. Refuses a model
/// whose outputs agree less than kLeastAgreement.
Verification verify_model(const StoredModel& model, const Image& picture, Worker& worker);

}  // namespace rulenav
