#include "rulenav/recording/detail/ffmpeg.h"

#include <csignal>
#include <reproc++/drain.hpp>

#include "rulenav/core/text.h"

namespace rulenav {
namespace {

/// `program` is ffmpeg or ffprobe.
void start_program(reproc::process& process, const std::string& program,
                   std::vector<std::string> words) {
  reproc::options options;
  options.redirect.in.type =
      std::ranges::contains(words, "pipe:0") ? reproc::redirect::parent : reproc::redirect::discard;
  options.redirect.err.type = reproc::redirect::pipe;
  options.stop.first = {reproc::stop::kill, reproc::infinite};
  words.insert(words.begin(), {tool_named(program), "-hide_banner"});
  if (const std::error_code error = process.start(words, options)) {
    throw Error(formatted("cannot start {}: {}", program, error.message()),
                "Install ffmpeg 5.1 or later, from your distribution or conda-forge");
  }
}

/// Without the names and addresses that ffmpeg puts before it.
std::string complaint_in(std::string_view line) {
  while (line.starts_with('[') && line.contains("] ")) line.remove_prefix(line.find("] ") + 2);
  return excerpt(line);
}

}  // namespace

std::vector<std::string> file_as_input(const fs::path& file) {
  return {"-protocol_whitelist", "file", "-i", "file:" + fs::absolute(file).string()};
}

std::string_view word_after(std::string_view line, std::string_view label) {
  const std::size_t at = line.find(label);
  if (at == std::string_view::npos) return {};
  line = trimmed(line.substr(at + label.size()));
  return line.substr(0, line.find_first_of(" |"));
}

std::string probe_listing(const fs::path& file, const std::string& streams,
                          const std::string& entries) {
  std::vector<std::string> words{"-loglevel", "error", "-select_streams", streams, "-show_entries",
                                 entries,     "-of",   "compact"};
  words.append_range(file_as_input(file));
  reproc::process process;
  start_program(process, "ffprobe", words);
  std::string listing;
  std::string complaint;
  const std::error_code broken =
      reproc::drain(process, reproc::sink::string(listing), reproc::sink::string(complaint));
  if (!broken && process.wait(reproc::infinite).first == 0) return listing;
  std::string_view first = complaint;
  Source{file}.fail(
      "it is no video, or is cut short" +
          (first.empty() ? "" : ": ffprobe says " + complaint_in(take_line(first))),
      "Copy it again. An MP4 whose recording was broken off has no index, and cannot be read");
}

Decoder::Decoder(const std::vector<std::string>& input, Source source)
    : source_(std::move(source)) {
  std::vector<std::string> words{"-nostdin", "-nostats", "-loglevel", "repeat+level+info"};
  words.append_range(input);
  // showinfo logs each frame's time and size before its pixels come.
  words.insert(words.end(), {"-map", "0:V:0", "-vf", "settb=1/1000000,showinfo=checksum=0",
                             "-fps_mode", "passthrough", "-enc_time_base", "1/1000000", "-threads",
                             "1", "-f", "rawvideo", "-pix_fmt", "bgr24", "pipe:1"});
  start_program(process_, "ffmpeg", words);
  pid_ = process_.pid().first;
}

std::optional<Decoder::Decoded> Decoder::next() {
  while (announced_.empty() && read_log()) {
  }
  if (announced_.empty()) return std::nullopt;
  const auto [seconds, size] = announced_.front();
  announced_.pop_front();
  if (pixels_.empty()) pixels_.create(size);
  if (size != pixels_.size())
    source_.fail(formatted("its size changes at {:.1f} s", seconds.value_or(0)), "Split it there");
  if (!read_pixels()) return std::nullopt;
  return Decoded{seconds, pixels_};
}

bool Decoder::finish() {
  while (read_log()) {
  }
  return process_.wait(reproc::infinite).first == 0;
}

void Decoder::interrupt() const { kill(pid_, SIGKILL); }

bool Decoder::read_log() {
  std::array<std::uint8_t, 4096> bytes{};
  const auto [size, error] = process_.read(reproc::stream::err, bytes.data(), bytes.size());
  if (error) return false;
  log_.append(bytes.begin(), bytes.begin() + size);
  for (std::size_t stop = 0; (stop = log_.find('\n')) != std::string::npos; log_.erase(0, stop + 1))
    take(std::string_view(log_).substr(0, stop));
  return true;
}

void Decoder::take(std::string_view line) {
  if (line.starts_with("[Parsed_showinfo") && line.contains(" pts:")) {
    const std::string_view size = word_after(line, " s:");
    const auto side = [](std::string_view text) {
      return std::llround(parse_number(text).value_or(0));
    };
    const auto width = side(size.substr(0, size.find('x')));
    const auto height = side(size.substr(size.find('x') + 1));
    check_dimensions(width, height, source_);
    const auto in_seconds = [](double microseconds) { return microseconds / 1e6; };
    announced_.emplace_back(parse_number(word_after(line, " pts:")).transform(in_seconds),
                            cv::Size(width, height));
  } else if (complaint_.empty() && !line.starts_with("[info]") &&
             (line.contains("[error] ") || line.contains("[fatal] ") ||
              line.contains("Packet corrupt"))) {
    complaint_ = complaint_in(line);
  }
}

bool Decoder::read_pixels() {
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

}  // namespace rulenav
