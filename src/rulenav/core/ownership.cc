#include "rulenav/core/ownership.h"

#include <algorithm>
#include <fstream>

#include "rulenav/core/hash.h"
#include "rulenav/core/names.h"

namespace rulenav {
namespace {

/// Whatever could be written can be read back.
constexpr std::uintmax_t kAnySize = UINTMAX_MAX;

fs::path checksum_file(const fs::path& file) {
  return file.parent_path() / ".rulenav" / (file.filename().string() + ".checksum");
}

std::string checksum_of(std::string_view contents) { return fingerprint_of({contents}); }

std::string checksum_on_disk(const fs::path& file) {
  return checksum_of(read_bytes(file, kAnySize));
}

/// One a line: two while the file is being replaced, and otherwise one or none.
std::string stored_checksums(const fs::path& file) {
  const fs::path stored = checksum_file(file);
  return fs::is_regular_file(stored) ? read_bytes(stored, kMaxTextBytes) : "";
}

void write_with_checksum(const fs::path& file, std::string_view contents) {
  if (fs::exists(file) && !fs::is_regular_file(file))
    Source{file}.fail("this is not a plain file", "Choose another name");
  const std::string fresh = checksum_of(contents) + '\n';
  // Until the new file is in place, either may be found after a kill.
  const std::string either = fs::exists(file) ? checksum_on_disk(file) + '\n' + fresh : fresh;
  write_atomically(checksum_file(file), either);
  write_atomically(file, contents);
  if (either != fresh) write_atomically(checksum_file(file), fresh);
}

}  // namespace

Signature json_with(std::initializer_list<std::string_view> keys) {
  return [keys = std::vector(keys)](std::string_view start) {
    const auto has = [&](std::string_view key) {
      return start.contains(formatted("\"{}\":", key));
    };
    return has("format") && std::ranges::any_of(keys, has);
  };
}

Signature containing(std::string_view text) {
  return [text = std::string(text)](std::string_view start) { return start.contains(text); };
}

bool has_signature(const fs::path& file, const Signature& signature) {
  if (!fs::is_regular_file(file)) return false;
  std::string start(128U << 10U, '\0');
  std::ifstream stream(file, std::ios::binary);
  start.resize(stream.read(start.data(), std::ssize(start)).gcount());
  return signature(start);
}

void refuse_stranger(const fs::path& file, const Signature& signature) {
  if (fs::is_regular_file(file) && !fs::is_empty(file) && !has_signature(file, signature))
    fail_on_stranger(file);
}

void fail_on_stranger(const fs::path& file) {
  Source{file}.fail("this command did not write it, and it would be overwritten",
                    "Move it away, or write somewhere else");
}

bool is_edited(const fs::path& file) {
  if (!fs::is_regular_file(file)) return false;
  const std::string checksums = stored_checksums(file);
  return !checksums.empty() && !checksums.contains(checksum_on_disk(file));
}

bool is_replaceable(const fs::path& file, const Signature& older) {
  if (!fs::is_regular_file(file)) return true;
  if (!stored_checksums(file).empty()) return !is_edited(file);
  return fs::is_empty(file) || (older && has_signature(file, older));
}

void check_replaceable(const fs::path& file, const Signature& older) {
  if (is_replaceable(file, older)) return;
  Source{file}.fail(
      is_edited(file) ? "it was changed after rulenav wrote it, and would be overwritten"
                      : "nothing shows that it is as rulenav wrote it, and it would be overwritten",
      "Move it away or delete it, or write somewhere else");
}

void write_output(const fs::path& file, std::string_view contents, const Signature& older) {
  if (is_replaceable(file, older)) {
    write_with_checksum(file, contents);
  } else if (read_bytes(file, kAnySize) != contents) {
    check_replaceable(file, older);
  }
}

void update_output(const fs::path& file, std::string_view contents) {
  if (is_replaceable(file)) {
    write_with_checksum(file, contents);
  } else {
    write_atomically(file, contents);
  }
}

bool remove_output(const fs::path& file, const Signature& older) {
  if (fs::is_directory(file) || !is_replaceable(file, older)) return false;
  fs::remove(file);
  std::error_code still_in_use;
  if (fs::remove(checksum_file(file))) fs::remove(checksum_file(file).parent_path(), still_in_use);
  return true;
}

void check_extension(const fs::path& file, std::initializer_list<std::string_view> fitting) {
  constexpr Names<21> kPromising{".csv",  ".tsv",  ".xlsx", ".xls", ".json", ".jsonl", ".geojson",
                                 ".html", ".htm",  ".md",   ".tex", ".pdf",  ".png",   ".jpg",
                                 ".jpeg", ".webp", ".avif", ".gif", ".svg",  ".gz",    ".zip"};
  const std::string extension = folded(file.extension().string());
  if (!std::ranges::contains(kPromising, extension) || std::ranges::contains(fitting, extension))
    return;
  Source{file}.fail(formatted("this command writes no {} file", extension),
                    formatted("End the name in {}", *fitting.begin()));
}

}  // namespace rulenav
