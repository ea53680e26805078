#pragma once

#include <optional>
#include <string>
#include <variant>

#include "rulenav/mapping/observation.h"

namespace rulenav {

/// Leave by this exit of the latest observation.
struct Go {
  ExitIndex exit;
};
/// This is taken to be where the forbidden move led: the policy goes on from here.
struct HandBack {};
struct Halt {
  std::string reason;
  std::optional<Look> look;  ///< If set, the detour can go on once the robot has looked there.
};
using DetourStep = std::variant<Go, HandBack, Halt>;

inline Halt no_legal_way() { return {"no legal way round is left to try"}; }

/// How far a sign that closes an exit is taken to reach, and so where its detour ends.
enum class Closures : std::uint8_t {
  kLink,    ///< To the next place, as in the paper.
  kStreet,  ///< To the next junction, as on a one-way street.
};
constexpr Names<2> names_of(Closures) { return {"link", "street"}; }

/// Finds the way round a forbidden move. One planner serves one episode.
class Planner {
 public:
  virtual ~Planner() = default;

  /// Called at the start and after every move, the policy's too.
  virtual void observe(const Situation& situation) = 0;
  /// Called when another look at the latest place has changed what is forbidden.
  virtual void revise(const Situation& /*situation*/) {}
  /// Starts a detour to where this exit of the latest observation leads.
  virtual void begin(ExitIndex blocked) = 0;
  /// Called at each place of the detour, its origin included. It is called again at the same place
  /// if a look at the exit that it chose tells against that exit.
  virtual DetourStep next() = 0;
  /// Whether it ever chooses an exit, and so must know which are allowed.
  virtual bool chooses() const { return true; }
  /// Whether the shield must keep `Sighting::streets`, if the sight does not.
  virtual bool needs_streets() const { return false; }
  /// The exits that a map's rules forbid, at the place that it will observe next.
  virtual ExitSet forbidden_by_map(const Situation& /*situation*/) const { return {}; }
};

/// The paper's ablation without the mental map.
class StopPlanner final : public Planner {
 public:
  void observe(const Situation&) override {}
  void begin(ExitIndex) override {}
  DetourStep next() override { return Halt{"this shield does not look for a way round"}; }
  bool chooses() const override { return false; }
};

}  // namespace rulenav
