#pragma once

#include "rulenav/inject/mpsi_models.h"

namespace rulenav {

/// From a SegFormer, or from a DINOv2: the road is then what looks like the ground just ahead of a
/// camera at that height.
decltype(InjectionModels::road_finder) road_finder_of(const StoredModel& model, double eye_height);

}  // namespace rulenav
