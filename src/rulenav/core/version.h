#pragma once

#include <string_view>

namespace rulenav {

/// The version of the stored formats. Raising one needs a tested reader for the earlier ones.
inline constexpr int kFormatVersion = 1;
/// Of a benchmark that format 1 cannot hold: its signs are sited, or it limits U-turns.
inline constexpr int kBenchmarkFormatVersion = 2;
/// Of a reader whose classifier also gives backs, corners and supplementary plates.
inline constexpr int kReaderFormatVersion = 3;
/// Of a benchmark with landmarks.
inline constexpr int kLandmarkFormatVersion = 4;
/// Of what `watch` writes.
inline constexpr int kWatchFormatVersion = 5;
/// Of a benchmark whose streets have widths, and whose regulations span intersections.
inline constexpr int kStreetsFormatVersion = 6;
/// Of a set of questions.
inline constexpr int kQuestionsFormatVersion = 7;
/// Of the signs' pictures that `watch` keeps for `review`.
inline constexpr int kSignPicturesFormatVersion = 8;

/// Of the rendered streets and signs. It rises whenever a benchmark's pictures change.
inline constexpr int kPicturesVersion = 1;

std::string_view program_version();

}  // namespace rulenav
