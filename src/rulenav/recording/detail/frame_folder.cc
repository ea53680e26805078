#include <set>

#include "rulenav/camera/geotag.h"
#include "rulenav/camera/projection.h"
#include "rulenav/core/text.h"
#include "rulenav/recording/detail/frame_names.h"
#include "rulenav/recording/detail/sources.h"
#include "rulenav/recording/instant.h"

namespace rulenav {
namespace {

struct FrameFile {
  fs::path path;
  Geotag tag;
  double time = 0;
};

Geotag tag_of(const fs::path& file) {
  try {
    const EncodedImage encoded = read_encoded_image(file);
    return encoded.bytes.starts_with("\xFF\xD8") ? read_geotag(encoded) : Geotag();
  } catch (const Error&) {
    // It is named when its turn comes.
    return {};
  }
}

std::optional<double> exif_time(const FrameFile& file) {
  constexpr std::size_t kWholeSeconds = std::string_view("2026:01:31 23:59:59").size();
  if (file.tag.time.size() < kWholeSeconds) return std::nullopt;
  const double fraction = parse_number("0." + file.tag.time.substr(kWholeSeconds)).value_or(0);
  return parse_instant(file.tag.time.substr(0, kWholeSeconds)).transform([&](double whole) {
    return whole + fraction;
  });
}

/// None unless each has one of its own.
std::optional<std::vector<double>> exif_times(std::span<const FrameFile> files) {
  std::vector<double> times;
  for (const FrameFile& file : files) {
    const std::optional<double> time = exif_time(file);
    if (!time) return std::nullopt;
    times.push_back(*time);
  }
  if (std::set(std::from_range, times).size() < times.size()) return std::nullopt;
  return times;
}

/// The first whose name differs from the first file's in more than its digits.
const FrameFile* odd_one_of(std::span<const FrameFile> files) {
  const auto pattern = [](const FrameFile& file) { return pattern_of_name(file.path.stem()); };
  const auto odd = std::ranges::adjacent_find(files, std::not_equal_to(), pattern);
  return odd == files.end() ? nullptr : &odd[1];
}

/// Sorts the files, and gives each a time or else a number. Returns whether those are seconds.
bool put_in_order(std::vector<FrameFile>& files, std::optional<double> fps) {
  std::vector<std::string> names;
  names.reserve(files.size());
  for (const FrameFile& file : files) names.push_back(file.path.stem());
  const FrameFile* odd = odd_one_of(files);
  std::optional<std::vector<double>> times = odd == nullptr ? times_in_names(names) : std::nullopt;
  // With a rate, numbers show the frames that are missing, which times would not.
  if (!times && (!fps || odd != nullptr)) times = exif_times(files);
  if (!times && odd != nullptr) times = times_in_names(names);
  if (!times && odd != nullptr) {
    Source{odd->path}.fail(
        "its name is unlike " + excerpt(files.front().path.filename().string()) +
            ", so the frames' order is unknown",
        "Keep one camera's frames in a folder of their own, named by their times or numbers");
  }
  const std::vector<double> keys = times ? *times : numbers_in_names(names);
  for (auto [file, key] : std::views::zip(files, keys)) file.time = key;
  std::ranges::sort(files, {}, &FrameFile::time);
  if (!fps) return times.has_value();
  const double first = files.front().time;
  for (auto [index, file] : std::views::enumerate(files))
    file.time = (times ? static_cast<double>(index) : file.time - first) / *fps;
  return true;
}

class FrameFolder final : public CameraRecording {
 public:
  FrameFolder(std::span<const fs::path> paths, std::optional<double> fps) {
    for (const fs::path& path : paths) {
      files_.push_back({path, tag_of(path)});
      is_panorama = is_panorama || files_.back().tag.panorama;
    }
    has_seconds = put_in_order(files_, fps);
    counts_from_zero = fps.has_value();
    set_times({std::from_range, files_ | std::views::transform(&FrameFile::time)});

    for (const auto& [path, tag, time] : files_) {
      // Cameras without a compass write 0.
      if (tag.location)
        poses.fixes.push_back({time, *tag.location,
                               tag.heading == Heading() ? std::nullopt : tag.heading,
                               tag.error > 0.0 ? tag.error.value_or(0) : kUsualFixError});
      if (tag.focal_length && !optics) {
        optics = {LensKind::kFlat,
                  {tag.size, *tag.focal_length, *tag.focal_length, (tag.size.width - 1) / 2.0,
                   (tag.size.height - 1) / 2.0}};
      }
    }
  }

 private:
  std::optional<RecordedFrame> read_next(double wanted_from) override {
    if (next_ == files_.size()) return std::nullopt;
    const FrameFile& file = files_[next_++];
    RecordedFrame frame{file.time, file.path.filename()};
    if (file.time < wanted_from) return frame;
    frame.picture = [file] {
      const Image picture = decode_image(read_encoded_image(file.path));
      const bool leans =
          file.tag.panorama && file.tag.is_tilted() && has_panorama_shape(picture.size());
      return leans ? levelled(picture, file.tag.pitch, file.tag.roll) : picture;
    };
    return frame;
  }

  std::vector<FrameFile> files_;
  std::size_t next_ = 0;
};

}  // namespace

std::unique_ptr<CameraRecording> open_frames(std::span<const fs::path> files,
                                             std::optional<double> fps) {
  return std::make_unique<FrameFolder>(files, fps);
}

}  // namespace rulenav
