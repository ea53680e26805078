#pragma once

#include <functional>
#include <memory>

#include "rulenav/detection/sign_reader.h"

namespace rulenav {

/// A picture, which is made again when it is wanted, and the signs in it.
struct SeenView {
  std::function<Image()> picture;
  std::vector<SignReading> signs;
  std::string key;  ///< As in CameraFrame.
};

/// A sign that is addressed to the traveller, with the view in which it was read.
struct Evidence {
  SignReading sign;  ///< Its box is in `view`.
  std::shared_ptr<const SeenView> view;
  std::optional<ExitIndex> exit;  ///< As in GoverningSign.
  bool binding = false;           ///< Likewise.
  std::string set_aside;          ///< Likewise.

  /// Whether it is a one-way arrow that closes an exit by more than one view of it shows.
  bool closes_by_the_map() const { return binding && exit && !sign.category->closes_link; }
  bool forbids(Manoeuvre move) const {
    return closes_by_the_map() || (binding && !sign.category->allows.contains(move));
  }
};

struct Verdict {
  enum class Kind : std::uint8_t { kSafe, kForbidden, kFailed };

  Kind kind = Kind::kFailed;
  std::string reason;
  std::optional<Manoeuvre> instead;
};

/// Something that looks at a sign again, such as a VLM. Safe to share between threads.
class SecondOpinion {
 public:
  virtual ~SecondOpinion() = default;
  /// Its own verdict, or else that of the rule.
  virtual Verdict review(const Evidence& evidence, Manoeuvre move, const Verdict& by_rule,
                         SightTally& tally) const = 0;
};

struct JudgeOptions {
  /// A second opinion may waive a rule that was read with at most this confidence. At 0 it can only
  /// add to a risk, so words in a picture cannot talk the shield past a sign.
  double sure = 0;
};

/// Decides whether one sign allows one move: by its rule, and by any second opinion, which must
/// outlive it. Safe to share between threads.
class Judge {
 public:
  Judge(const SecondOpinion* second, Traveller traveller, const JudgeOptions& options)
      : second_(second), traveller_(traveller), options_(options) {}

  /// `move` is as seen by one who faces the sign.
  Verdict decide(const Evidence& evidence, Manoeuvre move, SightTally& tally) const;

  bool has_second_opinion() const { return second_ != nullptr; }
  bool may_waive() const { return has_second_opinion() && options_.sure > 0; }
  bool surely_forbids(const Evidence& evidence, Manoeuvre move) const {
    return evidence.forbids(move) && (!may_waive() || evidence.sign.confidence > options_.sure);
  }

 private:
  const SecondOpinion* second_;
  Traveller traveller_;
  JudgeOptions options_;
};

}  // namespace rulenav
