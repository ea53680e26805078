#pragma once

#include "rulenav/mapping/detail/given_streets.h"
#include "rulenav/mapping/detail/held_bans.h"
#include "rulenav/mapping/detail/sign_layer.h"
#include "rulenav/mapping/street_map.h"

namespace rulenav {

/// From this share of the threshold on, a move is in doubt.
inline constexpr double kDoubtfulFrom = 0.1;

/// The map itself. The risks of moves are derived from its places and signs, whenever those change.
class StreetMap::State {
 public:
  State(Traveller traveller, TrackerOptions options)
      : traveller_(traveller), options_(std::move(options)) {}

  /// A copy must not share its streets with the original.
  void detach() { places_ = std::make_shared<StreetMemory>(*places_); }
  void start_on(const Graph& streets, NodeId start) { given_.emplace(streets, start); }
  void move(const Motion& motion);
  void add_frame(Frame frame);
  void add_place(const Arrival& arrival, std::vector<float> appearance);

  const Arrival& arrival() const { return arrival_; }
  double distance_from_place() const { return since_place_.position.length(); }
  ExitIndex exit_taken() const;
  const StreetMemory& places() const { return *places_; }
  /// By exit of the latest place, in the order in which they were observed.
  const std::vector<MoveRisk>& risks();

  // What it tells others. See map_report.cc.
  Sighting sighting();
  std::vector<GoverningSign> governing();
  std::vector<BelievedSign> signs() const;

 private:
  Pose pose() const;
  bool is_still_at(const Arrival& arrival) const;
  void adjust_pose();
  void begin_stay();
  void find_surroundings();
  Surroundings surroundings() const;
  /// `exit` is numbered as in the memory.
  MoveRisk risk_of(const Surroundings& around, ExitIndex exit);
  /// What has been looked at from about where the robot is now.
  decltype(Stay::detail)& detail_here();

  bool refuses(const MoveRisk& risk) const { return risk.cause && risk.chance >= options_.risk; }
  /// The likeliest that it may be, with the chance that it is real and is that.
  std::optional<Guess> restriction_of(const mapping::SignTrack& sign) const;
  Vec2 offset_of(const mapping::SignTrack& sign) const;
  std::optional<BelievedSign> describe(const mapping::SignTrack& sign, double least_chance) const;
  SeenSign rule_against(ExitIndex exit) const;
  std::vector<Look> closer_looks() const;
  std::string why_set_aside(const mapping::SignTrack& sign) const;
  bool binds(const mapping::SignTrack& sign) const;
  std::optional<GoverningSign> as_addressed(const mapping::SignTrack& sign) const;

  Traveller traveller_;
  TrackerOptions options_;
  std::shared_ptr<StreetMemory> places_ = std::make_shared<StreetMemory>();
  std::optional<mapping::GivenStreets> given_;
  mapping::SignLayer signs_;
  mapping::HeldBans bans_;

  Pose since_place_;                  ///< As the robot faced there.
  std::optional<Heading> first_way_;  ///< In which it left that place.
  std::optional<ExitIndex> given_exit_;
  Arrival arrival_;
  std::vector<Manoeuvre> manoeuvres_;  ///< Of its exits.
  std::optional<Stay> stay_;
  std::size_t visits_ = 0;
  std::size_t frames_before_visit_ = 0;
  std::size_t frames_at_departure_ = 0;
  std::vector<PlaceIndex> surroundings_;
  Vec2 looked_from_;
  decltype(Stay::detail) detail_{};

  std::vector<MoveRisk> risks_;
  bool changed_ = false;
};

}  // namespace rulenav
