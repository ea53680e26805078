#include "rulenav/camera/covers.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

namespace rulenav {
namespace {

// The limits lie between street photographs that may be trained on, and copies with a painted
// cover.

/// A picture is judged with its longer side at so many pixels. A smaller one is a sign's crop.
constexpr int kJudgedSide = 128;
constexpr int kLeastJudgedSide = 16;
/// Detail is the difference between these two smoothings, in pixels. A plain part has less than
/// this share of the picture's highlights, which are taken to be no darker than this grey level.
constexpr double kFineSmoothing = 0.7;
constexpr double kCoarseSmoothing = 1.5;
constexpr double kLeastDetail = 0.009;
constexpr double kDarkestHighlights = 40;
constexpr double kShareBelowHighlights = 0.98;

// The sky is blue; or bright, and hardly warmer than grey; or dark, if the detailed parts are too.
constexpr double kBlueOverRed = 1.15;
constexpr double kLeastBlueness = 5;
constexpr double kOvercastBlueOverRed = 0.93;
constexpr double kOvercastOfHighlights = 0.7;
constexpr double kNightGrey = 40;

/// A plain rectangle of some height, which lies between two rows. All are shares of the picture.
struct CoverShape {
  double top;
  double bottom;
  double height;
};
constexpr double kLeastCoverWidth = 0.2;
/// A cover lies over the rows where signs stand. If it looks like sky, it must hide the ground too.
constexpr CoverShape kOverTheSigns{0.15, 0.6, 0.3};
constexpr CoverShape kOverTheGround{0.3, 0.85, 0.55};
/// Judged pixels beside a plain part, which its edge hides.
constexpr int kRimOfACover = 4;
constexpr double kLevelsOfOneColour = 10;
/// A sign of this share of the longer side makes a picture a close-up.
constexpr double kSignOfACloseUp = 0.1;

/// The tone that this share of the chosen pixels lie below; 0 if none is chosen.
double tone_below(const cv::Mat1f& grey, const cv::Mat1b& chosen, double share) {
  std::vector<float> tones;
  for (int i = 0; i < grey.size().area(); ++i) {
    if (chosen(i) != 0) tones.push_back(grey(i));
  }
  if (tones.empty()) return 0;
  const auto nth = tones.begin() + cvFloor(share * static_cast<double>(tones.size()));
  std::ranges::nth_element(tones, nth);
  return *nth;
}

/// Marks the columns over which the shape fits into the mask.
void mark_columns(const cv::Mat1b& mask, const CoverShape& shape, std::vector<bool>& columns) {
  const cv::Mat1b band =
      mask.rowRange(cvRound(shape.top * mask.rows), cvRound(shape.bottom * mask.rows)).clone();
  const cv::Size size(cvRound(kLeastCoverWidth * mask.cols),
                      std::min(cvRound(shape.height * mask.rows), band.rows));
  cv::Mat1b fits;
  cv::erode(band, fits, cv::Mat1b(size, 1), {0, 0}, 1, cv::BORDER_CONSTANT, 0);
  for (int x = 0; x < fits.cols; ++x) {
    if (cv::countNonZero(fits.col(x)) == 0) continue;
    std::fill(columns.begin() + std::max(x - kRimOfACover, 0),
              columns.begin() + std::min(x + size.width + kRimOfACover, fits.cols), true);
  }
}

/// Unmarks a wall of one colour that shows on both sides of a sign. `box` is in judged pixels.
void unmark_backdrop(const Image& small, const cv::Rect& box, cv::Mat1b& plain) {
  const cv::Point left(box.x - kRimOfACover, box.y + box.height / 2);
  const cv::Point right(box.br().x + kRimOfACover, left.y);
  if (const cv::Rect all({}, small.size()); !all.contains(left) || !all.contains(right)) return;
  cv::Mat1b with_border(small.size() + cv::Size(2, 2), 0);
  const cv::Scalar alike = cv::Scalar::all(kLevelsOfOneColour);
  cv::floodFill(small.clone(), with_border, left, {}, nullptr, alike, alike,
                cv::FLOODFILL_FIXED_RANGE | cv::FLOODFILL_MASK_ONLY);
  const cv::Mat1b backdrop = with_border(cv::Rect({1, 1}, small.size()));
  if (backdrop(right) != 0) plain.setTo(0, backdrop);
}

}  // namespace

std::vector<cv::Range> covered_columns(const Image& picture, std::span<const cv::Rect2d> signs) {
  const int longer = std::max(picture.cols, picture.rows);
  const cv::Size size = picture.size() * kJudgedSide / std::max(longer, 1);
  if (longer < 2 * kJudgedSide || std::min(size.width, size.height) < kLeastJudgedSide) return {};
  Image small;
  cv::resize(picture, small, size, 0, 0, cv::INTER_AREA);
  const cv::Mat3f colours = small;
  const auto smoothed_planes = [&](double sigma) {
    cv::Mat3f smooth;
    cv::GaussianBlur(colours, smooth, {}, sigma, sigma, cv::BORDER_REPLICATE);
    std::vector<cv::Mat1f> planes;
    cv::split(smooth, planes);
    return planes;
  };
  const std::vector<cv::Mat1f> fine = smoothed_planes(kFineSmoothing);
  const std::vector<cv::Mat1f> coarse = smoothed_planes(kCoarseSmoothing);
  const cv::Mat1f& blue = fine[0];
  const cv::Mat1f& red = fine[2];
  const cv::Mat1f grey = (blue + fine[1] + red) / 3;

  cv::Mat1b plain(size, 255);
  const double highlights = tone_below(grey, plain, kShareBelowHighlights);
  for (std::size_t i = 0; i < fine.size(); ++i)
    plain &= cv::abs(fine[i] - coarse[i]) < kLeastDetail * std::max(highlights, kDarkestHighlights);
  cv::Mat1b sky =
      (blue > kBlueOverRed * red + kLeastBlueness) |
      ((blue >= kOvercastBlueOverRed * red) & (grey > kOvercastOfHighlights * highlights));
  if (tone_below(grey, ~plain, 0.5) < kNightGrey) sky |= grey < kNightGrey;

  double sign_pixels = 0;
  for (const cv::Rect2d& box : signs) {
    const double scale = static_cast<double>(kJudgedSide) / longer;
    unmark_backdrop(small, cv::Rect2d(box.tl() * scale, box.br() * scale), plain);
    sign_pixels = std::max({sign_pixels, box.width, box.height});
  }
  std::vector<bool> columns(size.width);
  mark_columns(plain & ~sky, kOverTheSigns, columns);
  if (sign_pixels < kSignOfACloseUp * longer) mark_columns(plain, kOverTheGround, columns);
  std::vector<cv::Range> covers;
  for (int x = 0; x < size.width; ++x) {
    if (!columns[x]) continue;
    if (x == 0 || !columns[x - 1]) covers.emplace_back(x * picture.cols / size.width, 0);
    covers.back().end = (x + 1) * picture.cols / size.width;
  }
  return covers;
}

}  // namespace rulenav
