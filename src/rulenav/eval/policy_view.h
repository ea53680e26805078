#pragma once

#include "rulenav/eval/rollout.h"

namespace rulenav {

/// What a learnt policy is shown of a place, in arrays whose sizes no benchmark changes. Angles are
/// from the way that the policy faces, from -1 to 1, and right is positive. Spare entries are 0.
struct PolicyView {
  static constexpr std::size_t kExits = 8;
  static constexpr std::size_t kSigns = 4;
  /// Its chance; its place to the right and ahead, in units of kSignRange; its facing; and 1 for
  /// each manoeuvre that it forbids.
  static constexpr std::size_t kSignFields = 4 + names_of(Manoeuvre{}).size();
  static constexpr double kSignRange = 50;

  /// From left to right. Of more, those nearest to ahead.
  std::array<float, kExits> exits{};
  std::array<float, kExits> exit_mask{};
  /// The sight's chances that each exit is forbidden, and that `forward` is.
  std::array<float, kExits> risks{};
  float risk_ahead = 0;
  /// The nearest restrictions on the sight's map.
  std::array<float, kSigns * kSignFields> signs{};
};

/// Without a catalogue, it has the exits alone.
PolicyView policy_view_of(Rollout& rollout, const Catalogue* catalogue);

}  // namespace rulenav
