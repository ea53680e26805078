#pragma once

#include "rulenav/core/parallel.h"
#include "rulenav/inject/level_pictures.h"

namespace rulenav {

/// How closely some pictures keep to their originals.
struct Fidelity {
  struct Spread {
    double mean = 0;
    double lowest = 0;
  };

  std::size_t pairs = 0;
  std::optional<Spread> psnr;  ///< Of the pairs that differ.
  Spread ssim;
  std::optional<double> lpips;
  std::optional<double> fid;
};

/// An original, and what was made of it.
using PicturePair = std::pair<Image, Image>;

/// `pair` gives each of at least one, and is called from several threads. LPIPS and FID are
/// `perceptual`, and come from the Python worker.
Fidelity measure_fidelity(std::size_t count, const std::function<PicturePair(std::size_t)>& pair,
                          bool perceptual, const Progress& progress = {});

/// The paper's crop at a sign's own node: the third of the panorama that its reader faces.
PicturePair crops_of(const LevelPictures& pictures, const Sign& sign);

}  // namespace rulenav
