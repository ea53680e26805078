#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace rulenav {

namespace fs = std::filesystem;

inline constexpr std::uintmax_t kMaxTextBytes = std::uintmax_t{1} << 30U;

/// UTF-8 text and the name by which errors refer to it.
struct TextFile {
  std::string name;
  std::string text;
};

/// Reads a UTF-8 file of at most kMaxTextBytes, less its byte-order mark.
TextFile read_text(const fs::path& path);

/// Reads a file of at most `limit` bytes, a whole number of MiB.
std::string read_bytes(const fs::path& path, std::uintmax_t limit);

/// A name for the file of an id, which stays within its folder whatever the id holds. Slashes,
/// control characters, % and a leading dot become %XX; other ids are left as they are.
std::string file_name_of(std::string_view id);

/// Whether both paths exist, and are one file or folder.
bool same_place(const fs::path& a, const fs::path& b);

/// Replaces a file whole or not at all, making its folder if need be.
void write_atomically(const fs::path& path, std::string_view contents);

/// Refuses to write `output` if it is the same file as `input`.
void refuse_to_overwrite(const fs::path& input, const fs::path& output);

/// The build's own copy of a program such as ffmpeg, or else its name, to be found on the PATH.
std::string tool_named(const std::string& name);

/// $RULENAV_CACHE, or else `rulenav` in the user's cache folder.
fs::path cache_folder();

/// Keeps other processes from writing to a folder, which it makes. A kill releases it.
class FolderLock {
 public:
  /// If another process has the folder, it refuses, or else waits.
  explicit FolderLock(const fs::path& folder, bool wait = false);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

 private:
  int descriptor_ = -1;
};

/// A new, private folder among the system's temporary files, removed with its contents.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

}  // namespace rulenav
