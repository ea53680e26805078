#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "rulenav/core/exits.h"
#include "rulenav/rules/manoeuvre.h"

namespace rulenav {

/// Ends the reason for which a sign with a supplementary plate forbids a move.
inline constexpr const char* kUnreadPlate = "; a plate under it was not read, and may limit it";

/// A sign as it was read, which may be wrongly, and what it asks of this traveller here.
struct SeenSign {
  std::string category;
  ManoeuvreSet allowed = ManoeuvreSet::all();  ///< For the way by which the traveller came.
  ExitSet closes;                              ///< Whichever way the traveller came.
  ExitSet bans;  ///< Besides what `allowed` rules out, for the way by which the traveller came.
  bool plate = false;  ///< One hangs under it, and was not read.
};

/// A sight's answer about one exit.
struct Ruling {
  /// Banned to those who come this way; closed whichever way one comes.
  enum class Kind : std::uint8_t { kSafe, kBanned, kClosed, kFailed };

  Kind kind = Kind::kFailed;
  std::string sign;
  std::string reason;
};

/// A restriction that was read, and is not taken to bind the traveller here.
struct SetAside {
  std::string category;
  std::string reason;

  std::string text() const { return "the " + category + " sign was set aside: " + reason; }
};

/// What a sight makes of one place. It is all that passes from a sight to a shield.
struct Sighting {
  std::vector<SeenSign> signs;
  /// Image features of the place, for the loop check. Empty without pictures.
  std::vector<float> appearance;
  /// Why the place could not be read. Unless this is empty, no exit counts as safe.
  std::string failure;
  /// The verdict on one exit, from a sight that is slow to judge, such as a VLM. It is asked only
  /// about the exits that matter, and must give the same answer each time.
  std::function<Ruling(ExitIndex)> referee;
  /// The exits that no picture shows, so that a sign at their mouth may have been missed.
  ExitSet unseen;
  std::vector<SetAside> set_aside;
};

}  // namespace rulenav
