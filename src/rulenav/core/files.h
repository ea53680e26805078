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

/// Replaces a file whole or not at all, making its folder if need be.
void write_atomically(const fs::path& path, std::string_view contents);

/// Refuses to write `output` if it is the same file as `input`.
void refuse_to_overwrite(const fs::path& input, const fs::path& output);

/// $RULENAV_CACHE, or else `rulenav` in the user's cache folder.
fs::path cache_folder();

/// Keeps other processes from writing to a folder, which it makes. A kill releases it.
class FolderLock {
 public:
  explicit FolderLock(const fs::path& folder);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

 private:
  int descriptor_ = -1;
};

}  // namespace rulenav
