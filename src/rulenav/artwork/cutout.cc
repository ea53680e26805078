#include "rulenav/artwork/cutout.h"

#include <opencv2/imgproc.hpp>
#include <utility>

namespace rulenav {

Texture::Texture(const cv::Mat4b& image) {
  cv::Mat4b level;
  cv::cvtColor(image.t(), level, cv::COLOR_RGBA2mRGBA);
  for (;;) {
    levels_.push_back({static_cast<int>(texels_.size()), level.rows, level.cols});
    texels_.append_range(std::span(level.ptr<std::int32_t>(), level.total()));
    if (level.cols < 8) return;
    const cv::Size half(level.cols / 2, std::max(level.rows / 2, std::min(level.rows, 8)));
    cv::resize(std::exchange(level, {}), level, half, 0, 0, cv::INTER_AREA);
  }
}

Texture::Line::Line(const Texture& texture, double across, double pixels) {
  auto level = texture.levels_.begin();
  while (level + 1 != texture.levels_.end() && level->height > 1.5 * pixels) ++level;
  const double x = std::clamp(across * level->width - 0.5, 0.0, level->width - 1.0);
  const int column = static_cast<int>(x);
  left_ = &texture.texels_[level->start + column * level->height];
  right_ = column + 1 < level->width ? left_ + level->height : left_;
  share_ = static_cast<float>(x - column);
  length_ = static_cast<float>(level->height);
}

Cutout Cutout::facing(const Texture& texture, Vec2 centre, Vec2 normal, double width, double bottom,
                      double top) {
  const Vec2 half = (width / 2 / normal.length()) * right_of(normal);
  return {&texture, centre + half, centre - half, bottom, top};
}

cv::Rect Cutout::bounds(const Lens& lens, const Eye& eye) const {
  cv::Rect bounds;
  const cv::Range crossed = columns(lens, eye);
  for (int x = crossed.start; x < crossed.end; ++x) {
    const cv::Range rows = slice(lens, x, eye).rows;
    bounds |= cv::Rect(x, rows.start, 1, rows.size());
  }
  return bounds;
}

Cutout::Slice Cutout::slice(const Lens& lens, int x, const Eye& eye) const {
  const Lens::Column& column = lens.column(x);
  const Vec2 start = left - eye.position;
  const Vec2 span = right - left;
  const double slant = cross(column.direction, span);
  const double distance = cross(start, span) / slant;
  if (!(distance > 0.05 && distance < 1e4)) return {};
  const double high = lens.y_of((top - eye.height) / distance, column);
  const double low = lens.y_of((bottom - eye.height) / distance, column);
  const auto row = [&](double y) { return cvRound(std::clamp<double>(y, 0, lens.size().height)); };
  return {distance,
          {row(high), row(low)},
          cross(start, column.direction) / slant,
          low - high,
          static_cast<float>((top - eye.height) / (top - bottom)),
          static_cast<float>(distance * column.steepness / (top - bottom))};
}

}  // namespace rulenav
