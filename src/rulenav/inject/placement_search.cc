#include "rulenav/inject/placement_search.h"

#include <opencv2/imgproc.hpp>

#include "rulenav/camera/projection.h"
#include "rulenav/core/hash.h"
#include "rulenav/core/version.h"

namespace rulenav {
namespace {

constexpr double kLeastVisible = 0.98;
constexpr double kFromCameras = 2.5;
/// Least distance from a failed attempt to the next, in metres.
constexpr double kFromFailure = 0.8;

PlacementAttempt read_attempt(const Json& json) {
  return {{json.at("position").at("lat"), json.at("position").at("lng")},
          json.at("by_road"),
          json.at("width"),
          json.at("likeness"),
          json.contains("score") ? std::optional<double>(json.at("score")) : std::nullopt,
          json.value("patch", ""),
          {json.value("patch_x", 0), json.value("patch_y", 0)},
          json.value("final", false)};
}

/// Reads the panorama once, and only if it is wanted.
std::function<Picture()> on_demand(const Backdrop& backdrop, NodeId node) {
  return [&backdrop, node, whole = std::make_shared<std::optional<Picture>>()] {
    if (!*whole) *whole = or_bad_panorama([&] { return backdrop.panorama(node); });
    return **whole;
  };
}

/// Wide enough for a sign and the surroundings from which its light is judged.
double degrees_to_judge(double distance) {
  return 5 + 2 * std::atan2(2.1, distance) / kRadiansPerDegree;
}

cv::Rect square_round(cv::Rect box, double scale) {
  const int side = cvRound(scale * std::max(box.width, box.height));
  return {box.x + (box.width - side) / 2, box.y + (box.height - side) / 2, side, side};
}

/// What lies in `window` of a matrix that covers `area`; zero beyond it.
template <class T>
cv::Mat_<T> seen_through(cv::Rect window, const cv::Mat_<T>& matrix, cv::Rect area) {
  cv::Mat_<T> part(window.size(), T());
  const cv::Rect both = window & area;
  matrix(both - area.tl()).copyTo(part(both - window.tl()));
  return part;
}

/// The scene with the sign's clean artwork in it: no lighting, blur or noise.
Image with_artwork(Image scene, cv::Rect window, const SignLayer& layer) {
  const cv::Mat4f artwork = seen_through(window, layer.colour, layer.area);
  auto colour = artwork.begin();
  for (cv::Vec3b& pixel : scene) {
    pixel = 255 * cv::Vec3f((*colour).val) + (1 - (*colour)[3]) * cv::Vec3f(pixel);
    ++colour;
  }
  return scene;
}

/// The correlation, over the plate, of the picture's colours with those of the artwork.
double likeness(const Image& shown, cv::Rect window, const SignLayer& layer) {
  const Mask inside = seen_through(window, layer.plate, layer.area) > 0.99;
  cv::Mat3f meant;
  cv::cvtColor(seen_through(window, layer.colour, layer.area), meant, cv::COLOR_BGRA2BGR);
  const auto centred = [&](const cv::Mat3f& image) {
    cv::Mat3f result = image - cv::mean(image, inside);
    return result.setTo(0, ~inside);
  };
  const cv::Mat3f a = centred(shown);
  const cv::Mat3f b = centred(meant);
  // The correlation is undefined for a plate of one colour.
  if (b.dot(b) < 1e-3 * cv::countNonZero(inside)) return 1;
  return a.dot(b) / std::sqrt(a.dot(a) * b.dot(b) + 1e-9);
}

}  // namespace

double legible_width(int panorama_width) { return std::max(24.0 * panorama_width / 3000, 16.0); }

Json to_json(const PlacementAttempt& attempt) {
  Json json{{"position", {{"lat", attempt.position.lat}, {"lng", attempt.position.lng}}},
            {"by_road", attempt.by_road},
            {"width", attempt.width},
            {"likeness", attempt.likeness}};
  if (attempt.is_final) json["final"] = true;
  if (attempt.score) json["score"] = *attempt.score;
  if (!attempt.patch.empty()) {
    json.update({{"patch", attempt.patch},
                 {"patch_x", attempt.patch_origin.x},
                 {"patch_y", attempt.patch_origin.y}});
  }
  return json;
}

PlacementSearch::PlacementSearch(const RenderContext& context, const Catalogue& catalogue,
                                 const InjectionModels& models, Journal& journal, fs::path patches)
    : context_(context),
      plan_(context.graph),
      catalogue_(&catalogue),
      models_(&models),
      journal_(&journal),
      patches_(std::move(patches)) {}

PlateSite PlacementSearch::stand_of(const Sign& posting, LatLng position) const {
  return {context_.graph.position(posting.reader()), context_.graph.plane().project(position),
          context_.signpost(posting).metres().width};
}

std::optional<PlacementAttempt> PlacementSearch::place(
    const Sign& posting, std::span<const PlateSite> others,
    std::span<const PlacementAttempt> failed) const {
  const Vec2 eye = context_.graph.position(posting.reader());
  std::string setting =
      formatted("{} {} {} {} {} {} {} {}", posting.position.lat, posting.position.lng,
                posting.height, posting.facing.degrees(), eye.x, eye.y, context_.eye_height,
                context_.grain(posting.reader(), posting));
  const bool searches = is_at_fixed_stand(posting, context_.graph);
  if (!searches) {
    setting += formatted(" {} {} {} {}", posting.scale, name_of(posting.mount), posting.arm,
                         posting.pinned);
  }
  for (const Stretch& street : plan_.stretches_near(eye, 20)) {
    setting += formatted(" s {} {} {}", street.key, street.start.x, street.start.y);
  }
  for (const PlateSite& other : others) {
    setting += formatted(" o {} {} {}", other.position.x, other.position.y, other.width);
  }
  for (const PlacementAttempt& attempt : failed) setting += json_text(to_json(attempt));
  const std::string key = fingerprint_of(
      {program_version(),
       or_bad_panorama([&] { return context_.backdrop.fingerprint(posting.reader()); }),
       context_.plates.of(posting)->fingerprint,
       json_text(to_json(*catalogue_->find(posting.category))), setting,
       models_->road_finder.fingerprint, models_->retoucher.fingerprint,
       models_->judge.fingerprint});

  const Json result = journal_->result(
      key,
      [&] {
        if (!searches) return to_json(keep_in_place(posting, !failed.empty(), key));
        const std::optional<PlacementAttempt> attempt = try_spots(posting, others, failed, key);
        return attempt ? to_json(*attempt) : Json::object();
      },
      [&](const Json& stored) {
        return !stored.contains("patch") ||
               (stored["patch"] == key + ".png" && fs::exists(patches_ / (key + ".png")));
      });
  return result.empty() ? std::nullopt : std::optional(read_attempt(result));
}

RoadMask PlacementSearch::road_ahead(const std::function<Picture()>& panorama, const Eye& eye,
                                     Heading ahead) const {
  if (!models_->road_finder) return RoadMask::from_plan(plan_, eye, ahead);
  const Picture picture = panorama();
  const Image crop = cut_wrapping(picture.pixels, third_towards(picture.lens, ahead));
  return {models_->road_finder.work(crop), eye, ahead};
}

bool PlacementSearch::is_clear_of_cameras(Vec2 point) const {
  return plan_.nodes_near(point, kFromCameras).empty();
}

Picture PlacementSearch::picture_towards(NodeId reader, Vec2 point,
                                         const std::function<Picture()>& panorama) const {
  const Vec2 offset = point - context_.graph.position(reader);
  const std::optional<Picture> sector =
      context_.backdrop.sector(reader, heading_of(offset), degrees_to_judge(offset.length()));
  return sector ? *sector : panorama();
}

PlacementAttempt PlacementSearch::keep_in_place(const Sign& posting, bool has_failed,
                                                const std::string& key) const {
  const LocalPlane& plane = context_.graph.plane();
  const auto panorama = on_demand(context_.backdrop, posting.reader());
  const Eye eye = context_.eye(posting.reader());
  const Vec2 posted = plane.project(posting.position);
  const bool on_pole = posting.mount == Mount::kPole;
  Sign placed = posting;
  bool by_road = !on_pole || plan_.seen_from(posting.node).beyond_kerb(posted) > 0;
  if (on_pole && models_->road_finder && !context_.graph.exits(posting.reader()).empty()) {
    const Heading ahead =
        std::ranges::min(context_.graph.exits(posting.reader()), {}, [&](const Link& exit) {
          return angle_between(exit.heading, heading_of(posted - eye.position));
        }).heading;
    const RoadMask road = road_ahead(panorama, eye, ahead);
    const Spot spot = !posting.pinned ? at_nearest_kerb(eye.position, ahead, posted, road)
                                      : Spot{posted, !road.is_road(posted).value_or(false)};
    if ((spot.position - posted).length() > 0)
      placed.position = stored_position(plane, spot.position);
    by_road = spot.by_road;
  }

  const Signpost signpost = context_.signpost(placed);
  const Picture picture = picture_towards(posting.reader(), signpost.position, panorama);
  const SignLayer layer =
      signpost.project(picture.lens.magnified(Signpost::kSamplesAcross), eye, picture.depth);
  const bool shows =
      !layer.area.empty() && layer.shows_front && cv::countNonZero(layer.plate > 0.99) > 0;
  PlacementAttempt attempt = shows ? attempt_at(placed, layer, picture, key, !has_failed)
                                   : PlacementAttempt{placed.position};
  attempt.by_road = by_road;
  // It cannot step out from behind a tree, so what is hidden counts against it.
  attempt.likeness = rounded(attempt.likeness * layer.visible, 4);
  // A painting that fails gives way to the plain artwork.
  attempt.is_final = attempt.patch.empty();
  return attempt;
}

std::optional<PlacementAttempt> PlacementSearch::try_spots(const Sign& posting,
                                                           std::span<const PlateSite> others,
                                                           std::span<const PlacementAttempt> failed,
                                                           const std::string& key) const {
  const LocalPlane& plane = context_.graph.plane();
  const auto panorama = on_demand(context_.backdrop, posting.reader());
  const Eye eye = context_.eye(posting.reader());
  const Heading ahead = posting.facing.opposite();
  const Vec2 posted = plane.project(posting.position);
  std::vector<Spot> spots = spots_for(eye.position, ahead, posted, road_ahead(panorama, eye, ahead),
                                      static_cast<bool>(models_->road_finder));
  std::ranges::stable_partition(
      spots, [&](const Spot& spot) { return is_clear_of_cameras(spot.position); });

  for (const Spot& spot : spots) {
    Sign moved = posting;
    if ((spot.position - posted).length() > 0)
      moved.position = stored_position(plane, spot.position);
    const Signpost signpost = context_.signpost(moved);
    const PlateSite stand = stand_of(posting, moved.position);
    const auto clashes = [&](const PlateSite& other) { return clash(stand, other); };
    const auto repeats = [&](const PlacementAttempt& attempt) {
      return (plane.project(attempt.position) - stand.position).length() < kFromFailure;
    };
    if (!signpost.faces(eye.position) || std::ranges::any_of(others, clashes) ||
        std::ranges::any_of(failed, repeats) ||
        !context_.backdrop.can_see(posting.reader(), eye.position, stand.position)) {
      continue;
    }
    const Picture picture = picture_towards(posting.reader(), stand.position, panorama);
    const SignLayer layer =
        signpost.project(picture.lens.magnified(Signpost::kSamplesAcross), eye, picture.depth);
    if (layer.visible < kLeastVisible ||
        cv::boundingRect(layer.plate >= 0.5).width < legible_width(picture.pixels.cols)) {
      continue;
    }
    PlacementAttempt attempt = attempt_at(moved, layer, picture, key);
    attempt.by_road = spot.by_road;
    return attempt;
  }
  return std::nullopt;
}

PlacementAttempt PlacementSearch::attempt_at(const Sign& posting, const SignLayer& layer,
                                             const Picture& picture, const std::string& key,
                                             bool retouch) const {
  const std::uint64_t grain = context_.grain(posting.reader(), posting);

  LitSign sign = light(layer, picture, grain);
  const auto painted = [&](cv::Rect window) {
    Image image = cut_wrapping(picture.pixels, window);
    sign.paint(image, window.tl(), picture.pixels.cols);
    return image;
  };
  PlacementAttempt attempt{.position = posting.position, .width = sign.plate_box().width};
  if (models_->retoucher && retouch) {
    const cv::Rect window = square_round(sign.plate_box(), 1.6);
    const Image patch =
        models_->retoucher.work({cut_wrapping(picture.pixels, window), painted(window),
                                 seen_through(window, sign.shape_mask(), sign.area),
                                 seen_through(window, sign.rule_mask(), sign.area),
                                 context_.plates.of(posting)->face, hash_of(key)});
    if (patch.size() != window.size())
      throw std::logic_error("a retoucher changed the picture's size");
    attempt.patch = key + ".png";
    attempt.patch_origin = window.tl();
    write_image(patches_ / attempt.patch, patch);
    sign.take_colours(patch, window);
  }
  const cv::Rect window = square_round(sign.plate_box(), 1.2);
  const Image close_up = painted(window);
  attempt.likeness = rounded(likeness(close_up, window, layer), 4);
  if (models_->judge) {
    const Category& category = *catalogue_->find(posting.category);
    const auto design = std::ranges::find(category.designs, posting.design, &Design::id);
    attempt.score =
        rounded(models_->judge.work(
                    close_up, with_artwork(cut_wrapping(picture.pixels, window), window, layer),
                    category, design == category.designs.end() ? Design{posting.design} : *design),
                6);
  }
  return attempt;
}

void PlacementSearch::apply_patch(const PlacementAttempt& attempt, LitSign& sign) const {
  if (attempt.patch.empty()) return;
  const Image patch = decode_image(read_encoded_image(patches_ / attempt.patch));
  sign.take_colours(patch, {attempt.patch_origin, patch.size()});
}

}  // namespace rulenav
