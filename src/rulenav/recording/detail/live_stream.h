#pragma once

#include <chrono>
#include <condition_variable>
#include <thread>

#include "rulenav/recording/detail/ffmpeg.h"
#include "rulenav/recording/recording.h"

namespace rulenav {

/// Decodes a live source on a thread of its own, and keeps only the newest frame. A frame's time is
/// when it came, in seconds from the start.
class LiveStream final : public CameraRecording {
 public:
  explicit LiveStream(const fs::path& source);
  LiveStream(const LiveStream&) = delete;
  LiveStream& operator=(const LiveStream&) = delete;
  ~LiveStream() override { decoder_.interrupt(); }

  struct Arrival {
    double time = 0;
    std::size_t number = 0;
    Image pixels;
  };
  /// The newest, once one has come at `from` or later. None if it is `until` first, or the stream
  /// ends.
  std::optional<Arrival> take(double from, double until);
  double now() const { return std::chrono::duration<double>(Clock::now() - began_).count(); }
  bool has_ended() const;
  /// After the end. Throws an Error if the stream was at fault, and else gives its number of
  /// frames.
  std::size_t finish();

 private:
  using Clock = std::chrono::steady_clock;

  std::optional<RecordedFrame> read_next(double wanted_from) override;
  void decode();

  Source source_;
  Clock::time_point began_ = Clock::now();
  Decoder decoder_;
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<Arrival> newest_;
  std::size_t count_ = 0;
  bool has_ended_ = false;
  std::optional<Error> failure_;
  std::jthread thread_;
};

}  // namespace rulenav
