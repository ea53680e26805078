#include "rulenav/artwork/artwork.h"

#include <opencv2/imgproc.hpp>

#include "rulenav/testing/picture_fixtures.h"

namespace rulenav::testing {
namespace {

constexpr std::string_view kGreenDisc =
    R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 10 10"><circle cx="5" cy="5" r="5" fill="#0f0"/></svg>)";

TEST_CASE("every design is drawn at a real size, and unlike those of other categories") {
  const Catalogue catalogue = Catalogue::built_in();
  const Artwork artwork(catalogue);
  std::vector<std::pair<const Category*, cv::Mat>> seen;
  for (const Category& category : catalogue.categories()) {
    for (const Design& design : category.designs) {
      CAPTURE(design.id);
      const SignFace face = artwork.face(design.id);
      CHECK((face.metres.width > 0.4 && face.metres.width < 1.3));
      cv::Mat small;
      cv::resize(face.image, small, {24, 24}, 0, 0, cv::INTER_AREA);
      for (const auto& [other, picture] : seen) {
        if (other != &category && cv::norm(small, picture, cv::NORM_INF) < 60)
          FAIL_CHECK(other->name);
      }
      seen.emplace_back(&category, small);
    }
  }
}

TEST_CASE("a pack's file stands in for the category that its name or folder gives") {
  const std::string name =
      GENERATE("no-entry.svg", "deep/Regulatory--No-Entry--g1.SVG", "00017/3.svg");
  const ScratchFolder pack;
  write_atomically(pack.path() / name, kGreenDisc);
  const Catalogue catalogue = Catalogue::built_in();
  const Artwork artwork(catalogue, std::array{pack.path()});
  const cv::Mat4b face = artwork.face("00017").image;
  CHECK(face(face.rows / 2, face.cols / 2) == cv::Vec4b(0, 255, 0, 255));
  CHECK(face(0, 0)[3] == 0);
  CHECK(artwork.files_for("00014").empty());
}

TEST_CASE("a pack with no sign, and a broken drawing, are named") {
  const ScratchFolder pack;
  const Catalogue catalogue = Catalogue::built_in();
  const auto open = [&] { Artwork(catalogue, std::array{pack.path()}).face("00017"); };
  write_atomically(pack.path() / "holiday.svg", kGreenDisc);
  CHECK(error_of(open).contains("no picture in it is named after a sign"));
  write_atomically(pack.path() / "no-entry.svg", "<svg");
  CHECK(error_of(open).contains("no-entry.svg"));
}

}  // namespace
}  // namespace rulenav::testing
