#pragma once

#include "rulenav/inject/level_pictures.h"
#include "rulenav/sensors/perception.h"
#include "rulenav/sensors/sight.h"

namespace rulenav {

/// Makes the sight of any level of the benchmark in `folder`, which must outlive it. The kind in
/// `options` is not the oracle. Its models are made ready once, here.
std::function<std::unique_ptr<Sight>(int level)> level_sights(const Benchmark& benchmark,
                                                              const fs::path& folder,
                                                              const PictureSource& source,
                                                              PerceptionOptions options);

}  // namespace rulenav
