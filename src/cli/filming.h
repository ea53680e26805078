#pragma once

#include "rulenav/inject/level_pictures.h"
#include "rulenav/report/footage.h"

namespace rulenav::cli {

/// The benchmark, which is stored in `folder`, must outlive the result.
Footage footage_of(const Benchmark& benchmark, const fs::path& folder, const PictureSource& source);

}  // namespace rulenav::cli
