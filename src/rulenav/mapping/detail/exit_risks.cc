#include "rulenav/mapping/detail/exit_risks.h"

#include "rulenav/mapping/detail/street_line.h"

namespace rulenav::mapping {
namespace {

/// The chance that one of several signs forbids a move. Whether each is real is independent. But
/// signs that stand together share their doubt of what they govern, so that does not add up.
class Support {
 public:
  /// `if_real` is the chance that the sign forbids the move, if it is as `real` says.
  void add(const Claim& claim, double real, double if_real) {
    auto sign = std::ranges::find(signs_, claim.sign, &Sign::id);
    if (sign == signs_.end()) sign = signs_.insert(sign, {claim.sign});
    sign->real += real;
    sign->forbids += real * if_real;
    if (real * if_real <= strongest_) return;
    strongest_ = real * if_real;
    cause_ = claim;
  }

  double chance() {
    const auto if_real = [](const Sign& sign) {
      return sign.real > 0 ? sign.forbids / sign.real : 0;
    };
    std::ranges::sort(signs_, std::greater(), if_real);
    double chance = 0;
    double none_so_far = 1;
    for (const Sign& sign : signs_) {
      const double real = std::min(sign.real, 1.0);
      chance += none_so_far * real * if_real(sign);
      none_so_far *= 1 - real;
    }
    return chance;
  }
  const std::optional<Claim>& cause() const { return cause_; }

 private:
  struct Sign {
    std::size_t id;
    double real = 0;
    double forbids = 0;
  };

  std::vector<Sign> signs_;
  double strongest_ = 0;
  std::optional<Claim> cause_;
};

/// The arrows along the street of one exit, both ways, and on through its junctions.
class OneWayEvidence {
 public:
  OneWayEvidence(const StreetMemory& memory, const ClaimsByPlace& claims,
                 const Constants& constants, StreetMemory::PlaceIndex place, ExitIndex exit,
                 std::optional<std::size_t> without = {})
      : memory_(&memory), claims_(&claims), constants_(&constants), without_(without) {
    note({place, exit}, true, {1, 1});
    follow({place, exit}, true, {1, 1});
    const auto back = straight_on(memory.place(place), exit);
    if (!back) return;
    const double across =
        memory.place(place).exits.size() > 2 ? chance_from_odds(constants.one_way_across) : 1;
    note({place, back}, false, {across, across});
    follow({place, back}, false, {across, across});
  }

  /// That the street is one-way, and its traffic comes towards one who takes the exit or goes with
  /// them. `prior` is the chance of either where no arrow is seen.
  double chance(bool towards = true, double prior = 0) {
    const double so = std::lerp(std::min((towards ? against_ : with_).chance(), 0.995), 1, prior);
    const double otherwise = std::min((towards ? with_ : against_).chance(), 0.995);
    const double unrefuted =
        so * (1 - otherwise) * (driven_[towards ? 1 : 0] ? constants_->wrong_way : 1);
    return unrefuted / (unrefuted + 1 - so);
  }
  const std::optional<Claim>& cause() const { return against_.cause(); }

 private:
  using Stance = StreetMemory::Stance;
  /// The chances that an arrow there holds here too, if it points away from here and towards here.
  struct Reach {
    double away;
    double towards;
  };

  /// `outwards` is whether this exit points the way of the move, and `ahead` whether it lies that
  /// way.
  void note(Stance exit, bool outwards, Reach reach, std::optional<bool> ahead = {}) {
    for (const Claim& claim : (*claims_)[exit.place]) {
      if (claim.exit != exit.entry || claim.sign == without_) continue;
      if (claim.kind == Claim::Kind::kDriven && reach.away == 1) driven_[outwards ? 1 : 0] = true;
      // A no-entry sign shows an arrow to be for its street, but is no arrow itself.
      if (!claim.is_one_way() && !(without_ && claim.kind == Claim::Kind::kClosure)) continue;
      const bool with_the_move = (claim.kind == Claim::Kind::kOneWayOut) == outwards;
      (with_the_move ? with_ : against_)
          .add(claim, (without_ ? claim.share_alone : claim.share) * claim.chance,
               with_the_move == ahead.value_or(outwards) ? reach.away : reach.towards);
    }
  }

  void follow(Stance leaving, bool ahead, Reach reach) {
    constexpr int kMostPlaces = 1000;
    constexpr int kMostJunctions = 3;
    const StreetMemory::PlaceIndex start = leaving.place;
    for (int places = 0, junctions = 0; places < kMostPlaces; ++places) {
      const auto& next = memory_->beyond(leaving.place, leaving.entry.value());
      if (!next || !next->entry || next->place == start) return;
      note(*next, !ahead, reach, ahead);
      const Place& place = memory_->place(next->place);
      leaving = {next->place, straight_on(place, *next->entry)};
      if (place.exits.size() > 2) {
        reach.away *= chance_from_odds(constants_->one_way_upstream);
        reach.towards *= chance_from_odds(constants_->one_way_downstream);
        ++junctions;
      }
      if (!leaving.entry || junctions > kMostJunctions) return;
      note(leaving, ahead, reach, ahead);
    }
  }

  const StreetMemory* memory_;
  const ClaimsByPlace* claims_;
  const Constants* constants_;
  std::optional<std::size_t> without_;
  std::array<bool, 2> driven_{};  ///< Against the move, and with it.
  Support with_;
  Support against_;
};

/// Every place has some legal way out, so of moves that all seem forbidden the least likely is not.
/// If its own signs would have had it refused, it stays in doubt.
void leave_a_way_out(std::vector<MoveRisk>& risks, double threshold) {
  constexpr double kSureOfATrap = 0.998;
  double trapped = kSureOfATrap;
  for (const MoveRisk& risk : risks) trapped *= risk.chance;
  double& least = std::ranges::min_element(risks, {}, &MoveRisk::chance)->chance;
  least = std::max((least - trapped) / (1 - trapped),
                   least >= threshold ? kDoubtfulFrom * threshold : 0);
}

}  // namespace

void heed_other_signs(std::size_t arrow, std::span<const StreetMemory::PlaceIndex> places,
                      const StreetMemory& memory, ClaimsByPlace& claims,
                      const Constants& constants) {
  std::vector<Claim*> own;
  double total = 1;
  for (const StreetMemory::PlaceIndex place : places) {
    for (Claim& claim : claims[place]) {
      if (claim.sign != arrow) continue;
      own.push_back(&claim);
      if (!claim.is_one_way()) continue;
      claim.share *= OneWayEvidence(memory, claims, constants, place, claim.exit, arrow)
                         .chance(claim.kind == Claim::Kind::kOneWayIn, constants.one_way_streets) /
                     constants.one_way_streets;
      total += claim.share - claim.share_alone;
    }
  }
  for (Claim* claim : own) claim->share /= total;
}

std::vector<MoveRisk> risks_of(const Stay& stay, const StreetMemory& memory,
                               const ClaimsByPlace& claims, const Constants& constants,
                               double threshold) {
  const StreetMemory::PlaceIndex place = stay.stance.place;
  const ExitIndex entry = stay.stance.entry.value_or(stay.exits.size());
  std::vector<MoveRisk> risks;
  for (std::size_t i = 0; i < stay.exits.size(); ++i) {
    Support closures;
    Support bans;
    for (const Claim& claim : claims[place]) {
      if (claim.kind == Claim::Kind::kClosure && claim.exit == stay.exits[i])
        closures.add(claim, claim.chance, claim.share);
      if (claim.kind == Claim::Kind::kApproach && stay.approached && claim.exit == entry &&
          !claim.allows.contains(stay.manoeuvres[i])) {
        bans.add(claim, claim.chance, claim.share);
      }
    }
    OneWayEvidence arrows(memory, claims, constants, place, stay.exits[i]);
    const double closure = closures.chance();
    const double one_way = arrows.chance();
    const double ban = bans.chance();
    const double closed = 1 - (1 - closure) * (1 - one_way);
    MoveRisk& risk = risks.emplace_back(1 - (1 - closed) * (1 - ban), closed >= std::min(ban, 0.5));
    risk.cause = !risk.closed         ? bans.cause()
                 : closure >= one_way ? closures.cause()
                                      : arrows.cause();
  }
  if (risks.size() > 1) leave_a_way_out(risks, threshold);
  return risks;
}

}  // namespace rulenav::mapping
