#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "rulenav/core/exits.h"
#include "rulenav/core/geometry.h"
#include "rulenav/rules/manoeuvre.h"

namespace rulenav {

class StreetMemory;

/// Ends the reason for which a sign with a supplementary plate forbids a move.
inline constexpr const char* kUnreadPlate = "; a plate under it was not read, and may limit it";

/// A sign as it was read, which may be wrongly, and what it asks of this traveller here.
struct SeenSign {
  std::string category;
  ManoeuvreSet allowed = ManoeuvreSet::all();  ///< For the way by which the traveller came.
  ExitSet closes;                              ///< Whichever way the traveller came.
  ExitSet bans;  ///< Besides what `allowed` rules out, for the way by which the traveller came.
  bool plate = false;          ///< One hangs under it, and was not read.
  double chance = 1;           ///< That those exits are forbidden.
  std::optional<Vec2> offset;  ///< Metres right and ahead, from a sight that maps its signs.
  /// Its `bans` are for all who came into this intersection as the traveller did, however they
  /// cross.
  bool across = false;
};

/// A restriction on a sight's map, as seen from the robot.
struct BelievedSign {
  std::size_t id = 0;
  std::string category;  ///< The likeliest.
  double chance = 0;     ///< That it is there, and is of that category.
  Vec2 offset;           ///< Metres right and ahead.
  Vec2 spread;           ///< The longer axis of its error, as one standard deviation.
  double spread_across = 0;
  double facing = 0;          ///< Degrees clockwise from ahead in which its face likeliest points.
  std::size_t keyframes = 0;  ///< The spots from which it was seen.
};

/// The chance that one move is forbidden, and the sign that has most to do with that.
struct ExitRisk {
  double chance = 0;
  std::size_t sign = 0;
  bool doubtful = false;  ///< Not so likely that the move is refused, but too likely to ignore.
  bool refused = false;
  bool is_closure = false;  ///< Likelier whichever way one comes, than for this approach.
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

/// Why an exit has not been seen, and where to look in order to see it.
struct BlindSpot {
  ExitIndex exit = 0;
  double turn = 0;    ///< Degrees clockwise from the way that the robot faced on arriving.
  std::string cause;  ///< Empty if the exit is simply out of view.
};

/// Where the robot must look before the shield can decide.
struct Look {
  double turn = 0;                ///< Degrees clockwise, as the place's exits are given.
  std::optional<ExitIndex> exit;  ///< That the look is for. None after a sight that failed.
  bool closer = false;            ///< With the longest lens that it has.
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
  /// The exits that no picture shows, so that a sign may have been missed. None is allowed.
  ExitSet unseen;
  std::vector<SetAside> set_aside;
  /// By exit, from a sight that revises its beliefs. What `signs` forbid, and these do not refuse,
  /// is taken to be certain.
  std::vector<ExitRisk> risks;
  std::vector<BelievedSign> believed_signs;  ///< Those nearby.
  std::vector<BlindSpot> blind_spots;        ///< Of the unseen exits, if the sight can tell.
  std::vector<Look> closer_looks;            ///< To be taken before an exit is, or is refused.
  /// The streets of the sight's map, up to this place. A shield plans on them, and notes there what
  /// is certain. It keeps its own only for a sight that has none.
  std::shared_ptr<StreetMemory> streets;

  /// See SeenSign::across.
  ExitSet banned_across() const {
    ExitSet exits;
    for (const SeenSign& sign : signs) exits |= sign.across ? sign.bans : ExitSet();
    return exits;
  }
};

}  // namespace rulenav
