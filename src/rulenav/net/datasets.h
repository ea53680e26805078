#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "rulenav/core/files.h"
#include "rulenav/core/names.h"
#include "rulenav/core/parallel.h"

namespace rulenav {

enum class Dataset : std::uint8_t { kTouchdown, kMap2seq };
constexpr Names<2> names_of(Dataset) { return {"touchdown", "map2seq"}; }

/// Whether the dev and test routes lie in the part of the city that the training routes cover.
enum class Scenario : std::uint8_t { kUnseen, kSeen };
constexpr Names<2> names_of(Scenario) { return {"unseen", "seen"}; }

struct FetchOptions {
  Dataset dataset = Dataset::kTouchdown;
  Scenario scenario = Scenario::kUnseen;
  /// Serves OWNER/REPOSITORY/COMMIT/PATH.
  std::string base_url = "https://raw.githubusercontent.com";
  fs::path cache = cache_folder();
};

/// Downloads what the cache lacks of a data set, checks that each file reads, and returns the
/// folder, which holds graph/, dev.json, test.json and train.json.
/// `progress_of` gives the progress callback for a file's name.
fs::path fetch_dataset(const FetchOptions& options,
                       const std::function<Progress(const std::string&)>& progress_of = {});

/// Downloads one file, given as OWNER/REPOSITORY/COMMIT/PATH, unless the cache has it.
fs::path fetch_file(const FetchOptions& options, const std::string& source,
                    const Progress& progress = {});

/// Whose work the data is, and its terms.
std::string_view credit_of(Dataset dataset);

}  // namespace rulenav
