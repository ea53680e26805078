#include "rulenav/core/ownership.h"

#include "rulenav/testing/fixtures.h"

namespace rulenav::testing {
namespace {

TEST_CASE("an output is replaced until it is edited, also in a copy of its folder") {
  const ScratchFolder folder;
  write_output(folder.path() / "out/a", "first");
  write_output(folder.path() / "out/a", "second");
  fs::copy(folder.path() / "out", folder.path() / "copy", fs::copy_options::recursive);
  const fs::path file = folder.path() / "copy/a";
  CHECK(is_replaceable(file));
  for (const std::string edit : {"first", "second, and mine", ""}) {
    write_atomically(file, edit);
    CHECK(error_of([&] { write_output(file, "third", containing("")); }).contains("was changed"));
    CHECK_FALSE(remove_output(file));
    CHECK(read_text(file).text == edit);
  }
  CHECK(remove_output(folder.path() / "out/a"));
  CHECK(fs::is_empty(folder.path() / "out"));
}

TEST_CASE("a file without a checksum is replaced only if it has the older signature") {
  const ScratchFolder folder;
  const fs::path file = folder.path() / "a";
  write_atomically(file, "old kind");
  CHECK(error_of([&] { write_output(file, "new"); }).contains("overwritten"));
  CHECK(error_of([&] { write_output(file, "new", containing("other")); }).contains("overwritten"));
  write_output(file, "old kind");
  CHECK_FALSE(is_replaceable(file));
  write_output(file, "new", containing("old"));
  CHECK(is_replaceable(file));
}

TEST_CASE("an update carries an edit on") {
  const ScratchFolder folder;
  const fs::path file = folder.path() / "a";
  write_output(file, "ours");
  update_output(file, "ours, updated");
  CHECK(is_replaceable(file));
  write_atomically(file, "mine");
  update_output(file, "mine, updated");
  CHECK(read_text(file).text == "mine, updated");
  CHECK(is_edited(file));
}

TEST_CASE("a write that is cut off leaves the output replaceable") {
  const ScratchFolder folder;
  const fs::path file = folder.path() / "a";
  write_output(file, "first");
  // A folder in the draft's place stops the write between the checksum and the file.
  fs::create_directory(folder.path() / ".a.draft");
  CHECK(error_of([&] { write_output(file, "second"); }).contains("cannot write"));
  CHECK(is_replaceable(file));
  // As if it had been cut off one step later.
  fs::remove(folder.path() / ".a.draft");
  write_atomically(file, "second");
  CHECK(is_replaceable(file));
}

}  // namespace
}  // namespace rulenav::testing
