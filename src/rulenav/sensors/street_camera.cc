#include "rulenav/sensors/street_camera.h"

#include "rulenav/sensors/detail/camera_effects.h"
#include "rulenav/sensors/detail/sky_tone.h"
#include "rulenav/siting/clutter.h"

namespace rulenav {
namespace {

std::vector<Sign> signs_and_backs(const Benchmark& benchmark, int level, const Clutter& clutter) {
  std::vector<Sign> signs = benchmark.levels.at(level);
  signs.append_range(clutter.backs);
  return signs;
}

LensEffects effects_on(const CameraVisit& visit, const Camera& camera) {
  return {camera.size, camera.focal_length(), visit.sky,
          Random(visit.seed, std::to_string(camera.heading.degrees()))};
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

std::vector<Cutout> StreetCamera::props_at(const CameraVisit& visit) const {
  return props_.near(clutter_, renderer_->plan().seen_from(visit.node), visit.position);
}

Image StreetCamera::finished(Picture picture, const CameraVisit& visit) const {
  const Eye eye{visit.position, pictures_->resources().context().eye_height};
  // Signs take their light from the picture as it is by day.
  auto signs = renderer_ != nullptr ? signs_.signs_in(visit.node, eye, picture)
                                    : std::vector<std::pair<SignLabel, LitSign>>();
  apply_sky(picture, visit.sky, eye.height);
  for (auto& [label, sign] : signs) {
    apply_sky_to_sign(sign.colour, visit.sky, label.distance, label.shows_front);
    sign.paint(picture.pixels, {}, picture.pixels.cols);
  }
  return picture.pixels;
}

Image StreetCamera::take(const CameraVisit& visit, const std::optional<Camera>& camera) const {
  const auto bare = [&] {
    if (renderer_ != nullptr) {
      const Lens lens = camera ? Lens::level(*camera) : renderer_->panorama_lens(visit.node);
      return renderer_->picture_from(visit.node, visit.position, lens, props_at(visit));
    }
    const Pictures& photographs = pictures_->with_signs();
    const Picture shared =
        camera ? photographs.level_view(visit.node, *camera) : photographs.panorama(visit.node);
    return Picture{shared.pixels.clone(), shared.lens};
  };
  Image pixels = finished(bare(), visit);
  if (conditions_ == Conditions::kIdeal) return pixels;
  return (camera ? effects_on(visit, *camera)
                 : LensEffects(pixels.size(), {}, visit.sky, Random(visit.seed, "")))
      .on_whole(pixels);
}

CloseUp StreetCamera::close_up(const CameraVisit& visit, const Camera& camera) const {
  const Windows windows = renderer_ != nullptr
                              ? renderer_->windows_from(visit.node, visit.position,
                                                        Lens::level(camera), props_at(visit))
                              : pictures_->with_signs().windows(visit.node, camera);
  return [=, this, effects = effects_on(visit, camera)](const cv::Rect& area) {
    if (conditions_ == Conditions::kIdeal) return finished(windows(area), visit);
    const cv::Rect source = effects.source_of(area);
    return effects.on_area(finished(windows(source), visit), source, area);
  };
}

}  // namespace rulenav
