#include "rulenav/sensors/detail/view_store.h"

#include <catch2/catch_test_macros.hpp>

namespace rulenav {
namespace {

TEST_CASE("the store of readings stays within its bound, and keeps the latest") {
  const ScratchFolder folder;
  const Catalogue catalogue = Catalogue::built_in();
  const ViewStore store(folder.path(), catalogue);
  int reads = 0;
  const auto get = [&](int key) {
    return store.get(std::to_string(key), [&] {
      ++reads;
      // So large that a file holds two.
      return ViewReading{.size = {key, 1}, .thumbnail = cv::Mat3b(200, 200, cv::Vec3b(1, 2, 3))};
    });
  };
  // Enough for some files to be given three.
  constexpr int kViews = 700;
  for (int key = 0; key < kViews; ++key) {
    get(key);
    REQUIRE(get(key).size.width == key);
  }
  CHECK(reads == kViews);
  for (const auto& file : fs::directory_iterator(folder.path()))
    REQUIRE(file.file_size() <= ViewStore::kLargestFile);
  for (int key = 0; key < kViews; ++key) REQUIRE(get(key).size.width == key);
  CHECK(reads > kViews);
  CHECK(reads < kViews + kViews / 10);
}

}  // namespace
}  // namespace rulenav
