#include "rulenav/inject/signpost.h"

#include <opencv2/imgproc.hpp>

#include "rulenav/panoramas/pictures.h"

namespace rulenav {
namespace {

constexpr double kPoleWidth = 0.07;

/// A galvanised tube, lit from one side and dirtier towards the ground.
const Texture& pole_texture() {
  static const Texture texture = [] {
    cv::Mat4b image(64, 8);
    for (int y = 0; y < image.rows; ++y) {
      for (int x = 0; x < image.cols; ++x) {
        const double sheen = std::cos((x - 2.2) * 0.33);
        const auto grey = static_cast<uchar>((78 + 82 * sheen) * (1 - 0.3 * y / image.rows));
        image(y, x) = {grey, grey, grey, 255};
      }
    }
    return Texture(image);
  }();
  return texture;
}

/// A striped board on two legs.
const Texture& barrier_texture() {
  static const Texture texture = [] {
    cv::Mat4b image(68, 128, cv::Vec4b());
    for (const int x : {10, 113}) image(cv::Rect(x, 0, 5, 68)) = cv::Scalar(120, 120, 120, 255);
    for (int y = 2; y < 20; ++y) {
      for (int x = 0; x < image.cols; ++x)
        image(y, x) =
            (x + y) / 16 % 2 == 0 ? cv::Vec4b(30, 30, 205, 255) : cv::Vec4b(240, 240, 240, 255);
    }
    return Texture(image);
  }();
  return texture;
}

const Texture& shadow_texture() {
  static const Texture texture = [] {
    cv::Mat4b image(32, 32);
    image.forEach([](cv::Vec4b& pixel, const int* at) {
      const double edge = std::hypot(at[0] - 15.5, at[1] - 15.5) / 16;
      pixel = {0, 0, 0, cv::saturate_cast<uchar>(150 * (1 - edge * edge))};
    });
    return Texture(image);
  }();
  return texture;
}

/// What holds the plate up, the hindmost first.
std::vector<Cutout> supports_of(const Signpost& sign, const Eye& eye, bool with_shadow) {
  constexpr double kMastWidth = 0.16;
  constexpr double kShadowRadius = 0.2;
  const bool overhead = sign.mount == Mount::kOverhead;
  const Vec2 behind = sign.position - (kPoleWidth / 2) * sign.normal;
  const Vec2 foot = overhead ? behind - sign.arm * right_of(sign.normal) : behind;
  const Vec2 to_eye = eye.position - foot;
  std::vector<Cutout> parts;
  if (with_shadow) {
    // Upright, and as high as a disc on the ground looks from the eye.
    const double half = kShadowRadius * eye.height / std::max(to_eye.length(), 1.0);
    parts.push_back(Cutout::facing(shadow_texture(), foot, to_eye, 2 * kShadowRadius, -half, half));
  }
  parts.push_back(Cutout::facing(pole_texture(), foot, to_eye, overhead ? kMastWidth : kPoleWidth,
                                 0, sign.height + 0.4 * sign.metres().height));
  const Vec2 shown = sign.faces(eye.position) ? sign.normal : -1 * sign.normal;
  if (overhead && sign.arm != 0) {
    parts.push_back(Cutout::facing(pole_texture(), 0.5 * (foot + behind), shown, std::abs(sign.arm),
                                   sign.height - 0.06, sign.height + 0.06));
  }
  if (sign.mount == Mount::kBarrier)
    parts.push_back(Cutout::facing(barrier_texture(), foot, shown, 1.6, 0, 0.85));
  return parts;
}

/// Both are premultiplied.
void put_behind(cv::Mat4f& front, const cv::Mat4f& back) {
  auto behind = back.begin();
  for (cv::Vec4f& pixel : front) pixel += (1 - pixel[3]) * *behind++;
}

/// The pixel that holds a sample, also to the left of the seam.
int pixel_of(int sample) { return cvFloor(1.0 * sample / Signpost::kSamplesAcross); }

cv::Rect pixels_of(cv::Rect samples) {
  if (samples.empty()) return {};
  return {cv::Point(pixel_of(samples.x), pixel_of(samples.y)),
          cv::Point(pixel_of(samples.br().x - 1) + 1, pixel_of(samples.br().y - 1) + 1)};
}

struct Drawn {
  cv::Mat4f colour;
  double visible;
};

Drawn draw(const Cutout& cutout, const Lens& fine, const Eye& eye, const cv::Mat1b& depth,
           cv::Rect area) {
  constexpr float kWeight = 1.0F / (255 * Signpost::kSamplesAcross * Signpost::kSamplesAcross);
  const int width = fine.size().width / Signpost::kSamplesAcross;
  cv::Mat4f sum(area.size(), cv::Vec4f());
  double all = 0;
  double seen = 0;
  cutout.draw(fine, eye, [&](int sample_x, int sample_y, Colour colour, double distance) {
    const int x = wrapped(pixel_of(sample_x), width);
    const int y = pixel_of(sample_y);
    all += colour[3];
    if (!depth.empty() && depth(y, x) < 255 && depth(y, x) * kMetresPerDepthStep < distance) return;
    seen += colour[3];
    sum(y - area.y, wrapped(x - area.x, width)) +=
        kWeight * cv::Vec4f(colour[0], colour[1], colour[2], colour[3]);
  });
  return {sum, all > 0 ? seen / all : 0};
}

}  // namespace

Signpost::Signpost(const Graph& graph, const Sign& posting, std::shared_ptr<const Plate> its_plate)
    : plate(std::move(its_plate)),
      position(graph.plane().project(posting.position)),
      normal(unit_vector(posting.facing)),
      height(posting.height),
      scale(posting.scale),
      mount(posting.mount),
      arm(posting.arm) {}

SignLayer Signpost::project(const Lens& fine, const Eye& eye, const cv::Mat1b& depth) const {
  const bool front = faces(eye.position);
  const cv::Size2d size = metres();
  const Cutout board =
      Cutout::facing(front ? plate->front : plate->back, position, (front ? 1 : -1) * normal,
                     size.width, height - size.height / 2, height + size.height / 2);
  std::vector<Cutout> supports = supports_of(*this, eye, depth.empty());

  SignLayer layer{.area = pixels_of(board.bounds(fine, eye)), .shows_front = front};
  const int first_column = layer.area.x;
  for (const Cutout& support : supports) {
    cv::Rect area = pixels_of(support.bounds(fine, eye));
    if (fine.is_panorama()) {
      // The column ranges may lie on opposite sides of the panorama's seam.
      const int width = fine.size().width / kSamplesAcross;
      area.x += width * cvRound(1.0 * (first_column - area.x) / width);
    }
    layer.area |= area;
  }
  if (layer.area.empty()) return layer;

  const Drawn drawn_board = draw(board, fine, eye, depth, layer.area);
  cv::Mat4f held = draw(supports.back(), fine, eye, depth, layer.area).colour;
  for (supports.pop_back(); !supports.empty(); supports.pop_back())
    put_behind(held, draw(supports.back(), fine, eye, depth, layer.area).colour);
  layer.visible = drawn_board.visible;
  cv::extractChannel(drawn_board.colour, layer.plate, 3);
  layer.colour = front ? drawn_board.colour : held;
  put_behind(layer.colour, front ? held : drawn_board.colour);
  return layer;
}

}  // namespace rulenav
