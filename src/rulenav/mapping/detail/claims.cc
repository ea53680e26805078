// Each hypothesis has an intensity: how many such signs one expects in a square metre at this
// position, times how well the facing fits. Its share of the total is its posterior. The stands are
// those of the road manuals that docs/siting.md names, with wide margins.

#include "rulenav/mapping/detail/claims.h"

#include "rulenav/mapping/detail/street_line.h"

namespace rulenav::mapping {
namespace {

using PlaceIndex = StreetMemory::PlaceIndex;
using Kind = Claim::Kind;

/// Metres from a sign, beyond which it cannot be for a junction, or for a place in mid-block.
constexpr double kFarthestJunction = 50;
constexpr double kFarthestInMidBlock = 15;
/// From a street's centre line to a sign at its kerb, and the standard deviation of that.
constexpr double kToTheKerb = 5;
constexpr double kKerbSpread = 1.6;
constexpr double kShareAtEachKerb = 0.38;
constexpr double kSamePole = 0.7;
constexpr double kHalfALaneAside = 1.8;
constexpr double kFarthestInTheRoad = 30;
/// Of turn signs, the share that stand before their junction, and how far before it most do.
constexpr double kShareBefore = 0.55;
constexpr double kFarthestBefore = 30;
/// A street's unknown course strays by this share of its length.
constexpr double kBending = 0.1;
constexpr double kLeastError = 0.5;
/// The weight of a stand that makes no sense, such as beyond another junction.
constexpr double kUnlikely = 0.05;
constexpr double kLeastShare = 0.005;

/// The chance that a value with that standard deviation is above 0.
double positive(double value, double error) { return 1 / (1 + std::exp(-1.7 * value / error)); }

double normal_density(double value, double error) {
  return 0.4 * std::exp(-value * value / (2 * error * error)) / error;
}

/// A sign's position beside one street, with its errors.
struct Stand : StreetLine {
  double along_error = 0;
  double aside_error = 0;

  double between(double from, double to) const {
    return std::max(positive(along - from, along_error) - positive(along - to, along_error), 0.0);
  }
  double spread_over(double from, double to) const {
    return between(from, to) / std::max(to - from, 1.0);
  }
  double before_the_next_junction() const {
    return std::lerp(kUnlikely, 1, positive(to_junction - along, along_error));
  }
};

class Hypotheses {
 public:
  Hypotheses(const SignTrack& sign, const Category& category, const Surroundings& surroundings)
      : sign_(&sign),
        category_(&category),
        around_(&surroundings),
        k_(surroundings.constants),
        step_(surroundings.memory->usual_step()),
        crowding_(std::pow(surroundings.arrows_a_junction, k_->crowding)),
        junctions_(k_->junctions * crowding_),
        total_(k_->strays) {
    for (const SignTrack* other : surroundings.neighbours) {
      if (other == sign_ || other->is_arrow() || sign.is_arrow()) continue;
      const Vec2 gap = other->position() - sign.position();
      if (gap.length() < kSamePole) on_its_pole_ = other;
      if (other->odds().front().category == &category &&
          std::abs(gap.length() - 2 * kToTheKerb) < 2.5 * kKerbSpread)
        to_its_pair_ = (1 / gap.length()) * gap;
    }
  }

  std::vector<Claim> weigh() {
    for (const PlaceIndex index : around_->places) add_place(index);
    for (Claim& claim : claims_)
      claim.share = claim.share_alone = std::min(claim.share / total_, 1.0);
    std::erase_if(claims_, [](const Claim& claim) { return !(claim.share >= kLeastShare); });
    return std::move(claims_);
  }

 private:
  /// Plates on one pole mostly face alike, and a pair on both kerbs faces along its street.
  double fit(Vec2 normal) const {
    constexpr double kPairAskew = 0.3;
    double fit = sign_->facing().fit(normal);
    if (on_its_pole_ != nullptr) fit *= std::sqrt(0.3 + 0.7 * on_its_pole_->facing().fit(normal));
    if (to_its_pair_)
      fit *= 1 + k_->pairing * std::exp(-std::pow(dot(normal, *to_its_pair_) / kPairAskew, 2) / 2);
    return fit;
  }

  Stand stand_of(const StreetLine& line) const {
    const Vec2 right = right_of(line.direction);
    Stand stand{line, sign_->error_along(line.direction),
                std::hypot(sign_->error_along(right), kBending * line.guessed)};
    // Its distance is what is least sure. If it is at the kerb, that tells how far along it is.
    const double kerb = std::hypot(kKerbSpread, stand.aside_error);
    const double off_the_kerb = line.aside - std::copysign(kToTheKerb, line.aside);
    const double at_the_kerb = std::min(
        kShareAtEachKerb * normal_density(off_the_kerb, kerb) / (across_either_way(stand) + 1e-12),
        1.0);
    const double covariance = sign_->covariance(line.direction, right);
    const double gain = at_the_kerb * covariance / (kerb * kerb);
    stand.along -= gain * off_the_kerb;
    stand.along_error = std::sqrt(stand.along_error * stand.along_error - gain * covariance +
                                  kLeastError * kLeastError);
    return stand;
  }

  /// The density of signs at that distance to the right of the traffic that they are for.
  double across(double aside, double error) const {
    if (around_->options->left_hand_traffic) aside = -aside;
    const double kerb = std::hypot(kKerbSpread, error);
    return (kShareAtEachKerb + 0.1) * normal_density(aside - kToTheKerb, kerb) +
           (kShareAtEachKerb - 0.1) * normal_density(aside + kToTheKerb, kerb) +
           0.2 * normal_density(aside, std::hypot(2.2, error)) +
           0.04 * normal_density(aside, std::hypot(8, error));
  }
  double across_either_way(const Stand& stand) const {
    return (across(stand.aside, stand.aside_error) + across(-stand.aside, stand.aside_error)) / 2;
  }
  /// For traffic that goes along the line (1), or against it (-1).
  double addresses(const Stand& stand, double way) const {
    return across(way * stand.aside, stand.aside_error) * fit(-way * stand.direction);
  }
  /// For an arrow beside the street that points that way.
  double points(const Stand& stand, double way) const {
    return across_either_way(stand) * fit(way * right_of(stand.direction));
  }
  /// The chance that the line's next place is nearer than the sign, plus so many metres.
  double next_place_within(const Stand& stand, double metres) const {
    if (stand.first_link)
      return positive(stand.along + metres - *stand.first_link, stand.along_error);
    return positive(stand.along + metres - step_,
                    std::hypot(stand.along_error, k_->link_spread * step_));
  }
  /// The chance that the sign stands beside the first link, or for an unexplored exit anywhere on.
  static double on_first_link(const Stand& stand) {
    return stand.between(0, stand.first_link.value_or(1e3));
  }
  double beyond_a_junction(const Stand& stand) const {
    const TrackerOptions& options = *around_->options;
    return 0.93 * stand.spread_over(options.nearest, 1.35 * options.reach) +
           0.07 * stand.spread_over(-3, 3 * options.reach);
  }

  void claim(Kind kind, PlaceIndex place, ExitIndex exit, double intensity) {
    claims_.push_back({kind, place, exit, category_->allows, intensity, category_, 0, sign_->id()});
  }

  void add_place(PlaceIndex index) {
    const StreetMemory& memory = *around_->memory;
    const Place& place = memory.place(index);
    const double distance = (place.position - sign_->position()).length();
    const bool junction = place.exits.size() > 2;
    bool matters = junction && distance < kFarthestJunction;
    for (ExitIndex exit = 0; exit < place.exits.size() && !matters; ++exit) {
      const auto& next = memory.beyond(index, exit);
      matters = distance < (next ? (memory.place(next->place).position - place.position).length() +
                                       std::max(kFarthestInMidBlock, 1.5 * around_->options->reach)
                                 : kFarthestJunction);
    }
    if (!matters) return;

    std::vector<Stand> stands;
    stands.reserve(place.exits.size());
    for (ExitIndex exit = 0; exit < place.exits.size(); ++exit)
      stands.push_back(stand_of(line_from(memory, index, exit, sign_->position())));
    for (ExitIndex exit = 0; exit < stands.size(); ++exit) {
      if (category_->closes_link) add_closure(index, exit, stands[exit], junction);
      if (sign_->is_arrow()) add_arrow(index, exit, stands[exit], junction);
      if (!stands[exit].first_link) add_side_streets(stands[exit]);
      if (category_->closes_link) continue;
      if (!stands[exit].first_link) add_junctions_ahead(stands[exit], junction);
      const auto on = straight_on(place, exit);
      add_approach(index, exit, stands[exit], on ? &stands[*on] : nullptr);
    }
    if (around_->approach && index == memory.here().place && !category_->closes_link) {
      const Vec2 back = unit_vector(around_->approach->opposite());
      add_approach(index, stands.size(),
                   stand_of(line_along(place.position, back, sign_->position())), nullptr);
    }
  }

  void add_closure(PlaceIndex place, ExitIndex exit, const Stand& stand, bool junction) {
    const double outwards = addresses(stand, 1);
    total_ += k_->closures * outwards * on_first_link(stand);
    if (!stand.first_link) {
      const double at_mouths = junctions_ * k_->closure_at_a_junction;
      total_ += at_mouths * outwards * next_place_within(stand, -5) +
                addresses(stand, -1) * on_first_link(stand) *
                    (k_->closures + at_mouths * next_place_within(stand, 8));
    }
    // However short the links, the way is closed from some metres before the sign until it.
    const TrackerOptions& options = *around_->options;
    double ahead = positive(stand.along - std::min(0.7, 0.3 * stand.first_link.value_or(step_)),
                            stand.along_error);
    // The robot has come this far because it took the sign to stand further on.
    if (const auto& [here, entry] = around_->memory->here();
        place == here && entry && exit != entry && !junction)
      ahead /= std::lerp(k_->already_passed, 1, ahead);
    const double near = std::max(1 - next_place_within(stand, -0.5),
                                 positive(options.reach - 2.5 - stand.along, stand.along_error));
    double intensity = k_->closures * outwards * ahead * near * stand.before_the_next_junction();
    double at_this_exit = 0;
    if (junction)
      at_this_exit = k_->closure_at_a_junction * outwards * beyond_a_junction(stand) *
                     stand.before_the_next_junction();
    if (around_->in_the_road && !stand.first_link && std::abs(stand.aside) < kHalfALaneAside)
      at_this_exit += outwards * stand.spread_over(options.nearest, kFarthestInTheRoad);
    total_ += at_this_exit;
    claim(Kind::kClosure, place, exit, intensity + at_this_exit);
  }

  void add_arrow(PlaceIndex place, ExitIndex exit, const Stand& stand, bool junction) {
    // A link that is known is met from both its ends.
    double own = k_->arrows * on_first_link(stand) * (stand.first_link ? 0.5 : 1);
    if (junction) {
      own += k_->arrow_at_a_junction * stand.before_the_next_junction() *
             (0.85 * stand.spread_over(2.5, 11) + 0.15 * stand.spread_over(-5, 25));
    }
    double beyond = 0;
    if (!stand.first_link) {
      const double at_junctions = 2 * junctions_ * k_->arrow_at_a_junction *
                                  next_place_within(stand, 8) * on_first_link(stand);
      // One beyond a junction that has not been seen need not be for this street.
      beyond = at_junctions * next_place_within(stand, 0);
      own += at_junctions - beyond;
    }
    for (const auto& [kind, way] :
         {std::pair(Kind::kOneWayOut, 1), std::pair(Kind::kOneWayIn, -1)}) {
      const double pointing = points(stand, way);
      total_ += (own + beyond) * pointing / 2;
      claim(kind, place, exit, own * pointing / 2);
    }
  }

  double turn_signs_at_a_junction() const {
    return sign_->is_arrow() ? k_->arrow_for_one_approach : k_->turn_at_a_junction;
  }

  /// For a turn sign that faces the traffic, or an arrow there that points right (1) or left (-1).
  double tells(const Stand& stand, double way, double side) const {
    return across(way * stand.aside, stand.aside_error) * fit(-way * side * stand.direction);
  }
  std::span<const double> sides() const {
    static constexpr std::array kSides{1.0, -1.0};
    return std::span(kSides).first(sign_->is_arrow() ? 2 : 1);
  }

  /// `before` is along the way in, and `after` along the way straight on, if there is one.
  void add_approach(PlaceIndex index, ExitIndex entry, const Stand& before, const Stand* after) {
    const Place& place = around_->memory->place(index);
    const bool by_an_exit = entry < place.exits.size();
    const Heading ahead = by_an_exit ? place.exits[entry].opposite() : around_->approach.value();
    if (!category_->junction_only) {
      const double reach = around_->options->reach - 1.5;
      const double told = k_->turn_signs * tells(before, -1, 1);
      total_ += told * on_first_link(before);
      if (!before.first_link)
        total_ += k_->turn_signs * tells(before, 1, 1) * on_first_link(before);
      if (place.exits.size() <= 2)
        claim(Kind::kApproach, index, entry, told * before.between(-reach, reach));
    }
    if (place.exits.size() + (by_an_exit ? 0 : 1) <= 2) return;

    // The exit straight on may be one of a tangle, so the way that the street came counts as much.
    const Stand onwards = stand_of(
        line_along(place.position, before.along < 0 ? -1 * before.direction : unit_vector(ahead),
                   sign_->position()));
    const auto if_beyond = [&](double side) {
      const auto along = [&](const Stand& stand) {
        return beyond_a_junction(stand) * tells(stand, 1, side);
      };
      if (after == nullptr) return (1 - kShareBefore) * along(onwards);
      return (1 - kShareBefore) * after->before_the_next_junction() *
             (along(*after) + along(onwards)) / 2;
    };
    const double if_before = kShareBefore * before.before_the_next_junction() *
                             (0.85 * before.spread_over(2, kFarthestBefore) +
                              0.15 * before.spread_over(-2, kFarthestJunction));
    std::vector<double> turns;
    turns.reserve(place.exits.size());
    for (const Heading exit : place.exits) turns.push_back(turn_between(ahead, exit));
    const bool fits =
        category_->fits(classify_exits(turns, by_an_exit ? std::optional(entry) : std::nullopt));
    for (const double side : sides()) {
      const double intensity = turn_signs_at_a_junction() * (fits ? 1 : kUnlikely) *
                               (if_before * tells(before, -1, side) + if_beyond(side));
      total_ += intensity;
      // One that makes no sense here was misread, or is for a way that the exits lack.
      if (!fits) continue;
      claim(Kind::kApproach, index, entry, intensity);
      if (sign_->is_arrow()) {
        claims_.back().allows = {Manoeuvre::kStraight, Manoeuvre::kUTurn,
                                 side > 0 ? Manoeuvre::kRight : Manoeuvre::kLeft};
      }
    }
  }

  /// A turn sign for a junction that lies somewhere along an unexplored exit.
  void add_junctions_ahead(const Stand& stand, bool from_a_junction) {
    const double rate = junctions_ * turn_signs_at_a_junction();
    const double on_the_way = from_a_junction ? std::lerp(kUnlikely, 1, on_first_link(stand)) : 1;
    const double early_enough =
        std::clamp((kFarthestBefore + 3 + stand.along - step_) / kFarthestBefore, 0.0, 1.0);
    const double outwards = kShareBefore * early_enough * on_the_way +
                            (1 - kShareBefore) * next_place_within(stand, -7);
    const double inwards = kShareBefore * next_place_within(stand, -15) +
                           (1 - kShareBefore) * next_place_within(stand, 7);
    for (const double side : sides())
      total_ += rate * (outwards * tells(stand, 1, side) + inwards * tells(stand, -1, side));
  }

  /// A sign in a street that branches off an unexplored exit, mostly at a right angle.
  void add_side_streets(const Stand& stand) {
    constexpr double kDeepest = 14;
    const double aside = std::abs(stand.aside);
    const double error = std::hypot(stand.aside_error, kLeastError);
    const double there = next_place_within(stand, kToTheKerb + 1) *
                         (positive(aside - 3, error) - 0.9 * positive(aside - kDeepest, error)) /
                         (2 * kDeepest);
    const Vec2 inwards = (stand.aside > 0 ? -1 : 1) * right_of(stand.direction);
    const auto either_way = [&](Vec2 normal) { return (fit(normal) + fit(-1 * normal)) / 2; };
    double facing = either_way(inwards);
    double rate = k_->turn_at_a_junction;
    if (category_->closes_link) {
      facing = fit(inwards);
      rate = k_->closure_at_a_junction;
    } else if (sign_->is_arrow()) {
      facing = either_way(stand.direction);
      rate = k_->arrow_at_a_junction;
    }
    total_ += k_->side_streets * crowding_ * rate * there * (0.75 * facing + 0.25);
  }

  const SignTrack* sign_;
  const Category* category_;
  const Surroundings* around_;
  const Constants* k_;
  double step_;
  double crowding_;
  double junctions_;  ///< In a metre, weighted by how many signs they are likely to have.
  double total_;
  const SignTrack* on_its_pole_ = nullptr;
  std::optional<Vec2> to_its_pair_;
  std::vector<Claim> claims_;
};

}  // namespace

std::vector<Claim> claims_of(const SignTrack& sign, const Category& category,
                             const Surroundings& surroundings) {
  return Hypotheses(sign, category, surroundings).weigh();
}

}  // namespace rulenav::mapping
