#pragma once

#include <map>

#include "rulenav/association/association.h"
#include "rulenav/mapping/street_memory.h"

namespace rulenav::mapping {

/// A turn ban binds until the robot has left the intersection. A step aside and back looks like
/// another approach, and a planner would take it, so a ban keeps its chance until then.
class HeldBans {
 public:
  /// The robot has come to the memory's present place.
  void arrive(const StreetMemory& streets);
  /// What is believed now of an exit of that place. A closer look may still lower it.
  void note(Stance exit, const MoveRisk& risk) { latest_[exit] = risk; }
  /// From the earlier stays in this intersection.
  MoveRisk against(Stance exit) const;

 private:
  std::map<Stance, MoveRisk> held_;
  std::map<Stance, MoveRisk> latest_;
};

}  // namespace rulenav::mapping
