#pragma once

#include <vector>

#include "rulenav/core/json.h"

namespace rulenav {

/// What the page shows of each level of a stored benchmark whose pictures are current. Nothing for
/// any other folder.
std::vector<nlohmann::json> picture_data(const fs::path& folder);

}  // namespace rulenav
