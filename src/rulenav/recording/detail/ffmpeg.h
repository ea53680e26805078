// ffmpeg and ffprobe, as programs of their own.

#pragma once

#include <deque>
#include <optional>
#include <reproc++/reproc.hpp>

#include "rulenav/camera/image.h"

namespace rulenav {

/// The words that name a file as the input. It opens files only, whatever a playlist may name.
std::vector<std::string> file_as_input(const fs::path& file);

/// What ffprobe lists of a file, a line for each thing. Refuses one that it cannot read.
std::string probe_listing(const fs::path& file, const std::string& streams,
                          const std::string& entries);

/// The word after a label, such as "pts:".
std::string_view word_after(std::string_view line, std::string_view label);

/// Decodes the first video stream of an input.
class Decoder {
 public:
  Decoder(const std::vector<std::string>& input, Source source);

  struct Decoded {
    std::optional<double> seconds;
    Image pixels;  ///< The next frame overwrites them.
  };
  /// None at the end.
  std::optional<Decoded> next();
  /// After the end: whether ffmpeg was content.
  bool finish();
  /// The first thing that it found fault with. May be empty.
  const std::string& complaint() const { return complaint_; }
  /// Makes `next` end. Unlike the rest, it may be called from any thread.
  void interrupt() const;

 private:
  /// False at its end.
  bool read_log();
  void take(std::string_view line);
  bool read_pixels();

  Source source_;
  reproc::process process_;
  int pid_ = 0;
  std::string log_;
  std::string complaint_;
  std::deque<std::pair<std::optional<double>, cv::Size>> announced_;
  Image pixels_;
};

}  // namespace rulenav
