#include "rulenav/core/journal.h"

#include "rulenav/testing/fixtures.h"

namespace rulenav::testing {
namespace {

TEST_CASE("a journal that is cut anywhere does again just the steps that it lost") {
  const ScratchFolder folder;
  const fs::path file = folder.path() / "journal";
  const auto steps_done = [&] {
    Journal journal(file);
    std::ptrdiff_t done = 0;
    for (const std::string key : {"a", "b", "c"}) {
      CHECK(journal.result(key, [&] {
        ++done;
        return Json(key + key);
      }) == key + key);
    }
    return done;
  };
  REQUIRE(steps_done() == 3);
  const std::string whole = read_text(file).text;
  for (std::size_t size = 0; size <= whole.size(); size += 3) {
    write_atomically(file, whole.substr(0, size));
    CHECK(steps_done() == 3 - std::ranges::count(whole.substr(0, size), '}'));
    CHECK(steps_done() == 0);
  }
}

}  // namespace
}  // namespace rulenav::testing
