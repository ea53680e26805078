#include "rulenav/core/lru_cache.h"

#include "rulenav/testing/fixtures.h"

namespace rulenav::testing {
namespace {

TEST_CASE("the cache stays within its bound, and drops what was used longest ago") {
  constexpr std::size_t kBytesEach = 300;
  LruCache<std::string> cache(3 * kBytesEach + 1, &std::string::size);
  std::string loaded;
  for (const char key : std::string_view("abcadab")) {
    const std::string value = cache.get(key, [&] {
      loaded += key;
      return std::string(kBytesEach, key);
    });
    CHECK(value[0] == key);
    CHECK(cache.bytes() <= 3 * kBytesEach);
  }
  CHECK(loaded == "abcdb");
  CHECK(cache.get(0, [] { return std::string(9999, ' '); }).size() == 9999);
  CHECK(cache.bytes() <= 3 * kBytesEach);
}

}  // namespace
}  // namespace rulenav::testing
