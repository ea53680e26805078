#include <deque>
#include <reproc++/drain.hpp>
#include <reproc++/reproc.hpp>

#include "rulenav/core/text.h"
#include "rulenav/recording/detail/sources.h"

namespace rulenav {
namespace {

constexpr std::string_view kCopyItAgain = "Copy it again, or mend it with `ffmpeg -i FILE -c copy`";

/// `program` is ffmpeg or ffprobe. It opens files only, whatever a playlist may name.
void start_on(reproc::process& process, const std::string& program, std::vector<std::string> before,
              const fs::path& file, const std::vector<std::string>& after) {
  before.insert(before.begin(), {tool_named(program), "-hide_banner"});
  before.insert(before.end(),
                {"-protocol_whitelist", "file", "-i", "file:" + fs::absolute(file).string()});
  before.append_range(after);
  reproc::options options;
  options.redirect.in.type = reproc::redirect::discard;
  options.redirect.err.type = reproc::redirect::pipe;
  options.stop.first = {reproc::stop::kill, reproc::infinite};
  if (const std::error_code error = process.start(before, options)) {
    throw Error(formatted("cannot start {}: {}", program, error.message()),
                "Install ffmpeg 5.1 or later, from your distribution or conda-forge");
  }
}

/// The word after a label, such as "pts:".
std::string_view word_after(std::string_view line, std::string_view label) {
  const std::size_t at = line.find(label);
  if (at == std::string_view::npos) return {};
  line = trimmed(line.substr(at + label.size()));
  return line.substr(0, line.find_first_of(" |"));
}

/// Without the names and addresses that ffmpeg puts before it.
std::string complaint_in(std::string_view line) {
  while (line.starts_with('[') && line.contains("] ")) line.remove_prefix(line.find("] ") + 2);
  return excerpt(line);
}

/// Frames with no container. Whatever times ffmpeg gives them are its own guess.
bool is_raw_stream(std::string_view format) {
  return format == "h264" || format == "hevc" || format == "mjpeg" || format == "mpjpeg" ||
         format.ends_with("_pipe");
}

class Video final : public CameraRecording {
 public:
  Video(const fs::path& file, std::optional<double> fps) : source_{file}, fps_(fps) {
    counts_from_zero = true;
    probe(file);
    // showinfo logs each frame's time and size before its pixels come.
    start_on(
        process_, "ffmpeg", {"-nostdin", "-nostats", "-loglevel", "repeat+level+info"}, file,
        {"-map", "0:V:0", "-vf", "settb=1/1000000,showinfo=checksum=0", "-fps_mode", "passthrough",
         "-enc_time_base", "1/1000000", "-f", "rawvideo", "-pix_fmt", "bgr24", "pipe:1"});
  }

  std::optional<RecordedFrame> next(double wanted_from) override {
    while (announced_.empty() && read_log()) {
    }
    if (announced_.empty()) return finish();
    const auto [time, size] = announced_.front();
    announced_.pop_front();
    if (pixels_.empty()) pixels_.create(size);
    if (size != pixels_.size())
      source_.fail(formatted("its size changes at {:.1f} s", time), "Split it there");
    if (!read_pixels()) return finish();
    latest_ = time;
    RecordedFrame frame{time};
    if (time >= wanted_from) frame.picture = [picture = pixels_.clone()] { return picture; };
    return frame;
  }

 private:
  /// Lists the packets, which decodes nothing.
  void probe(const fs::path& file) {
    constexpr const char* kEntries =
        "packet=pts_time,dts_time,flags:stream=nb_frames:stream_side_data=side_data_type:"
        "format=format_name";
    reproc::process process;
    start_on(process, "ffprobe", {"-loglevel", "error"}, file,
             {"-select_streams", "V:0", "-show_entries", kEntries, "-of", "compact"});
    std::string listing;
    std::string complaint;
    const std::error_code broken =
        reproc::drain(process, reproc::sink::string(listing), reproc::sink::string(complaint));
    std::vector<double> stamps;
    double packets = 0;
    double declared = 0;
    std::size_t untimed = 0;
    bool is_raw = false;
    for (std::string_view rest = listing; !rest.empty();) {
      const std::string_view line = take_line(rest);
      if (const auto count = parse_number(word_after(line, "nb_frames="))) declared = *count;
      if (line.contains("Spherical Mapping")) refuse_panoramas(source_);
      if (line.starts_with("format")) is_raw = is_raw_stream(word_after(line, "format_name="));
      if (!line.starts_with("packet")) continue;
      ++packets;
      // Trimming without re-encoding leaves frames that serve only to decode the others.
      if (word_after(line, "flags=").contains('D')) continue;
      auto stamp = parse_number(word_after(line, "pts_time="));
      if (!stamp) stamp = parse_number(word_after(line, "dts_time="));
      if (!stamp) ++untimed;
      stamps.push_back(stamp.value_or(stamps.empty() ? 0 : stamps.back()));
    }
    std::string_view first = complaint;
    if (broken || process.wait(reproc::infinite).first != 0 || stamps.empty()) {
      source_.fail(
          "it is no video, or is cut short" +
              (first.empty() ? "" : ": ffprobe says " + complaint_in(take_line(first))),
          "Copy it again. An MP4 whose recording was broken off has no index, and cannot be read");
    }
    std::ranges::sort(stamps);
    for (double& stamp : stamps | std::views::reverse) stamp -= stamps.front();
    set_times(std::move(stamps));
    // AVI counts the frames that were dropped too.
    if (usual_step > 0 && declared > std::max(packets, end / usual_step + 3))
      shortfall_ = formatted("it is cut short: it has {} of {:.0f} frames", frames, declared);
    if (fps_) {
      std::vector<double> taken(frames);
      for (std::size_t i = 0; i < frames; ++i) taken[i] = static_cast<double>(i) / *fps_;
      set_times(std::move(taken));
    } else if (is_raw || 2 * untimed > frames || (frames > 1 && usual_step == 0)) {
      source_.fail("its frames have no times", "Give the rate at which they were taken as --fps");
    }
  }

  /// False at its end.
  bool read_log() {
    std::array<std::uint8_t, 4096> bytes{};
    const auto [size, error] = process_.read(reproc::stream::err, bytes.data(), bytes.size());
    if (error) return false;
    log_.append(bytes.begin(), bytes.begin() + size);
    for (std::size_t stop = 0; (stop = log_.find('\n')) != std::string::npos;
         log_.erase(0, stop + 1))
      take(std::string_view(log_).substr(0, stop));
    return true;
  }

  void take(std::string_view line) {
    if (line.starts_with("[Parsed_showinfo") && line.contains(" pts:")) {
      const std::string_view size = word_after(line, " s:");
      const auto side = [](std::string_view text) {
        return std::llround(parse_number(text).value_or(0));
      };
      const auto width = side(size.substr(0, size.find('x')));
      const auto height = side(size.substr(size.find('x') + 1));
      check_dimensions(width, height, source_);
      const auto microseconds = parse_number(word_after(line, " pts:"));
      if (!microseconds && !fps_) source_.fail("a frame has no time", "Give --fps");
      if (logged_ == 0) first_ = microseconds.value_or(0);
      announced_.emplace_back(fps_ ? logged_ / *fps_ : (microseconds.value_or(0) - first_) / 1e6,
                              cv::Size(width, height));
      ++logged_;
    } else if (complaint_.empty() && !line.starts_with("[info]") &&
               (line.contains("[error] ") || line.contains("[fatal] ") ||
                line.contains("Packet corrupt"))) {
      complaint_ = complaint_in(line);
    }
  }

  bool read_pixels() {
    for (std::size_t done = 0, bytes = 3 * pixels_.total(); done < bytes;) {
      // Either pipe would stop ffmpeg if it filled up.
      const auto [events, failed] =
          process_.poll(reproc::event::out | reproc::event::err, reproc::infinite);
      if (failed) return false;
      if ((events & reproc::event::err) != 0) read_log();
      if ((events & reproc::event::out) == 0) continue;
      const auto [size, error] =
          process_.read(reproc::stream::out, pixels_.data + done, bytes - done);
      if (error) return false;
      done += size;
    }
    return true;
  }

  std::nullopt_t finish() {
    while (read_log()) {
    }
    const bool failed = process_.wait(reproc::infinite).first != 0;
    if (!complaint_.empty() || failed) {
      source_.fail(
          formatted("it is cut short or damaged, and was read up to {:.1f} s: ffmpeg says {}",
                    latest_, complaint_.empty() ? "nothing" : complaint_),
          kCopyItAgain);
    }
    if (!shortfall_.empty()) source_.fail(shortfall_, kCopyItAgain);
    return std::nullopt;
  }

  Source source_;
  reproc::process process_;
  std::optional<double> fps_;
  std::string shortfall_;  ///< If it has fewer frames than its header says.
  std::string log_;
  std::string complaint_;
  std::deque<std::pair<double, cv::Size>> announced_;
  double logged_ = 0;  ///< Frames.
  double first_ = 0;
  double latest_ = 0;
  Image pixels_;
};

}  // namespace

std::unique_ptr<CameraRecording> open_video(const fs::path& file, std::optional<double> fps) {
  return std::make_unique<Video>(file, fps);
}

}  // namespace rulenav
