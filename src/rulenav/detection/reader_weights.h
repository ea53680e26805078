#pragma once

#include <string>
#include <vector>

#include "rulenav/core/files.h"

namespace rulenav {

/// What `./run train` makes.
struct ReaderWeights {
  static const ReaderWeights& built_in();
  static ReaderWeights read(const fs::path& folder);

  fs::path folder;       ///< Empty for the built-in ones.
  std::string detector;  ///< ONNX.
  std::string classifier;
  std::vector<std::string> categories;  ///< The classes after "no sign", "unknown" and "back".
  int crop = 0;                         ///< The side of the classifier's picture.
  double temperature = 1;
  double cue_threshold = 0;
  double reading_threshold = 0;    ///< Format 1: for a cue's score times its best chance.
  std::vector<std::uint8_t> tone;  ///< What each level of a pixel becomes.
  std::string fingerprint;
  /// Format 1 has no class for backs, no positions after its classes, and none of what follows.
  int format = 1;
  double margin = 0;  ///< Round a box, as a share of its longer side.
  /// A cue's odds, to this power and times a prior, lower the odds that it is a sign.
  double cue_power = 0;
  double sign_prior = 1;
  double restriction_prior = 1;
};

}  // namespace rulenav
