#include "rulenav/sensors/street_camera.h"

#include "rulenav/sensors/detail/camera_effects.h"
#include "rulenav/siting/clutter.h"

namespace rulenav {
namespace {

std::vector<Sign> signs_and_backs(const Benchmark& benchmark, int level, const Clutter& clutter) {
  std::vector<Sign> signs = benchmark.levels.at(level);
  signs.append_range(clutter.backs);
  return signs;
}

}  // namespace

StreetCamera::StreetCamera(const Benchmark& benchmark, int level, const LevelPictures& pictures,
                           Conditions conditions)
    : pictures_(&pictures),
      renderer_(dynamic_cast<const StreetRenderer*>(&pictures.resources().context().backdrop)),
      conditions_(conditions),
      clutter_(conditions == Conditions::kReal && renderer_ != nullptr
                   ? clutter_of(benchmark, level)
                   : Clutter()),
      props_(benchmark.seed),
      signs_(pictures.resources().context(), signs_and_backs(benchmark, level, clutter_)) {}

Image StreetCamera::view(const CameraVisit& visit, const Camera& camera) const {
  if (camera.pitch != 0) throw Error("this camera sets its own pitch", "Leave out the pitch");
  return take(visit, camera);
}

Image StreetCamera::panorama(const CameraVisit& visit) const { return take(visit, std::nullopt); }

Image StreetCamera::take(const CameraVisit& visit, const std::optional<Camera>& camera) const {
  const Eye eye{visit.position, pictures_->resources().context().eye_height};
  Picture picture = [&] {
    if (renderer_ != nullptr) {
      const Lens lens = camera ? Lens::level(*camera) : renderer_->panorama_lens(visit.node);
      return renderer_->picture_from(
          visit.node, eye.position, lens,
          props_.near(clutter_, renderer_->plan().seen_from(visit.node), eye.position));
    }
    const Pictures& photographs = pictures_->with_signs();
    const Picture shared =
        camera ? photographs.level_view(visit.node, *camera) : photographs.panorama(visit.node);
    return Picture{shared.pixels.clone(), shared.lens};
  }();

  // Signs take their light from the picture as it is by day.
  auto signs = renderer_ != nullptr ? signs_.signs_in(visit.node, eye, picture)
                                    : std::vector<std::pair<SignLabel, LitSign>>();
  apply_sky(picture, visit.sky, eye.height);
  for (auto& [label, sign] : signs) {
    apply_sky_to_sign(sign.colour, visit.sky, label.distance, label.shows_front);
    sign.paint(picture.pixels, {}, picture.pixels.cols);
  }
  if (conditions_ == Conditions::kIdeal) return picture.pixels;
  Random random(visit.seed, camera ? std::to_string(camera->heading.degrees()) : "");
  return through_the_lens(picture.pixels, camera, visit.sky, random);
}

}  // namespace rulenav
