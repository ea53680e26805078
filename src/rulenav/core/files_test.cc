#include "rulenav/core/files.h"

#include "rulenav/testing/fixtures.h"

namespace rulenav::testing {
namespace {

TEST_CASE("text loses its byte-order mark, and other encodings are refused") {
  const ScratchFolder folder;
  const fs::path file = folder.path() / "new/text";
  write_atomically(file,
                   "\xEF\xBB\xBF"
                   "café");
  CHECK(read_text(file).text == "café");
  write_atomically(file, "fine\ncaf\xE9\n");
  CHECK(error_of([&] { read_text(file); }).contains("text:2: this is not UTF-8"));
  CHECK(std::ranges::distance(fs::directory_iterator(file.parent_path())) == 1);
}

TEST_CASE("a file over the limit is refused unread") {
  const ScratchFolder folder;
  write_atomically(folder.path() / "huge", "");
  fs::resize_file(folder.path() / "huge", kMaxTextBytes + 1);
  CHECK(error_of([&] { read_text(folder.path() / "huge"); }).contains("over the limit"));
}

TEST_CASE("each id has a file of its own, within its folder") {
  const ScratchFolder folder;
  const std::vector<std::string> ids{".", "..", "a/b", "a%2Fb", "a\\b", {"a\0b", 3}, "a", "%", "é"};
  for (const std::string& id : ids) write_atomically(folder.path() / file_name_of(id), id);
  for (const std::string& id : ids)
    CHECK(read_bytes(folder.path() / file_name_of(id), kMaxTextBytes) == id);
  CHECK(std::ranges::distance(fs::directory_iterator(folder.path())) == std::ssize(ids));
  CHECK(file_name_of("pGD9GXAZChwjjq_1LMYp-Q") == "pGD9GXAZChwjjq_1LMYp-Q");
}

TEST_CASE("a folder has one writer at a time") {
  const ScratchFolder folder;
  const auto lock_again = [&] { const FolderLock second(folder.path()); };
  {
    const FolderLock first(folder.path());
    CHECK(error_of(lock_again).contains("another rulenav"));
  }
  CHECK_NOTHROW(lock_again());
}

}  // namespace
}  // namespace rulenav::testing
