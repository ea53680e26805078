#pragma once

#include <memory>

#include "rulenav/rules/regulation.h"

namespace rulenav {

enum class Mount : std::uint8_t {
  kPole,
  kOverhead,  ///< On an arm over the road.
  kBarrier,   ///< On a trestle in the road.
};
constexpr Names<3> names_of(Mount) { return {"pole", "overhead", "barrier"}; }

/// A plate in the world, which files call a posting. Pictures come from these.
struct Sign {
  std::string category;
  std::string design;
  NodeId node;  ///< Near it, and on its layer.
  /// What it stands for, which is in force while any sign does. It may be nothing.
  std::shared_ptr<const Regulation> regulation;
  /// Whom it was put up for: those who come to `node` by this link, or would leave by these exits.
  LinkId approach;
  ExitSet closes;

  LatLng position;
  double height = 2.5;  ///< Of its centre, in metres.
  Heading facing;       ///< Where its face points: towards those who read it.
  double scale = 1;     ///< Of its design's usual size.
  Mount mount = Mount::kPole;
  double arm = 0;       ///< Overhead: metres to its mast, to the right as its readers see it.
  NodeId read_from;     ///< Where it is best read, if that is not `node`.
  bool pinned = false;  ///< `inject` must not move it to a photograph's kerb.

  NodeId reader() const { return read_from ? read_from : node; }
};

/// A regulation's one sign, at the fixed stand.
Sign fixed_sign(const Graph& graph, Regulation regulation, std::string design);

/// A point of the plane as a sign stores it: to about a millimetre.
LatLng stored_position(const LocalPlane& plane, Vec2 point);

/// Stands a sign on the right-hand kerb a little beyond its node, facing those who go `ahead`.
void stand_by_road(Sign& sign, const Graph& graph, Heading ahead);

/// Whether it stands as `stand_by_road` puts it, rather than where siting or a user did.
bool is_at_fixed_stand(const Sign& sign, const Graph& graph);

/// The way that those go whom a sign addresses.
Heading heading_addressed(const Sign& sign, const Graph& graph);

/// A regulation with its signs.
struct SignedRegulation {
  std::shared_ptr<const Regulation> regulation;
  std::vector<Sign> signs;
};

/// Those that the signs put in force, in the order of their first signs.
std::vector<SignedRegulation> regulations_of(std::span<const Sign> signs);

}  // namespace rulenav
