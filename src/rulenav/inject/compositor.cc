#include "rulenav/inject/compositor.h"

#include <opencv2/imgproc.hpp>

#include "rulenav/camera/blur.h"
#include "rulenav/inject/camera_response.h"

namespace rulenav {
namespace {

constexpr int kBlurReach = 3;
constexpr float kFaintestOpacity = 0.02F;
/// Paint that has stood in the weather is duller than a drawing.
constexpr float kSaturation = 0.84F;

cv::Rect grown(cv::Rect area, int across, int down, const Lens& lens) {
  area = {area.x - across, area.y - down, area.width + 2 * across, area.height + 2 * down};
  const cv::Size size = lens.size();
  return area &
         (lens.is_panorama() ? cv::Rect(area.x, 0, size.width, size.height) : cv::Rect({}, size));
}

template <class T>
cv::Mat_<T> padded(const cv::Mat_<T>& inner, cv::Rect inner_area, cv::Rect area) {
  cv::Mat_<T> outer(area.size(), T());
  inner.copyTo(outer(inner_area - area.tl()));
  return outer;
}

/// A smooth random gain near 1, for uneven light and dirt.
cv::Mat1f mottling(cv::Size size, cv::RNG& random) {
  cv::Mat1f coarse(12, 3);
  random.fill(coarse, cv::RNG::UNIFORM, 0.93, 1.04);
  cv::Mat1f fine;
  cv::resize(coarse, fine, size, 0, 0, cv::INTER_LINEAR);
  return fine;
}

}  // namespace

cv::Rect LitSign::plate_box() const { return cv::boundingRect(plate) + area.tl(); }

void LitSign::take_colours(const Image& patch, cv::Rect patch_area) {
  const cv::Rect both = area & patch_area;
  if (!both.empty()) patch(both - patch_area.tl()).convertTo(colour(both - area.tl()), CV_32F);
}

void LitSign::paint(Image& image, cv::Point origin, int width) const {
  for (int y = 0; y < area.height; ++y) {
    for (int x = 0; x < area.width; ++x) {
      const float share = opacity(y, x);
      if (share == 0) continue;
      const cv::Point at(wrapped(area.x + x - origin.x, width), area.y + y - origin.y);
      if (!at.inside({{}, image.size()})) continue;
      image(at) = share * colour(y, x) + (1 - share) * cv::Vec3f(image(at));
    }
  }
}

LitSign light(const SignLayer& layer, const Picture& picture, std::uint64_t seed) {
  const cv::Rect round_about =
      grown(layer.area, std::max(layer.area.height / 2, 48), 8, picture.lens);
  const CameraResponse response = estimate_response(cut_wrapping(picture.pixels, round_about));

  const cv::Rect area = grown(layer.area, kBlurReach, kBlurReach, picture.lens);
  const cv::Mat4f soft = blurred(padded(layer.colour, layer.area, area), kBlurReach, response.blur);
  LitSign sign{area, cv::Mat3f(area.size(), cv::Vec3f()), cv::Mat1f(area.size(), 0),
               padded(layer.plate, layer.area, area) >= 0.5, layer.shows_front};

  cv::RNG random(seed);
  const cv::Mat1f shade = mottling(area.size(), random);
  for (int y = 0; y < area.height; ++y) {
    for (int x = 0; x < area.width; ++x) {
      const cv::Vec4f& pixel = soft(y, x);
      if (pixel[3] < kFaintestOpacity) continue;
      const cv::Vec3f paint = cv::Vec3f(pixel.val) / pixel[3];
      const float grey = paint.dot({0.114F, 0.587F, 0.299F});
      const cv::Vec3f dull = kSaturation * paint + cv::Vec3f::all((1 - kSaturation) * grey);
      sign.colour(y, x) = response.black + shade(y, x) * dull.mul(response.white - response.black) +
                          cv::Vec3f::all(static_cast<float>(random.gaussian(response.noise)));
      sign.opacity(y, x) = std::min(pixel[3], 1.0F);
    }
  }
  return sign;
}

}  // namespace rulenav
