#pragma once

#include <optional>
#include <vector>

#include "rulenav/mapping/observation.h"

namespace rulenav {

/// What a shield remembers of a place, in the frame of its dead reckoning.
struct Place {
  Place(const Pose& pose, const Situation& situation);

  Vec2 position;
  double variance;
  std::vector<Heading> exits;
  ExitSet closed;
  std::vector<float> appearance;

  ExitIndex exit_nearest(Heading heading) const;
};

/// For each exit of `now`, the exit of `then` in the same direction; nothing unless they pair off.
std::optional<std::vector<ExitIndex>> match_exits(const Place& then, const Place& now);

/// Tells whether the robot is back at a place where it has been.
class LoopCheck {
 public:
  virtual ~LoopCheck() = default;
  virtual bool same_place(const Place& then, const Place& now) const = 0;
};

/// The paper's check where the sight gives image features: their cosine exceeds `similarity`.
/// Without them: the exits match, and the positions agree to within the odometry's error.
class DefaultLoopCheck final : public LoopCheck {
 public:
  explicit DefaultLoopCheck(double similarity) : similarity_(similarity) {}
  bool same_place(const Place& then, const Place& now) const override;

 private:
  double similarity_;
};

/// For a robot that never stands twice on one spot. Image features that match still settle it.
/// Otherwise the exits and positions must agree; and since places along a street are all alike,
/// after much drift it knows only junctions and dead ends again.
class JunctionLoopCheck final : public LoopCheck {
 public:
  explicit JunctionLoopCheck(double similarity) : by_features_(similarity) {}
  bool same_place(const Place& then, const Place& now) const override;

 private:
  DefaultLoopCheck by_features_;
};

}  // namespace rulenav
