#include "rulenav/inject/signpost.h"

#include <opencv2/imgproc.hpp>
#include <ranges>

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

/// The pixel that holds a sample, also to the left of the seam.
int pixel_of(int sample) { return cvFloor(1.0 * sample / Signpost::kSamplesAcross); }

cv::Rect pixels_of(cv::Rect samples) {
  if (samples.empty()) return {};
  return {cv::Point(pixel_of(samples.x), pixel_of(samples.y)),
          cv::Point(pixel_of(samples.br().x - 1) + 1, pixel_of(samples.br().y - 1) + 1)};
}

/// One part of a sign.
struct Part {
  Cutout cutout;
  cv::Rect area;
  cv::Mat4f colour;  ///< Premultiplied, from 0 to 1.
  double visible = 0;
};

void draw(Part& part, const Lens& fine, const Eye& eye, const cv::Mat1b& depth) {
  constexpr int kAcross = Signpost::kSamplesAcross;
  const int width = fine.size().width / kAcross;
  part.colour = cv::Mat4f(part.area.size(), cv::Vec4f());
  double all = 0;
  double seen = 0;
  const cv::Range columns = part.cutout.columns(fine, eye);
  // In a large part, the edges are smooth enough with every other sample.
  constexpr int kLargePart = 24;
  const int step = std::min(part.area.width, part.area.height) >= kLargePart ? 2 : 1;
  const auto on_a_step = [&](int sample) { return sample + wrapped(-sample, step); };
  for (int sample_x = on_a_step(columns.start); sample_x < columns.end; sample_x += step) {
    const Cutout::Slice slice = part.cutout.slice(fine, sample_x, eye);
    if (slice.rows.empty()) continue;
    const Texture::Line line(*part.cutout.texture, slice.across, slice.pixels / step);
    const int x = wrapped(pixel_of(sample_x), width);
    const int own_x = wrapped(x - part.area.x, width);
    const int nearest_behind = std::min(cvCeil(slice.distance / kMetresPerDepthStep), 255);
    for (int sample_y = on_a_step(slice.rows.start); sample_y < slice.rows.end;) {
      const int y = sample_y / kAcross;
      Colour sum{};
      for (; sample_y < std::min(kAcross * (y + 1), slice.rows.end); sample_y += step)
        sum += line.at(slice.offset - slice.scale * fine.row_slope(sample_y));
      all += sum[3];
      if (!depth.empty() && depth(y, x) < nearest_behind) continue;
      seen += sum[3];
      sum *= static_cast<float>(step * step) / (255 * kAcross * kAcross);
      part.colour(y - part.area.y, own_x) += cv::Vec4f(sum[0], sum[1], sum[2], sum[3]);
    }
  }
  part.visible = all > 0 ? seen / all : 0;
}

void put_behind(SignLayer& layer, const Part& part) {
  const cv::Point origin = part.area.tl() - layer.area.tl();
  for (int y = 0; y < part.area.height; ++y) {
    cv::Vec4f* front = layer.colour[origin.y + y] + origin.x;
    for (int x = 0; x < part.area.width; ++x) front[x] += (1 - front[x][3]) * part.colour(y, x);
  }
}

/// Whether something nearer covers all of an area.
bool is_hidden(const cv::Rect& area, double metres, const cv::Mat1b& depth) {
  if (depth.empty()) return false;
  const int steps = std::min(cvFloor(metres / kMetresPerDepthStep), 255);
  for (int x = area.x; x < area.br().x; ++x) {
    const int column = wrapped(x, depth.cols);
    for (int y = area.y; y < area.br().y; ++y) {
      if (depth(y, column) >= steps) return false;
    }
  }
  return true;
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
  std::vector<Part> parts{{board}};
  for (const Cutout& support : supports_of(*this, eye, depth.empty()) | std::views::reverse)
    parts.push_back({support});

  SignLayer layer{.shows_front = front};
  for (Part& part : parts) {
    part.area = pixels_of(part.cutout.bounds(fine, eye));
    if (fine.is_panorama()) {
      // The column ranges may lie on opposite sides of the panorama's seam.
      const int width = fine.size().width / kSamplesAcross;
      part.area.x += width * cvRound(1.0 * (parts.front().area.x - part.area.x) / width);
    }
    layer.area |= part.area;
  }
  const double nearest = (position - eye.position).length() - std::abs(arm) - size.width - 1;
  if (layer.area.empty() || is_hidden(layer.area, nearest, depth)) return {.shows_front = front};

  for (Part& part : parts) draw(part, fine, eye, depth);
  layer.visible = parts.front().visible;
  layer.plate = cv::Mat1f(layer.area.size(), 0);
  if (const Part& face = parts.front(); !face.area.empty())
    cv::extractChannel(face.colour, layer.plate(face.area - layer.area.tl()), 3);
  if (!front) std::ranges::rotate(parts, parts.begin() + 1);
  layer.colour = cv::Mat4f(layer.area.size(), cv::Vec4f());
  for (const Part& part : parts) put_behind(layer, part);
  return layer;
}

}  // namespace rulenav
