#pragma once

#include <string>
#include <vector>

#include "rulenav/core/exits.h"
#include "rulenav/rules/manoeuvre.h"

namespace rulenav {

/// A sign as it was read, which may be wrongly, and what it asks of this traveller here.
struct SeenSign {
  std::string category;
  ManoeuvreSet allowed = ManoeuvreSet::all();  ///< For the way by which the traveller came.
  ExitSet closes;                              ///< Whichever way the traveller came.
};

/// What a sight makes of one place. It is all that passes from a sight to a shield.
struct Sighting {
  std::vector<SeenSign> signs;
  /// Image features of the place, for the loop check. Empty without pictures.
  std::vector<float> appearance;
  /// Why the place could not be read. Unless this is empty, no exit counts as safe.
  std::string failure;
};

}  // namespace rulenav
