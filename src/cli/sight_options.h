#pragma once

#include "cli/command.h"
#include "rulenav/perception/perception.h"

namespace rulenav::cli {

/// The options of the zero-shot sight.
struct SightArguments {
  PerceptionOptions given;
  bool no_cache = false;
  bool no_reasoning = false;

  void bind_reader(Command& command);
  /// How a move is judged. Returns the option --vlm-url.
  Option bind_verdict(Command& command);
  PerceptionOptions options() const;
};

/// For commands that read photographs, where there is no oracle.
enum class PhotoSight : std::uint8_t { kZeroShot };
constexpr Names<1> names_of(PhotoSight) { return {"zero-shot"}; }

}  // namespace rulenav::cli
