#include "rulenav/recording/detail/sign_sheet.h"

#include <opencv2/imgproc.hpp>

#include "rulenav/camera/jpeg.h"
#include "rulenav/detection/sign_pictures.h"

namespace rulenav {
namespace {

constexpr int kTileHeight = 150;
constexpr int kSceneWidth = 266;
constexpr int kCaptionHeight = 40;
constexpr int kTilesInARow = 4;
/// A page may hold thousands.
constexpr int kTileQuality = 70;
/// On the sheet: of restrictions, and of other signs.
constexpr int kMostOnTheSheet = 120;

Image scaled(const Image& picture, cv::Size size) {
  Image result;
  cv::resize(picture, result, size);
  return result;
}

}  // namespace

std::vector<std::shared_ptr<const SheetView>> sheet_views_of(const Image& frame,
                                                             std::span<const SignReading> signs) {
  if (signs.empty()) return {};
  // A long strip is cut about each sign, and not shrunk to a sliver.
  constexpr double kLongestWholeScene = 2.5;
  const double by_height = 1.0 * kTileHeight / frame.rows;
  const double factor = frame.cols > kLongestWholeScene * frame.rows
                            ? by_height
                            : std::min(1.0 * kSceneWidth / frame.cols, by_height);
  const cv::Size size(cvCeil(factor * frame.cols - 1e-6), cvCeil(factor * frame.rows - 1e-6));
  // In two steps, so that it is smooth and quick.
  const Image scene = scaled(scaled(frame, size * 2), size);
  const int width = std::min(size.width, kSceneWidth);
  std::vector<std::shared_ptr<const SheetView>> views;
  for (const SignReading& sign : signs) {
    const cv::Point2d margin(3, 3);
    const int left =
        std::clamp(cvRound(factor * centre_of(sign.box).x) - width / 2, 0, size.width - width);
    views.push_back(std::make_shared<SheetView>(
        scene.colRange(left, left + width),
        cv::Rect(factor * sign.box.tl() - margin, factor * sign.box.br() + margin) -
            cv::Point(left, 0),
        scaled(crop_round(frame, sign.box | sign.plate.value_or(sign.box)),
               {kTileHeight, kTileHeight})));
  }
  return views;
}

std::string picture_of(const SheetView& view) {
  Image tile(kTileHeight, kSceneWidth + kTileHeight, cv::Vec3b(255, 255, 255));
  view.close_up.copyTo(tile.colRange(0, kTileHeight));
  Image scene = tile({{kTileHeight, 0}, view.scene.size()});
  view.scene.copyTo(scene);
  cv::rectangle(scene, view.box, {60, 255, 60}, 2);
  return encode_jpeg(tile, kTileQuality);
}

Image sign_sheet(std::span<const Finding> signs, Traveller traveller) {
  const cv::Size cell(kSceneWidth + kTileHeight + 8, kTileHeight + kCaptionHeight);
  std::vector<std::reference_wrapper<const Finding>> shown;
  for (std::array<int, 2> counts{}; const Finding& sign : signs) {
    if (counts.at(sign.category->restricts(traveller) ? 1 : 0)++ < kMostOnTheSheet)
      shown.emplace_back(sign);
  }
  const int count = static_cast<int>(shown.size());
  Image sheet(std::max((count + kTilesInARow - 1) / kTilesInARow, 1) * cell.height,
              std::clamp(count, 1, kTilesInARow) * cell.width, cv::Vec3b(255, 255, 255));
  const auto write = [](Image tile, int line, const std::string& text, bool red) {
    cv::putText(tile, text, {2, kTileHeight + 15 + 16 * line}, cv::FONT_HERSHEY_SIMPLEX, 0.45,
                {20, 20, red ? 200.0 : 20.0}, 1, cv::LINE_AA);
  };
  if (count == 0) write(sheet, 0, "No sign was found.", false);
  for (int i = 0; const Finding& sign : shown) {
    Image tile = sheet({{i % kTilesInARow * cell.width, i / kTilesInARow * cell.height}, cell});
    const Image picture = decode_image({"a sign's picture", sign.picture});
    picture.copyTo(tile({{}, picture.size()}));
    write(tile, 0,
          formatted("{}  {}  {:.0f}%", sign.id, sign.category->name, 100 * sign.probability),
          sign.category->restricts(traveller));
    write(tile, 1,
          formatted("frame {}, found in {}{}", sign.best_frame, sign.frames,
                    sign.forbids.empty() || sign.forbids.begin()->second.empty()
                        ? ""
                        : "; forbids " + joined(sign.forbids.begin()->second)),
          false);
    ++i;
  }
  return sheet;
}

}  // namespace rulenav
