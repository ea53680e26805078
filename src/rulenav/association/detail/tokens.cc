#include "rulenav/association/detail/tokens.h"

#include <ranges>

#include "rulenav/association/detail/course.h"
#include "rulenav/inference/transformer.h"
#include "rulenav/rules/highway_code.h"

namespace rulenav::association {
namespace {

// The limits of what the network is told. Lengths are metres.
constexpr double kFarthestSign = 45;
constexpr std::size_t kMostSigns = 14;
/// Further off, only a sign beside the move's own street counts.
constexpr double kWidestBesideAStreet = 14;
constexpr std::size_t kMostFarSigns = 5;
constexpr double kFarthestLink = 32;
constexpr std::size_t kMostLinks = 16;
constexpr double kLeastChance = 0.02;
/// However close places are, a move is taken to go so far. A robot needs room to stop.
constexpr double kShortestStep = 6;
constexpr double kLongestStep = 20;

/// What a sign may be, as the chances of each kind.
struct Meaning {
  double closure = 0;
  double arrow = 0;
  double turn = 0;
  double roundabout = 0;
  double in_mid_block = 0;          ///< A turn sign that needs no junction.
  double fits = 0;                  ///< One that makes sense among this place's exits.
  std::array<double, 4> forbids{};  ///< By manoeuvre.

  Meaning(const MappedSign& sign, Traveller traveller, const Stay& stay) {
    for (const auto& [category, chance] : sign.odds) {
      if (category == nullptr || !binds(*category, traveller)) continue;
      if (category->closes_link || category->name == kRoundaboutSign) {
        (category->closes_link ? closure : roundabout) += chance;
        continue;
      }
      (sign.is_arrow ? arrow : turn) += chance;
      if (!category->junction_only) in_mid_block += chance;
      if (category->fits(stay.manoeuvres)) fits += chance;
      for (std::size_t i = 0; i < forbids.size(); ++i)
        forbids[i] += category->allows.contains(static_cast<Manoeuvre>(i)) ? 0 : chance;
    }
  }

  double chance() const { return std::min(closure + arrow + turn + roundabout, 1.0); }
  double against(Manoeuvre move) const { return forbids[std::to_underlying(move)]; }
};

Manoeuvre manoeuvre_between(Vec2 from, Vec2 to) {
  const double turn = turn_between(heading_of(from), heading_of(to));
  if (std::abs(turn) <= 45) return Manoeuvre::kStraight;
  if (std::abs(turn) >= 150) return Manoeuvre::kUTurn;
  return turn < 0 ? Manoeuvre::kLeft : Manoeuvre::kRight;
}

/// How well a sign's facing fits traffic that goes that way: a plate faces it, an arrow points so.
double fit_to(const MappedSign& sign, Vec2 traffic) {
  return std::sqrt(sign.facing.towards(sign.is_arrow ? right_of(traffic) : -1 * traffic)) - 1;
}

class Tokeniser {
 public:
  Tokeniser(const Surroundings& around, const Stay& stay, ExitIndex exit)
      : around_(&around),
        stay_(&stay),
        exit_(exit),
        place_(&around.places[stay.stance.place]),
        side_(around.left_hand_traffic ? -1 : 1),
        scale_(kUsualReach / around.reach),
        ahead_(unit_vector(place_->exits[exit])),
        right_(side_ * right_of(ahead_)),
        street_(Course::of_exit(around.places, stay.stance.place, exit)) {
    if (stay.approach) approach_ = Course::of_approach(around.places, stay);
    if (const auto& next = place_->beyond[exit])
      length_ = (around.places[next->place].position - place_->position).length();
    if (around.step && *around.step < kShortestStep / 2 && length_) length_.reset();
    step_ = std::clamp(scale_ * around.step.value_or(10), kShortestStep, kLongestStep);
  }

  Tokens tokens() && {
    double none_real = 1;
    for (const MappedSign* sign : signs_that_matter()) {
      const Meaning meaning(*sign, around_->traveller, *stay_);
      none_real *= 1 - meaning.chance();
      tokens_.ids.push_back(sign->id);
      add_meaning(meaning);
      add_stand(*sign);
      add_street(*sign);
      add_approach(*sign, meaning);
      add_rival(*sign);
      add_plain_reading(*sign, meaning);
    }
    if (tokens_.ids.empty()) return {};
    tokens_.any_real = 1 - none_real;
    add_move();
    add_links();
    return std::move(tokens_);
  }

 private:
  Vec2 seen(Vec2 direction) const { return {dot(direction, right_), dot(direction, ahead_)}; }
  Vec2 offset_of(Vec2 point) const { return scale_ * seen(point - place_->position); }
  Course::Station station_on(const Course& course, const MappedSign& sign) const {
    const auto [along, aside, direction, guessed] = course.station_of(sign.position);
    return {along, side_ * aside, direction, guessed};
  }
  /// Left and right change places in a mirror.
  Manoeuvre sided(Manoeuvre move) const {
    if (side_ > 0 || move == Manoeuvre::kStraight || move == Manoeuvre::kUTurn) return move;
    return move == Manoeuvre::kLeft ? Manoeuvre::kRight : Manoeuvre::kLeft;
  }

  std::vector<const MappedSign*> signs_that_matter() const {
    std::vector<std::pair<double, const MappedSign*>> near;
    std::vector<std::pair<double, const MappedSign*>> far;
    for (const MappedSign* sign : around_->signs) {
      const double distance = offset_of(sign->position).length();
      if (distance > kFarthestSign && !sign->is_arrow) continue;
      const double chance = Meaning(*sign, around_->traveller, *stay_).chance();
      if (chance < kLeastChance) continue;
      if (distance <= kFarthestSign) {
        near.emplace_back(distance + 20 * (1 - chance), sign);
      } else if (const Course::Station station = street_.station_of(sign->position);
                 std::max(std::abs(station.aside), station.guessed) < kWidestBesideAStreet) {
        far.emplace_back(std::abs(station.along), sign);
      }
    }
    std::vector<const MappedSign*> signs;
    for (auto [some, most] : {std::pair(&near, kMostSigns), std::pair(&far, kMostFarSigns)}) {
      std::ranges::stable_sort(*some, {}, [](const auto& each) { return each.first; });
      signs.append_range(*some | std::views::values | std::views::take(most));
    }
    return signs;
  }

  static void add_point(std::vector<float>& row, Vec2 point) {
    add_features(row, {point.x / 20, point.y / 20, std::tanh(point.x / 6), std::tanh(point.y / 6)});
  }

  void add_meaning(const Meaning& meaning) {
    using enum Manoeuvre;
    add_features(
        tokens_.signs,
        {meaning.closure, meaning.arrow, meaning.turn, meaning.roundabout, meaning.in_mid_block,
         meaning.fits, -std::log(1.001 - meaning.chance()) / 4, meaning.against(kStraight),
         meaning.against(sided(kLeft)), meaning.against(sided(kRight)), meaning.against(kUTurn),
         meaning.against(stay_->manoeuvres[exit_])});
  }

  void add_stand(const MappedSign& sign) {
    const Vec2 offset = offset_of(sign.position);
    const double across = sign.covariance.error_along(right_) + 0.1;
    const double along = sign.covariance.error_along(ahead_) + 0.1;
    add_point(tokens_.signs, offset);
    add_features(tokens_.signs,
                 {std::log(1 + offset.length()) - 2.5, std::log(across), std::log(along),
                  sign.covariance.between(right_, ahead_) / (across * along), sign.rise / 2,
                  2 * std::log(sign.size / 0.6), std::log(static_cast<double>(sign.views)),
                  std::log(sign.pixels / 40)});
    for (int eighth = 0; eighth < 8; ++eighth) {
      const Vec2 way = unit_vector(Heading(45.0 * eighth));
      add_features(tokens_.signs, {fit_to(sign, way.x * right_ + way.y * ahead_)});
    }
  }

  void add_street(const MappedSign& sign) {
    const auto [along, aside, direction, guessed] = station_on(street_, sign);
    const std::optional<double> from_junction = street_.from_a_junction(along);
    const Vec2 across = side_ * right_of(direction);
    add_features(tokens_.signs,
                 {scale_ * along / 40, std::tanh(scale_ * along / 4),
                  std::tanh((scale_ * along - (length_ ? scale_ * *length_ : step_)) / 3),
                  aside / 8, std::abs(aside) / 4 - 1.5, guessed / 20, fit_to(sign, direction),
                  fit_to(sign, -1 * direction), fit_to(sign, across), fit_to(sign, -1 * across),
                  std::sqrt(street_.junctions_before(along)),
                  from_junction ? std::tanh(scale_ * *from_junction / 15) : 0,
                  from_junction ? std::exp(-std::abs(scale_ * *from_junction) / 20) : 0});
  }

  void add_approach(const MappedSign& sign, const Meaning& meaning) {
    if (!approach_) return add_features(tokens_.signs, {0, 0, 0, 0, 0, 0, 0});
    const auto [along, aside, direction, guessed] = station_on(*approach_, sign);
    add_features(tokens_.signs, {scale_ * along / 20, aside / 8, std::abs(aside) / 4 - 1.5,
                                 fit_to(sign, direction), fit_to(sign, -1 * direction),
                                 std::sqrt(approach_->junctions_before(along)),
                                 meaning.against(manoeuvre_between(direction, ahead_))});
  }

  /// The nearest other street, which the sign may be for instead.
  void add_rival(const MappedSign& sign) {
    constexpr double kUnexploredRun = 15;
    double least = kFarthestSign;
    Vec2 way = ahead_;
    double metres = 0;
    for (const PlaceIndex index : around_->nearby) {
      const Place& place = around_->places[index];
      const Vec2 offset = sign.position - place.position;
      for (ExitIndex exit = 0; exit < place.exits.size() && offset.length() < least + 20; ++exit) {
        const auto& next = place.beyond[exit];
        const Vec2 direction = unit_vector(place.exits[exit]);
        // Each end of a known link has its own half.
        const double run =
            next ? (around_->places[next->place].position - place.position).length() / 2
                 : kUnexploredRun;
        const double along = std::clamp(dot(offset, direction), 0.0, run);
        const double distance = (offset - along * direction).length();
        if (distance >= least || street_.takes({index, exit})) continue;
        least = distance;
        way = direction;
        metres = std::abs(cross(offset, direction));
      }
    }
    add_features(tokens_.signs,
                 {std::log(least / 6 + 0.1), metres / 4 - 1.5,
                  std::max(fit_to(sign, way), fit_to(sign, -1 * way)), std::abs(dot(way, ahead_))});
  }

  /// The chance that a sign stands between those metres along a course, by its kerb, and is for the
  /// traffic that goes along it (1) or against it (-1).
  static double chance_on(const Course& course, const MappedSign& sign, double from, double to,
                          double way) {
    constexpr double kFarthestKerb = 11;
    const auto [along, aside, direction, guessed] = course.station_of(sign.position);
    const auto below = [&](double value, double limit, Vec2 axis) {
      const double error = std::hypot(sign.covariance.error_along(axis), 0.6);
      return std::erfc((value - limit) / (error * std::numbers::sqrt2)) / 2;
    };
    const Vec2 traffic = way * direction;
    return (below(along, to, direction) - below(along, from, direction)) *
           below(std::abs(aside), kFarthestKerb, right_of(direction)) *
           sign.facing.chance_towards(sign.is_arrow ? right_of(traffic) : -1 * traffic);
  }

  /// What the code would say if the streets were as they seem. The network learns when they are
  /// not.
  void add_plain_reading(const MappedSign& sign, const Meaning& meaning) {
    constexpr double kAnyLength = 1e3;
    const double length = length_.value_or(step_ / scale_);
    const bool is_on_its_block =
        street_.junctions_before(street_.station_of(sign.position).along) == 0;
    double bans = 0;
    if (approach_) {
      const Vec2 came = approach_->station_of(sign.position).direction;
      bans = chance_on(*approach_, sign, -40, 2 * around_->reach, 1) *
             meaning.against(manoeuvre_between(came, ahead_));
    }
    for (const double chance : {meaning.closure * chance_on(street_, sign, 0, length, 1), bans,
                                meaning.arrow * flag(is_on_its_block) *
                                    chance_on(street_, sign, -kAnyLength, kAnyLength, -1)})
      add_features(tokens_.signs, {2 * std::sqrt(std::max(chance, 0.0))});
  }

  void add_move() {
    using enum Manoeuvre;
    const Vec2 came = stay_->approach ? seen(unit_vector(*stay_->approach)) : Vec2();
    const auto exits = static_cast<double>(place_->exits.size());
    const auto detail = [](double focal_length) { return std::log(focal_length / 400 + 0.3); };
    const auto& next = place_->beyond[exit_];
    for (const Manoeuvre move : {kStraight, sided(kLeft), sided(kRight), kUTurn}) {
      add_features(tokens_.move, {flag(stay_->manoeuvres[exit_] == move),
                                  flag(std::ranges::contains(stay_->manoeuvres, move))});
    }
    add_features(
        tokens_.move,
        {flag(exits == 1), flag(exits > 2), exits / 2 - 1, flag(stay_->approach.has_value()),
         came.x, came.y, flag(length_.has_value()),
         length_ ? std::log(scale_ * *length_ / 10 + 0.05) : 0,
         flag(length_ && next && around_->places[next->place].is_junction()),
         flag(around_->step.has_value()), 2 * std::log(step_ / 10), flag(around_->streets_given),
         detail(stay_->detail_towards(place_->exits[exit_])),
         detail(std::ranges::min(stay_->detail)), static_cast<double>(stay_->came_by.size()) / 6});
    // Where arrows are common, so are signs at junctions that are still to come.
    const auto arrows = std::ranges::count(around_->signs, true, &MappedSign::is_arrow);
    add_features(tokens_.move, {std::log1p(static_cast<double>(arrows)) / 2,
                                std::log1p(std::min(static_cast<double>(stay_->visit), 60.0)) / 2});
  }

  /// The nearest by the streets. A run of short links in mid-block counts as one.
  void add_links() {
    std::vector<std::pair<double, PlaceIndex>> queue{{0, stay_->stance.place}};
    std::vector<Stance> done;
    while (!queue.empty()) {
      const auto nearest = std::ranges::min_element(queue);
      const auto [metres, index] = *nearest;
      queue.erase(nearest);
      const Place& place = around_->places[index];
      for (ExitIndex exit = 0; exit < place.exits.size() && metres < kFarthestLink; ++exit) {
        if (tokens_.links.size() == kMostLinks * Tokens::kLinkFeatures) return;
        if (std::ranges::contains(done, Stance{index, exit})) continue;
        done.push_back({index, exit});
        const std::optional<Stance> end = end_of(index, exit);
        const Place& there = end ? around_->places[end->place] : place;
        const double length = scale_ * (there.position - place.position).length();
        if (end) {
          done.push_back(*end);
          queue.emplace_back(metres + length, end->place);
        }
        const Vec2 direction = seen(unit_vector(place.exits[exit]));
        const Vec2 to = offset_of(there.position);
        add_point(tokens_.links, offset_of(place.position));
        add_features(tokens_.links,
                     {direction.x, direction.y, to.x / 20, to.y / 20, flag(end.has_value()),
                      length / 10, flag(place.is_junction()), flag(end && there.is_junction()),
                      flag(metres == 0), flag(street_.takes({index, exit})),
                      flag(approach_ && approach_->takes({index, exit})), metres / 20});
      }
    }
  }

  std::optional<Stance> end_of(PlaceIndex index, ExitIndex exit) const {
    constexpr int kMostJoined = 32;
    const Place& start = around_->places[index];
    std::optional<Stance> end = start.beyond[exit];
    for (int joined = 0; end && end->entry && joined < kMostJoined; ++joined) {
      const Place& place = around_->places[end->place];
      if (place.exits.size() != 2 || !place.beyond[1 - *end->entry] ||
          (place.position - start.position).length() >= kShortestStep)
        break;
      end = place.beyond[1 - *end->entry];
    }
    return end;
  }

  const Surroundings* around_;
  const Stay* stay_;
  ExitIndex exit_;
  const Place* place_;
  double side_;
  double scale_;
  Vec2 ahead_;
  Vec2 right_;
  Course street_;
  std::optional<Course> approach_;
  std::optional<double> length_;  ///< Of the move, if it is known.
  double step_ = 0;
  Tokens tokens_;
};

}  // namespace

Tokens tokens_of(const Surroundings& surroundings, const Stay& stay, ExitIndex exit) {
  if (surroundings.signs.empty()) return {};
  return Tokeniser(surroundings, stay, exit).tokens();
}

}  // namespace rulenav::association
