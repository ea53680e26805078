#pragma once

#include "rulenav/inject/injection_models.h"
#include "rulenav/net/model_store.h"

namespace rulenav {

// The models of MPSI. The worker must outlive what these return.

/// The road is where the model's likeliest class is "road".
decltype(InjectionModels::road_finder) segformer_road_finder(const StoredModel& model);

/// From a SegFormer, or from a DINOv2: the road is then what looks like the ground just ahead of a
/// camera at that height.
decltype(InjectionModels::road_finder) road_finder_of(const StoredModel& model, double eye_height);

/// The cosine between the picture and the words for the design, less that of the clean artwork.
decltype(InjectionModels::judge) siglip_judge(const StoredModel& model, Worker& worker);

/// Each model is a folder or an id on the Hugging Face hub.
struct DiffusionOptions {
  std::string fill = "black-forest-labs/FLUX.1-Fill-dev";
  std::string redux = "black-forest-labs/FLUX.1-Redux-dev";
  std::string lora = "WensongSong/Insert-Anything";
  int size = 768;  ///< Of the square that is painted; a multiple of 16.
  int steps = 50;
};

decltype(InjectionModels::retoucher) diffusion_retoucher(const DiffusionOptions& options,
                                                         Worker& worker);

}  // namespace rulenav
