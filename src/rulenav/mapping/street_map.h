#pragma once

#include <memory>
#include <span>

#include "rulenav/mapping/frame.h"
#include "rulenav/mapping/map_options.h"
#include "rulenav/mapping/street_memory.h"
#include "rulenav/streets/graph.h"

namespace rulenav {

/// For a Motion whose exit the map is to tell from the way that the robot goes.
inline constexpr ExitIndex kUnknownExit = kMaxExits;

/// A sign that is addressed to the traveller at the present place.
struct GoverningSign {
  const Category* category = nullptr;  ///< The likeliest.
  double confidence = 0;
  Odds odds;  ///< By all its views, the near ones most.
  /// The exit that it closes. Without one it governs the way by which the traveller came.
  std::optional<ExitIndex> exit;
  bool binding = false;   ///< Whether some move here is refused on its account.
  std::string set_aside;  ///< Why it does not bind, if the category restricts the traveller.
  std::shared_ptr<const void> source;  ///< Of its best detection.
};

/// A robot's map of its pose, the places that it has been to and the signs that it has seen, and
/// what follows from them for each move. Give it odometry, frames and places as they come, at any
/// rate. Its memory is bounded.
class StreetMap {
 public:
  StreetMap(Traveller traveller, const TrackerOptions& options);
  StreetMap(const StreetMap& other);
  StreetMap(StreetMap&& other) noexcept;
  StreetMap& operator=(StreetMap other) noexcept;
  ~StreetMap();

  /// Gives it the streets, and its first place on them. Exits must then be listed in the graph's
  /// order, and the graph must outlive the map.
  void start_on(const Graph& streets, NodeId start);
  /// Since the last call of this or of `add_place`. Its `exit` may be kUnknownExit.
  void move(const Motion& motion);
  void add_frame(const Frame& frame);
  /// The robot has come to a place, after `arrival.motion`. If it has not moved since the last
  /// place, and has the same exits, it is still there.
  /// `appearance` is as in a Sighting.
  void add_place(const Arrival& arrival, std::vector<float> appearance = {});

  /// The latest place, with all the motion since the one before.
  const Arrival& arrival() const;
  /// Metres that the robot has gone from the latest place.
  double distance_from_place() const;
  /// The exit of the latest place by which it left.
  ExitIndex exit_taken() const;
  /// The chance that an exit of the latest place is forbidden, by all the frames so far.
  double risk(ExitIndex exit);
  /// What a Shield should be told of the latest place.
  Sighting sighting();
  std::vector<GoverningSign> governing();
  /// The restrictions that are real with a chance of at least `least_confidence`.
  std::vector<BelievedSign> signs() const;
  const StreetMemory& places() const;

 private:
  class State;

  std::unique_ptr<State> state_;
};

}  // namespace rulenav
