#include "rulenav/detection/sign_pictures.h"

#include <opencv2/imgproc.hpp>

namespace rulenav {

Image crop_round(const Image& picture, const cv::Rect2d& box) {
  constexpr double kCropPerBox = 1.3;
  const cv::Rect whole({}, picture.size());
  const int side = std::max(cvRound(kCropPerBox * std::max(box.width, box.height)), 2);
  const cv::Point corner = centre_of(box) - cv::Point2d(side, side) / 2;
  const cv::Rect area = cv::Rect(corner, cv::Size(side, side)) & whole;
  return area.empty() ? picture : picture(area);
}

void outline(Image& picture, const cv::Rect2d& box, double scale, const cv::Scalar& colour,
             int thickness) {
  const cv::Point2d gap(thickness + 1, thickness + 1);
  cv::rectangle(picture, box.tl() * scale - gap, box.br() * scale + gap, colour, thickness);
}

Image annotated(const Image& picture, std::span<const SignReading> signs) {
  const cv::Scalar green(80, 255, 0);
  const cv::Scalar amber(0, 200, 255);
  const double size = std::max(std::max(picture.cols, picture.rows) / 2000.0, 0.45);
  const int thickness = cvCeil(size * 1.5);
  Image drawn = picture.clone();
  for (const SignReading& sign : signs) {
    outline(drawn, sign.box, 1, green, thickness + 1);
    // A panorama's box may go on beyond the seam.
    if (sign.box.br().x > picture.cols + 1)
      outline(drawn, sign.box - cv::Point2d(picture.cols, 0), 1, green, thickness + 1);
    if (sign.plate) outline(drawn, *sign.plate, 1, amber, thickness);
    if (sign.corners) {
      for (const cv::Point2d corner : *sign.corners)
        cv::circle(drawn, corner, thickness + 1, amber, cv::FILLED);
    }
    const std::string nameless = sign.back ? "back" : "?";
    const std::string label =
        formatted("{} {:.0f}%", sign.category != nullptr ? sign.category->name : nameless,
                  100 * sign.confidence);
    int below = 0;
    const cv::Size text = cv::getTextSize(label, cv::FONT_HERSHEY_SIMPLEX, size, thickness, &below);
    const cv::Point start(std::max(std::min(cvRound(sign.box.x), picture.cols - text.width), 0),
                          std::max(cvRound(sign.box.y) - below - 3 * thickness, text.height));
    cv::rectangle(drawn, start + cv::Point(0, below), start + cv::Point(text.width, -text.height),
                  green, cv::FILLED);
    cv::putText(drawn, label, start, cv::FONT_HERSHEY_SIMPLEX, size, {}, thickness, cv::LINE_AA);
  }
  return drawn;
}

}  // namespace rulenav
