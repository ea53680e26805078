#include <fstream>

#include "rulenav/core/text.h"
#include "rulenav/recording/detail/ffmpeg.h"
#include "rulenav/recording/detail/gopro.h"
#include "rulenav/recording/detail/sources.h"
#include "rulenav/recording/instant.h"

namespace rulenav {
namespace {

constexpr std::string_view kCopyItAgain = "Copy it again, or mend it with `ffmpeg -i FILE -c copy`";

/// Frames with no container. Whatever times ffmpeg gives them are its own guess.
bool is_raw_stream(std::string_view format) {
  return format == "h264" || format == "hevc" || format == "mjpeg" || format == "mpjpeg" ||
         format.ends_with("_pipe");
}

/// GoPro's, by the file's own clock.
std::vector<Fix> embedded_fixes(const fs::path& file) {
  constexpr double kLargestPacket = 1 << 24;
  const std::string listing = probe_listing(file, "d", "packet=pts_time,duration_time,size,pos");
  std::ifstream bytes(file, std::ios::binary);
  std::vector<Fix> fixes;
  for (const std::string_view line : lines_of(listing)) {
    const auto number = [&](std::string_view label) {
      return parse_number(word_after(line, label)).value_or(0);
    };
    std::string packet(static_cast<std::size_t>(std::clamp(number("size="), 0.0, kLargestPacket)),
                       0);
    if (!bytes.seekg(std::llround(number("pos="))).read(packet.data(), std::ssize(packet))) break;
    for (const Fix& fix : gopro_fixes(packet, number("pts_time="), number("duration_time="))) {
      if (fixes.empty() || fix.time > fixes.back().time) fixes.push_back(fix);
    }
  }
  return fixes;
}

class Video final : public CameraRecording {
 public:
  Video(const fs::path& file, const RecordingOptions& options) : source_{file}, fps_(options.fps) {
    counts_from_zero = true;
    const double first_stamp = probe(file);
    if (options.wants_poses) poses.fixes = embedded_fixes(file);
    // In a time-lapse, the track is squeezed as the frames are.
    const double stretch = fps_ && usual_step > 0 ? 1 / (*fps_ * usual_step) : 1;
    for (Fix& fix : poses.fixes) fix.time = stretch * (fix.time - first_stamp);
    if (!fps_) return;
    std::vector<double> taken(frames);
    for (std::size_t i = 0; i < frames; ++i) taken[i] = static_cast<double>(i) / *fps_;
    set_times(std::move(taken));
  }

 private:
  std::optional<RecordedFrame> read_next(double wanted_from) override {
    if (!decoder_) decoder_.emplace(file_as_input(source_.file), source_);
    const std::optional<Decoder::Decoded> decoded = decoder_->next();
    if (!decoded) return finish(*decoder_);
    if (!decoded->seconds && !fps_) source_.fail("a frame has no time", "Give --fps");
    if (decoded_ == 0) first_ = decoded->seconds.value_or(0);
    latest_ = fps_ ? decoded_ / *fps_ : decoded->seconds.value_or(0) - first_;
    ++decoded_;
    RecordedFrame frame{latest_};
    if (latest_ >= wanted_from)
      frame.picture = [picture = decoded->pixels.clone()] { return picture; };
    return frame;
  }

  void take_tags(std::string_view line) {
    if (line.contains("Spherical Mapping")) {
      if (word_after(line, "projection=") != "equirectangular")
        source_.fail("its 360-degree frames are not equirectangular",
                     "Export it so, with the camera's own program");
      is_panorama = true;
    }
    // A camera whose clock was never set writes 1904 or 1970.
    if (const auto time = parse_instant(word_after(line, "creation_time="));
        time && is_unix_time(*time))
      created = time;
  }

  /// Lists the packets, which decodes nothing. Returns the first frame's stamp.
  double probe(const fs::path& file) {
    const std::string listing = probe_listing(file, "V:0",
                                              "packet=pts_time,dts_time,flags:stream=nb_frames:"
                                              "stream_side_data=side_data_type,projection:"
                                              "format=format_name:format_tags=creation_time");
    std::vector<double> stamps;
    double packets = 0;
    double declared = 0;
    std::size_t untimed = 0;
    bool is_raw = false;
    for (std::string_view rest = listing; !rest.empty();) {
      const std::string_view line = take_line(rest);
      if (const auto count = parse_number(word_after(line, "nb_frames="))) declared = *count;
      if (line.starts_with("format")) is_raw = is_raw_stream(word_after(line, "format_name="));
      if (!line.starts_with("packet")) {
        take_tags(line);
        continue;
      }
      ++packets;
      // Trimming without re-encoding leaves frames that serve only to decode the others.
      if (word_after(line, "flags=").contains('D')) continue;
      auto stamp = parse_number(word_after(line, "pts_time="));
      if (!stamp) stamp = parse_number(word_after(line, "dts_time="));
      if (!stamp) ++untimed;
      stamps.push_back(stamp.value_or(stamps.empty() ? 0 : stamps.back()));
    }
    if (stamps.empty()) source_.fail("it is no video, or is cut short", kCopyItAgain);
    std::ranges::sort(stamps);
    const double first = stamps.front();
    for (double& stamp : stamps) stamp -= first;
    set_times(std::move(stamps));
    // AVI counts the frames that were dropped too.
    if (usual_step > 0 && declared > std::max(packets, end / usual_step + 3))
      shortfall_ = formatted("it is cut short: it has {} of {:.0f} frames", frames, declared);
    if (!fps_ && (is_raw || 2 * untimed > frames || (frames > 1 && usual_step == 0)))
      source_.fail("its frames have no times", "Give the rate at which they were taken as --fps");
    return first;
  }

  std::nullopt_t finish(Decoder& decoder) const {
    if (const bool failed = !decoder.finish(); failed || !decoder.complaint().empty()) {
      source_.fail(
          formatted("it is cut short or damaged, and was read up to {:.1f} s: ffmpeg says {}",
                    latest_, decoder.complaint().empty() ? "nothing" : decoder.complaint()),
          kCopyItAgain);
    }
    if (!shortfall_.empty()) source_.fail(shortfall_, kCopyItAgain);
    return std::nullopt;
  }

  Source source_;
  std::optional<double> fps_;
  std::optional<Decoder> decoder_;
  std::string shortfall_;  ///< If it has fewer frames than its header says.
  double decoded_ = 0;     ///< Frames.
  double first_ = 0;
  double latest_ = 0;
};

}  // namespace

std::unique_ptr<CameraRecording> open_video(const fs::path& file, const RecordingOptions& options) {
  return std::make_unique<Video>(file, options);
}

}  // namespace rulenav
