#include "rulenav/inject/fidelity.h"

#include <numeric>

#include "rulenav/camera/projection.h"
#include "rulenav/camera/quality.h"
#include "rulenav/inference/worker.h"

namespace rulenav {
namespace {

Fidelity::Spread spread_of(std::span<const double> values) {
  return {std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size()),
          std::ranges::min(values)};
}

}  // namespace

Fidelity measure_fidelity(std::size_t count, const std::function<PicturePair(std::size_t)>& pair,
                          bool perceptual, const Progress& progress) {
  const ScratchFolder before;
  const ScratchFolder after;
  std::vector<double> psnrs(count);
  std::vector<double> ssims(count);
  const auto measure = [&](std::size_t i) {
    const auto [original, made] = pair(i);
    psnrs[i] = psnr(original, made).value_or(HUGE_VAL);
    ssims[i] = ssim(original, made);
    if (!perceptual) return;
    write_image(before.path() / formatted("{}.png", i), original);
    write_image(after.path() / formatted("{}.png", i), made);
  };
  parallel_for(count, measure, progress);

  Fidelity fidelity{.pairs = count, .ssim = spread_of(ssims)};
  std::erase(psnrs, HUGE_VAL);
  if (!psnrs.empty()) fidelity.psnr = spread_of(psnrs);
  if (perceptual) {
    const Json result =
        Worker().call("perceptual.compare", {{"before", before.path()}, {"after", after.path()}},
                      "compute LPIPS and FID",
                      "Their weights must download, or lie in $TORCH_HOME/hub/checkpoints");
    fidelity.lpips = result.at("lpips").get<double>();
    if (!result.at("fid").is_null()) fidelity.fid = result.at("fid").get<double>();
  }
  return fidelity;
}

PicturePair crops_of(const LevelPictures& pictures, const Sign& sign) {
  const Picture original = pictures.resources().context().backdrop.panorama(sign.reader());
  const Picture made = pictures.with_signs().panorama(sign.reader());
  const auto crop = [&](const Picture& picture) -> Image {
    return cut_wrapping(picture.pixels, third_towards(picture.lens, sign.facing.opposite()));
  };
  return {crop(original), crop(made)};
}

}  // namespace rulenav
