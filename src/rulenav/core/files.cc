#include "rulenav/core/files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>
#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>

#include "rulenav/core/build_paths.h"
#include "rulenav/core/error.h"
#include "rulenav/core/hash.h"
#include "rulenav/core/text.h"

namespace rulenav {
namespace {

std::string last_system_error() { return std::generic_category().message(errno); }

bool is_utf8_text(std::string_view text) {
  if (text.contains('\0')) return false;
  if (std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; })) return true;
  try {
    return !nlohmann::json(text).dump().empty();
  } catch (const nlohmann::json::type_error&) {
    return false;
  }
}

void make_folder(const fs::path& folder) {
  std::error_code error;
  if (!folder.empty()) fs::create_directories(folder, error);
  if (error) {
    Source{folder}.fail("cannot make this folder: " + error.message(), "Choose another place");
  }
}

}  // namespace

std::string read_bytes(const fs::path& path, std::uintmax_t limit) {
  const Source source{path};
  if (fs::is_directory(path)) source.fail("this is a folder", "Name a file");
  std::ifstream stream(path, std::ios::binary);
  if (!stream) source.fail("cannot open it: " + last_system_error(), "Check the path");

  const auto check_size = [&](std::uintmax_t size) {
    if (size <= limit) return;
    source.fail(limit >> 30U == 0 ? formatted("it is over the limit of {} MiB", limit >> 20U)
                                  : formatted("it is over the limit of {} GiB", limit >> 30U),
                "Split the file, or make it smaller");
  };
  std::string text;
  if (fs::is_regular_file(path)) {
    check_size(fs::file_size(path));
    text.reserve(fs::file_size(path));
  }
  std::array<char, 1U << 16U> block{};
  while (stream.read(block.data(), block.size()) || stream.gcount() > 0) {
    text.append(block.data(), stream.gcount());
    check_size(text.size());
  }
  if (stream.bad()) source.fail("cannot read it: " + last_system_error(), "Check the disk");

  return text;
}

TextFile read_text(const fs::path& path) {
  std::string text = read_bytes(path, kMaxTextBytes);
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  std::string_view rest = text;
  for (std::size_t number = 1; !rest.empty(); ++number) {
    if (!is_utf8_text(take_line(rest)))
      Source{path, number}.fail("this is not UTF-8 text", "Unpack it, or save it as UTF-8");
  }
  return {path, std::move(text)};
}

std::string file_name_of(std::string_view id) {
  std::string name;
  for (const unsigned char c : id) {
    const bool unsafe = c < ' ' || c == '/' || c == '\\' || c == '%' || (c == '.' && name.empty());
    name += unsafe ? formatted("%{:02X}", c) : std::string(1, static_cast<char>(c));
  }
  // File systems allow 255 bytes, and callers add to the name.
  constexpr std::size_t kLongest = 200;
  return name.size() <= kLongest ? name : "%" + fingerprint_of({id});
}

bool same_place(const fs::path& a, const fs::path& b) {
  std::error_code absent;
  return fs::equivalent(a, b, absent);
}

void write_atomically(const fs::path& path, std::string_view contents) {
  if (fs::exists(path) && !fs::is_regular_file(path)) {
    Source{path}.fail("this is not a plain file", "Choose another name");
  }
  make_folder(path.parent_path());
  // A fixed name, so that the next attempt clears away what a kill left.
  const fs::path draft = path.parent_path() / formatted(".{}.draft", path.filename().string());
  std::FILE* file = std::fopen(draft.c_str(), "wb");
  bool written = file != nullptr;
  if (written) {
    written = std::fwrite(contents.data(), 1, contents.size(), file) == contents.size() &&
              std::fflush(file) == 0 && fsync(fileno(file)) == 0;
    written = std::fclose(file) == 0 && written;
  }
  if (written && std::rename(draft.c_str(), path.c_str()) == 0) return;
  const std::string cause = last_system_error();
  unlink(draft.c_str());
  Source{path}.fail("cannot write it: " + cause, "Check the permissions and the free space");
}

void refuse_to_overwrite(const fs::path& input, const fs::path& output) {
  if (same_place(input, output)) {
    Source{output}.fail("this is an input, and would be overwritten", "Choose another --out");
  }
}

std::string tool_named(const std::string& name) {
  const fs::path own = fs::path(kToolFolder) / name;
  return own.is_absolute() && fs::exists(own) ? own.string() : name;
}

fs::path cache_folder() {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return fs::path(value == nullptr ? "" : value);
  };
  if (fs::path own = variable("RULENAV_CACHE"); !own.empty()) return own;
  if (const fs::path xdg = variable("XDG_CACHE_HOME"); !xdg.empty()) return xdg / "rulenav";
  return variable("HOME") / ".cache" / "rulenav";
}

FolderLock::FolderLock(const fs::path& folder, bool wait) {
  make_folder(folder);
  descriptor_ = open(folder.c_str(), O_RDONLY | O_CLOEXEC);
  // Other failures mean a file system without locks, where the job must still run.
  if (flock(descriptor_, wait ? LOCK_EX : LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    close(descriptor_);
    Source{folder}.fail("another rulenav is writing here", "Wait for it, or choose another folder");
  }
}

FolderLock::~FolderLock() { close(descriptor_); }

ScratchFolder::ScratchFolder() {
  std::string pattern = fs::temp_directory_path() / "rulenav-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) {
    Source{pattern}.fail("cannot make this folder: " + last_system_error(), "Set TMPDIR");
  }
  path_ = pattern;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace rulenav
