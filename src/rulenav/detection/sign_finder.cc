#include "rulenav/detection/sign_finder.h"

#include <opencv2/imgproc.hpp>
#include <ranges>

#include "rulenav/camera/simd/levels.h"
#include "rulenav/core/parallel.h"

namespace rulenav {
namespace {

constexpr int kStride = 8;
constexpr int kPlanes = 5;
constexpr double kUnitOfSize = 32;
constexpr double kLargestSign = 64;
/// Less than the range of sizes, so that each size is well within some copy's.
constexpr int kShrink = 3;
/// Copies after the first cost little, so they come in finer steps.
constexpr double kFurtherShrink = 1.7;
constexpr double kLongestSide = 2048;
/// A picture up to this long is searched at twice its size, at no more cost than a usual frame.
constexpr int kSmallPicture = 640;
constexpr std::size_t kMostCues = 48;
constexpr double kSameCue = 0.4;
/// A taller picture is searched in strips, side by side. The cut never depends on the cores, so
/// neither does the result.
constexpr int kTallestStrip = 512;
constexpr int kRowsOfContext = 32;
constexpr int kTile = 2 * kStride;

int whole_tiles(int pixels) { return (pixels + kTile - 1) / kTile * kTile; }

Image shrunk(const Image& picture, double factor) {
  Image small;
  // Averaging over areas takes ten times as long, and under a factor of 2 no pixel is skipped.
  cv::resize(picture, small, {cvCeil(picture.cols / factor), cvCeil(picture.rows / factor)}, 0, 0,
             factor < 2 ? cv::INTER_LINEAR : cv::INTER_AREA);
  return small;
}

}  // namespace

SignFinder::SignFinder(const ReaderWeights& weights)
    : weights_(&weights), network_(weights.folder / "detector.onnx", weights.detector) {}

std::vector<Cue> SignFinder::find_in(const Image& copy, cv::Range rows, cv::Range seen,
                                     cv::Size2d original) const {
  const Image padded = toned(copy.rowRange(seen), std::span(weights_->tone).first<256>(),
                             {whole_tiles(copy.cols), whole_tiles(seen.size())});
  const cv::Size cells = padded.size() / kStride;
  Tensor output = network_.run(padded);
  if (std::ssize(output.values) != std::ptrdiff_t{kPlanes} * cells.area()) {
    Source{weights_->folder / "detector.onnx"}.fail("this is no sign detector",
                                                    "Run `./run train` again");
  }
  const cv::Mat1f planes(kPlanes * cells.height, cells.width, output.values.data());
  const cv::Mat1f logits = planes.rowRange(0, cells.height).clone();
  cv::Mat1f highest;
  // Peaks of a row, since plates on one pole may be a single cell apart.
  cv::dilate(logits, highest, cv::Mat1b(1, 3, 1));
  const double threshold = std::log(weights_->cue_threshold / (1 - weights_->cue_threshold));
  std::vector<cv::Point> peaks;
  cv::findNonZero((logits >= highest) & (logits >= threshold), peaks);

  const cv::Point2d scale(original.width / copy.cols, original.height / copy.rows);
  std::vector<Cue> cues;
  for (const cv::Point cell : peaks) {
    const int top = seen.start + kStride * cell.y;
    if (top < rows.start || top >= rows.end) continue;
    const auto at = [&](int plane) -> double {
      return planes(plane * cells.height + cell.y, cell.x);
    };
    const cv::Point2d centre(kStride * (cell.x + 0.5 + at(1)) * scale.x,
                             (top + kStride * (0.5 + at(2))) * scale.y);
    const cv::Point2d half(kUnitOfSize / 2 * std::exp(at(3)) * scale.x,
                           kUnitOfSize / 2 * std::exp(at(4)) * scale.y);
    const cv::Rect2d box = cv::Rect2d(centre - half, centre + half) & cv::Rect2d({}, original);
    if (std::min(box.width, box.height) >= 4) cues.push_back({box, 1 / (1 + std::exp(-at(0)))});
  }
  return cues;
}

std::vector<Cue> SignFinder::find(const Image& picture, cv::Range rows) const {
  const double excess = std::max(picture.cols, picture.rows) / kLongestSide;
  Image largest = excess > 1 ? shrunk(picture, excess) : picture;
  if (rows.size() == picture.rows && std::max(picture.cols, picture.rows) <= kSmallPicture)
    cv::resize(picture, largest, {}, 2, 2, cv::INTER_CUBIC);
  if (largest.size() != picture.size()) rows = {0, largest.rows};
  const int strips = (rows.size() + kTallestStrip - 1) / kTallestStrip;
  // One more part takes all the smaller copies.
  std::vector<std::vector<Cue>> parts(strips + 1);
  parallel_for(parts.size(), [&](std::size_t part) {
    if (const int strip = static_cast<int>(part); strip < strips) {
      const auto edge = [&](int i) {
        return std::min(rows.start + whole_tiles(i * rows.size() / strips), rows.end);
      };
      const cv::Range seen(edge(strip) - kRowsOfContext, edge(strip + 1) + kRowsOfContext);
      parts[part] = find_in(largest, {edge(strip), edge(strip + 1)}, seen & rows, picture.size());
      return;
    }
    // Binning leaves out a pixel or two at the edges.
    const cv::Size2d whole = largest.size() / kShrink * kShrink;
    const cv::Size2d covered(picture.cols * whole.width / largest.cols,
                             picture.rows * whole.height / largest.rows);
    // In a street, no sign fills most of a view.
    const double smallest = rows.size() < largest.rows ? largest.rows / 4.0 : kLargestSign;
    for (Image copy = largest;
         std::min(copy.cols, copy.rows) > kLargestSign && copy.rows > smallest;) {
      copy = copy.size() == largest.size() ? binned(copy, kShrink) : shrunk(copy, kFurtherShrink);
      parts[part].append_range(find_in(copy, {0, copy.rows}, {0, copy.rows}, covered));
    }
  });
  auto cues = parts | std::views::join | std::ranges::to<std::vector>();
  keep_distinct(cues, &Cue::score, kSameCue, kMostCues);
  return cues;
}

}  // namespace rulenav
