#include "rulenav/recording/detail/live_stream.h"

#include "rulenav/core/hash.h"

namespace rulenav {
namespace {

std::vector<std::string> live_input(const fs::path& source) {
  // By default ffmpeg would study the first five seconds, and hold a frame back for each thread.
  std::vector<std::string> words{"-probesize",    "32768", "-analyzeduration", "1",
                                 "-fpsprobesize", "0",     "-threads",         "1"};
  if (source == "-") {
    words.insert(words.end(), {"-protocol_whitelist", "pipe", "-i", "pipe:0"});
  } else if (fs::is_character_file(source)) {
    words.insert(words.end(), {"-f", "v4l2", "-i", fs::absolute(source)});
  } else {
    words.append_range(file_as_input(source));
  }
  return words;
}

}  // namespace

LiveStream::LiveStream(const fs::path& source)
    : source_{source == "-" ? "standard input" : source.string()},
      decoder_(live_input(source), source_),
      thread_(&LiveStream::decode, this) {
  // No stream can be played again, so each is another recording.
  fingerprint = fingerprint_of({formatted("{}", std::chrono::system_clock::now())});
}

void LiveStream::decode() {
  try {
    while (const std::optional<Decoder::Decoded> frame = decoder_.next()) {
      Image pixels = frame->pixels.clone();
      const std::scoped_lock lock(mutex_);
      newest_ = {now(), count_++, std::move(pixels)};
      changed_.notify_all();
    }
  } catch (const Error& error) {
    failure_ = error;
  }
  const std::scoped_lock lock(mutex_);
  has_ended_ = true;
  changed_.notify_all();
}

std::optional<LiveStream::Arrival> LiveStream::take(double from, double until) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, std::chrono::duration<double>(until - now()),
                    [&] { return has_ended_ || (newest_ && newest_->time >= from); });
  return std::exchange(newest_, std::nullopt);
}

bool LiveStream::has_ended() const {
  const std::scoped_lock lock(mutex_);
  return has_ended_ && !newest_;
}

std::size_t LiveStream::finish() {
  if (failure_) throw Error(*failure_);
  // A stream that is joined between key frames always gives ffmpeg something to complain of.
  if (decoder_.finish() && count_ > 0) return count_;
  source_.fail(
      formatted("{}: ffmpeg says {}", count_ == 0 ? "no frame came" : "the stream broke off",
                decoder_.complaint().empty() ? "nothing" : decoder_.complaint()),
      "Give a camera, or a stream such as MPEG-TS, Matroska, H.264 or MJPEG");
}

std::optional<RecordedFrame> LiveStream::read_next(double wanted_from) {
  while (!has_ended()) {
    if (const std::optional<Arrival> frame = take(wanted_from, now() + 1))
      return RecordedFrame{frame->time, {}, [pixels = frame->pixels] { return pixels; }};
  }
  return std::nullopt;
}

}  // namespace rulenav
