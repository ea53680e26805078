#pragma once

#include "rulenav/benchmark/knowability.h"
#include "rulenav/siting/detail/stands.h"
#include "rulenav/siting/siting.h"
#include "rulenav/streets/point_grid.h"

namespace rulenav::siting {

/// Puts up the signs of one level. Its arguments must outlive it.
class LevelSiting {
 public:
  LevelSiting(const Benchmark& benchmark, const Signage& signage, const Rules& rules, Siting style,
              int level, SitingAccount& account);

  /// Call it before `sign`.
  void put_surveyed(Sign sign);
  /// The style's signs, where the survey has none, and then any that are needed to know the rule.
  /// `design` serves if the style has none of its own.
  void sign(const std::shared_ptr<const Regulation>& regulation, const std::string& design);

  const std::vector<Sign>& signs() const { return signs_; }

 private:
  /// The regulation that is being signed.
  struct Subject {
    const Style* style;
    Stands stands;
    Sign sign;  ///< All but its pose.
    /// Only such a one must be clear, and may stand on a barrier.
    bool restricts;

    const Regulation& regulation() const { return *sign.regulation; }
  };
  /// One try at some signs that belong together.
  using Draw = std::function<std::vector<Sign>()>;

  /// Stacks it on a pole that is there already, if that faces its way. False if there is no room.
  bool make_room(Sign& sign) const;
  void put(Sign sign);
  void put_companion(const Sign& sign, const Style& style);
  /// Tries until one of a draw's signs is clear, and puts up those that are.
  void put_in_style(const Subject& subject, const Draw& draw);

  /// Those of the stands that have room, for a sign like this.
  std::vector<Sign> at_stands(const Sign& sign, std::span<const Stand> stands) const;
  /// For a turn, those who come by that link; for a closure, by its first.
  std::vector<Sign> draw_plates(const Subject& subject, LinkId link) const;
  /// Two back to back, at the mouth of a street that is the regulation's, or its reverse.
  std::vector<Sign> draw_arrows(const Subject& subject, const Street& street) const;
  std::string arrow_design(const Subject& subject, const std::string& category) const;

  void sign_street(const Subject& subject);
  void sign_roundabout(const Subject& subject);
  /// Adds a sign for those who meet the regulation at this node.
  void inform(const Subject& subject, NodeId node);
  bool put_plainly(const Subject& subject, NodeId reader, bool as_arrow);

  bool has_surveyed(const Subject& subject, bool arrow, Vec2 near);
  /// Whether one can come into the street from another.
  bool can_be_entered(const Street& street) const;
  /// Whether the street opposite its mouth is one-way too, and the same way.
  bool goes_on_one_way(const Street& wrong_way) const;

  const Benchmark* benchmark_;
  const Graph* graph_;
  const Signage* signage_;
  const MoveMask* mask_;
  SitingAccount* account_;
  Siting style_;
  Knowability knowability_;
  Random random_;
  std::vector<Sign> signs_;
  PointGrid<std::size_t> grid_;
  std::unordered_map<const Regulation*, std::vector<Sign>> by_regulation_;
};

}  // namespace rulenav::siting
