#pragma once

#include "rulenav/inference/worker.h"
#include "rulenav/net/result_cache.h"

namespace rulenav {

struct TextLine {
  std::string text;
  cv::Rect2d box;
};

/// Finds and reads the lines of text in a picture with RapidOCR, which runs in Python workers: one
/// for each thread that waits. Safe to share between threads. The cache must outlive it.
class TextReader {
 public:
  /// Refuses to go on without the engine.
  explicit TextReader(const ResultCache& cache);

  std::vector<TextLine> read(const Image& picture) const;
  /// With its version.
  const std::string& engine() const { return engine_; }

 private:
  Json ask(std::string_view task, const Json& arguments) const;

  const ResultCache* cache_;
  mutable std::mutex mutex_;
  mutable std::vector<std::unique_ptr<Worker>> idle_;
  std::string engine_;
};

}  // namespace rulenav
