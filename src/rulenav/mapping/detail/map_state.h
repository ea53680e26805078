#pragma once

#include <set>

#include "rulenav/mapping/detail/exit_risks.h"
#include "rulenav/mapping/detail/sign_layer.h"
#include "rulenav/mapping/street_map.h"

namespace rulenav {

/// The map itself. Claims and risks are derived from its places and signs, whenever those change.
class StreetMap::State {
 public:
  State(Traveller traveller, const TrackerOptions& options);

  void move(const Motion& motion);
  void add_frame(const Frame& frame);
  void add_place(const Arrival& arrival, bool in_the_road);

  const Arrival& arrival() const { return arrival_; }
  double distance_from_place() const { return since_place_.position.length(); }
  ExitIndex exit_taken() const;
  const StreetMemory& places() const { return places_; }
  /// By exit of the latest place.
  const std::vector<mapping::MoveRisk>& risks();

  // What it tells others. See map_report.cc.
  Sighting sighting();
  std::vector<GoverningSign> governing();
  std::vector<BelievedSign> signs() const;

 private:
  struct Visit {
    std::size_t id;
    mapping::Stay stay;
    ExitSet refused;  ///< When it was last reported.
  };

  Pose pose() const;
  bool is_still_at(const Arrival& arrival) const;
  void start_afresh();
  void note_the_way_driven();
  void find_surroundings();
  mapping::Surroundings surroundings() const;
  void withdraw_claims(std::size_t sign);
  void renew_claims(const mapping::SignTrack& sign, const mapping::Surroundings& around);
  /// The restrictions that the sign may be, each with the chance that it is real and is that.
  Odds restrictions_of(const mapping::SignTrack& sign) const;

  bool refuses(const mapping::MoveRisk& risk) const {
    return risk.cause && risk.chance >= options_.risk;
  }
  Vec2 offset_of(const mapping::SignTrack& sign) const;
  std::optional<BelievedSign> describe(const mapping::SignTrack& sign, double least_chance) const;
  VisitBelief belief_of(Visit& visit, std::span<const mapping::MoveRisk> risks) const;
  SeenSign rule_against(ExitIndex exit) const;
  std::string why_set_aside(const mapping::SignTrack& sign) const;
  bool binds(const mapping::SignTrack& sign) const;
  std::optional<GoverningSign> as_addressed(const mapping::SignTrack& sign) const;

  Traveller traveller_;
  TrackerOptions options_;
  const mapping::Constants* constants_;
  StreetMemory places_;
  mapping::SignLayer signs_;

  Pose since_place_;                  ///< As the robot faced there.
  std::optional<Heading> first_way_;  ///< In which it left that place.
  std::optional<ExitIndex> given_exit_;
  bool revisit_ = false;
  Arrival arrival_;
  bool in_the_road_ = false;
  std::deque<Visit> visits_;  ///< The latest last.
  std::size_t frames_before_visit_ = 0;
  std::size_t frames_at_departure_ = 0;
  std::vector<StreetMemory::PlaceIndex> surroundings_;

  double junctions_ = 0;
  std::set<std::size_t> arrows_;  ///< The ids of those seen at these junctions.

  mapping::ClaimsByPlace claims_;
  std::map<std::size_t, std::vector<StreetMemory::PlaceIndex>> claimed_;  ///< By sign.
  std::vector<mapping::MoveRisk> risks_;
  bool changed_ = false;
};

}  // namespace rulenav
