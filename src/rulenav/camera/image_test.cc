#include "rulenav/camera/image.h"

#include <opencv2/imgproc.hpp>

#include "rulenav/camera/jpeg.h"
#include "rulenav/camera/quality.h"
#include "rulenav/camera/simd/levels.h"
#include "rulenav/core/random.h"
#include "rulenav/testing/picture_fixtures.h"

namespace rulenav::testing {
namespace {

TEST_CASE("PNG keeps every pixel, and JPEG nearly") {
  const Image image = blotches({131, 67}, 0);
  CHECK(!psnr(decode_image({"a", encode_png(image)}), image));
  CHECK(psnr(decode_image({"a", encode_jpeg(image)}), image) > 33);
}

TEST_CASE("an image that is cut short anywhere is refused by name") {
  const Image image = blotches({64, 32}, 0);
  for (const std::string& bytes : {encode_png(image), encode_jpeg(image)}) {
    for (std::size_t size = 0; size + 20 < bytes.size(); size += 37) {
      CHECK(
          error_of([&] { decode_image({"cut.jpg", bytes.substr(0, size)}); }).contains("cut.jpg"));
    }
  }
}

TEST_CASE("a damaged image is decoded or refused, and nothing worse") {
  Random random(GENERATE(range(0, 4)), "damage");
  const Image image = blotches({64, 32}, 0);
  int refused = 0;
  for (int i = 0; i < 60; ++i) {
    std::string bytes = i % 2 == 0 ? encode_png(image) : encode_jpeg(image);
    bytes[random.below(bytes.size())] = static_cast<char>(random.below(256));
    refused += error_of([&] { decode_image({"hurt", bytes}); }).contains("hurt") ? 1 : 0;
  }
  CHECK(refused >= 30);
}

TEST_CASE("a patched JPEG keeps the pixels away from the patch exactly") {
  const int seed = GENERATE(range(0, 6));
  Random random(seed, "patch");
  const EncodedImage original{"a", encode_jpeg(blotches({250, 125}, seed), 80)};
  const Image before = decode_image(original);
  const cv::Rect area(static_cast<int>(random.below(230)), static_cast<int>(random.below(105)), 20,
                      20);
  Image wanted = before.clone();
  wanted(area) = cv::Vec3b(128, 128, 128);
  Mask changed(before.size(), 0);
  changed(area) = 255;

  const Image after = decode_image({"b", patch_jpeg(original, wanted, changed).value_or("")});
  CHECK(psnr(after(area), wanted(area)).value_or(99) > 24);
  // The blocks that it touches, and the pixel by which their colour is blended into the next.
  const cv::Rect reach = area - cv::Point(17, 17) + cv::Size(34, 34);
  Mask strayed = differences(before, after);
  strayed(reach & cv::Rect({}, before.size())) = 0;
  CHECK(cv::countNonZero(strayed) == 0);
}

TEST_CASE("the quick forms of toning, binning and ranking give what the plain ones do") {
  Random random(GENERATE(range(0, 6)), "levels");
  const int side = 1 + static_cast<int>(random.below(6));
  Image picture(side * 5 + 1, side * static_cast<int>(1 + random.below(60)) + side - 1);
  cv::RNG(1).fill(picture, cv::RNG::UNIFORM, 0, 256);
  std::array<std::uint8_t, 256> table{};
  for (std::uint8_t& entry : table) entry = random.below(256);
  Image plain;
  cv::copyMakeBorder(picture, plain, 0, 2, 0, 3, cv::BORDER_REPLICATE);
  cv::LUT(plain, table, plain);
  CHECK(cv::norm(toned(picture, table, plain.size()), plain) == 0);

  const cv::Size size = picture.size() / side;
  cv::resize(picture(cv::Rect({}, size * side)), plain, size, 0, 0, cv::INTER_AREA);
  CHECK(cv::norm(binned(picture, side), plain, cv::NORM_INF) <= 1);

  std::vector<float> values(picture.datastart, picture.dataend);
  const float quick = largest_but(values, side);
  std::ranges::sort(values, std::greater());
  CHECK(quick == values[side]);
}

}  // namespace
}  // namespace rulenav::testing
