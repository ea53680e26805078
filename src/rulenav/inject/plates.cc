#include "rulenav/inject/plates.h"

#include <opencv2/imgproc.hpp>

#include "rulenav/core/hash.h"

namespace rulenav {
namespace {

constexpr std::size_t kPlatesKept = 256;

cv::Mat4b within(const cv::Mat4b& image, int side) {
  const double scale = std::min(1.0, 1.0 * side / std::max(image.cols, image.rows));
  const cv::Size size(std::max(cvRound(scale * image.cols), 2),
                      std::max(cvRound(scale * image.rows), 2));
  cv::Mat4b small;
  cv::resize(image, small, size, 0, 0, cv::INTER_AREA);
  return small;
}

cv::Mat4b bare_metal(const cv::Mat4b& front) {
  cv::Mat4b back;
  cv::flip(within(front, 64), back, 1);
  for (int y = 0; y < back.rows; ++y) {
    const double down = (y + 0.5) / back.rows;
    const bool on_bracket = std::abs(std::abs(down - 0.5) - 0.2) < 0.025;
    const auto grey = static_cast<uchar>(on_bracket ? 96 : 152 - 22 * down);
    for (cv::Vec4b& pixel : back.row(y)) pixel = {grey, grey, grey, pixel[3]};
  }
  return back;
}

}  // namespace

Plate::Plate(const SignFace& artwork)
    : face{within(artwork.image, 256), artwork.metres},
      front(face.image),
      back(bare_metal(face.image)),
      fingerprint(fingerprint_of({{face.image.ptr<char>(), 4 * face.image.total()},
                                  formatted("{} {}", face.metres.width, face.metres.height)})) {}

std::shared_ptr<const Plate> Plates::of(const Sign& posting) const {
  const std::size_t files = std::max(artwork_->files_for(posting.design).size(), 1UZ);
  const std::pair key(posting.design, hash_of(graph_->name(posting.node), seed_) % files);
  std::unique_lock lock(mutex_);
  if (const auto kept = kept_.find(key); kept != kept_.end()) return kept->second;
  lock.unlock();
  auto plate = std::make_shared<const Plate>(artwork_->face(key.first, key.second));
  lock.lock();
  if (kept_.size() >= kPlatesKept) kept_.clear();
  return kept_[key] = std::move(plate);
}

}  // namespace rulenav
