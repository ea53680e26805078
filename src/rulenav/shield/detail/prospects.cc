#include "rulenav/shield/detail/prospects.h"

#include <embedded.h>

#include <ranges>

namespace rulenav::exploring {
namespace {

constexpr std::size_t kMostPlaces = 16;
constexpr std::size_t kMostExits = 28;
/// Metres, beyond which a street is not followed straight on, and a known one is left out.
constexpr double kLongestRun = 300;
constexpr double kFarthestStreet = 700;

class Tokeniser {
 public:
  Tokeniser(const StreetMemory& memory, const Conflict& conflict, const DetourTarget& target)
      : memory_(&memory), conflict_(&conflict), target_(&target) {
    for (PlaceIndex index = 0; index < memory.size(); ++index) {
      if (offset_of(index).length() > kFarthestStreet) continue;
      const Place& place = memory.place(index);
      if (place.is_junction()) {
        junction_exits_ += static_cast<double>(place.exits.size());
        closed_exits_ += static_cast<double>(place.closed.count());
      }
      for (const auto& next : place.beyond) {
        if (next && next->place > index)
          links_.emplace_back(offset_of(index), offset_of(next->place));
      }
    }
  }

  DetourTokens tokens() && {
    // What matters lies near the closed street, or near the robot.
    const Vec2 robot = offset_of(memory_->here().place);
    const auto remoteness = [&](PlaceIndex index) {
      const Vec2 offset = offset_of(index);
      return std::min((offset - Vec2{0, std::clamp(offset.y, 0.0, 150.0)}).length(),
                      2 * (offset - robot).length());
    };
    for (PlaceIndex index = 0; index < memory_->size(); ++index) {
      const Place& place = memory_->place(index);
      const std::size_t known = tokens_.exits.size();
      for (ExitIndex exit = 0; exit < place.exits.size(); ++exit) {
        if (!place.beyond[exit]) tokens_.exits.push_back({index, exit});
      }
      if (place.is_junction() || tokens_.exits.size() > known || index == memory_->here().place)
        tokens_.places.push_back(index);
    }
    std::ranges::stable_sort(tokens_.places, {}, remoteness);
    std::ranges::stable_sort(tokens_.exits, {},
                             [&](Stance exit) { return remoteness(exit.place); });
    tokens_.places.resize(std::min(tokens_.places.size(), kMostPlaces));
    tokens_.exits.resize(std::min(tokens_.exits.size(), kMostExits));
    add_detour(tokens_.features[0]);
    for (const PlaceIndex place : tokens_.places) add_place(tokens_.features[1], place);
    for (const Stance exit : tokens_.exits) add_exit(tokens_.features[2], exit);
    return std::move(tokens_);
  }

 private:
  Vec2 seen(Heading way) const {
    return body_from_world(unit_vector(way), target_->last_known().facing);
  }
  Vec2 offset_of(PlaceIndex place) const {
    const Pose& origin = target_->last_known();
    return body_from_world(memory_->place(place).position - origin.position, origin.facing);
  }

  /// Metres straight on to the first known street.
  double free_run(Vec2 start, Vec2 direction) const {
    double run = kLongestRun;
    for (const auto& [from, to] : links_) {
      const double left = cross(direction, from - start);
      const double right = cross(direction, to - start);
      if (left * right > 0 || left == right) continue;
      const double metres = dot(from + (left / (left - right)) * (to - from) - start, direction);
      if (metres > 3) run = std::min(run, metres);
    }
    return run;
  }

  /// From 0 to 1: how well an exit's street lines up with the closed one, to within those degrees.
  double fit_of(Stance exit, double askew) const {
    const Vec2 gap = offset_of(exit.place);
    const Vec2 back = seen(memory_->place(exit.place).exits[exit.entry.value()]);
    const double drift = target_->drift_at(exit.place);
    if (gap.y < -drift) return 0;
    const double aside = std::hypot(askew * kRadiansPerDegree * gap.length(), 1 + drift);
    const double turn = angle_between(heading_of(back), Heading(180)) / (2 * askew + 10);
    return std::exp(-(gap.x * gap.x + std::pow(cross(gap, back), 2)) / (2 * aside * aside) -
                    turn * turn / 2);
  }

  void add_detour(std::vector<float>& token) const {
    const Place& origin = memory_->place(conflict_->exit.place);
    const Vec2 came = conflict_->approach ? seen(*conflict_->approach) : Vec2();
    const Vec2 from = offset_of(conflict_->exit.place);
    double metres = 0;
    for (const auto& [start, end] : links_) metres += (end - start).length();
    add_features(
        token,
        {came.x, from.x / 50, came.y, from.y / 50, flag(target_->is_a_junction()),
         flag(target_->open_end().has_value()), flag(conflict_->closures == Closures::kStreet),
         flag(origin.closed[conflict_->exit.entry.value()]), flag(origin.is_junction()),
         flag(memory_->u_turns() == UTurns::kAnywhere), 4 * closed_exits_ / (junction_exits_ + 4),
         std::log((metres + 100) / (junction_exits_ + 4) / 25), std::log(metres / 500 + 0.1),
         std::log(conflict_->step / 10), free_run({}, {0, 1}) / 100 - 1.5});
  }

  /// Its first three features are the sided ones.
  void add_position(std::vector<float>& token, PlaceIndex index) const {
    const auto [x, y] = offset_of(index);
    const double drift = target_->drift_at(index);
    add_features(token,
                 {x / 100, std::tanh(x / 8), std::tanh(x / 30), y / 100, std::tanh(y / 15),
                  std::tanh(y / 60), std::log(std::hypot(x, y) / 100 + 0.05),
                  std::log(std::abs(x) / (2 + drift) + 0.3), std::log(drift / 4 + 0.3),
                  flag(memory_->place(index).is_junction()), flag(index == conflict_->exit.place),
                  flag(target_->is_on_its_street(index)), flag(index == memory_->here().place)});
  }

  void add_place(std::vector<float>& token, PlaceIndex index) const {
    const Place& place = memory_->place(index);
    const Heading ahead = target_->last_known().facing;
    const Stance back{
        index, place.exit_nearest(heading_of(target_->last_known().position - place.position))};
    add_position(token, index);
    if (place.exits.empty()) return add_features(token, {0, 0, 0, 0, 0, 0, 0, 0});
    const ExitIndex on = place.exit_nearest(ahead);
    const Vec2 gap = offset_of(index);
    const double run = gap.length() > 0 ? free_run(gap, (-1 / gap.length()) * gap) : 0;
    add_features(token,
                 {fit_of(back, 3), fit_of(back, 14), flag(place.beyond[*back.entry].has_value()),
                  flag(place.closed[*back.entry]), seen(place.exits[on]).y, flag(place.closed[on]),
                  static_cast<double>(place.exits.size()) - 3, flag(run < gap.length() - 8)});
  }

  void add_exit(std::vector<float>& token, Stance exit) const {
    const Place& place = memory_->place(exit.place);
    const Vec2 start = offset_of(exit.place);
    const Vec2 way = seen(place.exits[exit.entry.value()]);
    // Where it would cross the line of the closed street.
    const double reach = std::abs(way.x) > 0.2 ? -start.x / way.x : -1;
    const bool crosses = reach > 0 && reach < kLongestRun;
    const double crossing = start.y + reach * way.y;
    add_features(token, {way.x});
    add_position(token, exit.place);
    add_features(token,
                 {way.y, -dot(way, start - Vec2{0, 60}) / ((start - Vec2{0, 60}).length() + 1),
                  flag(place.closed[exit.entry.value()]), flag(exit == target_->open_end()),
                  flag(crosses), crosses ? reach / 100 : 0, crosses ? crossing / 100 : 0,
                  crosses ? std::tanh(crossing / 30) : 0, free_run(start, way) / 100 - 1.5,
                  fit_of(exit, 3), fit_of(exit, 14)});
  }

  const StreetMemory* memory_;
  const Conflict* conflict_;
  const DetourTarget* target_;
  std::vector<std::pair<Vec2, Vec2>> links_;
  double junction_exits_ = 0;
  double closed_exits_ = 0;
  DetourTokens tokens_;
};

}  // namespace

DetourTokens tokens_of(const StreetMemory& memory, const Conflict& conflict,
                       const DetourTarget& target) {
  return Tokeniser(memory, conflict, target).tokens();
}

Prospects guess_prospects(const DetourTokens& tokens, const Transformer* network) {
  constexpr double kMetresAtZero = 300;
  static const Transformer kBuiltIn(embedded::prospects_bin());
  const std::size_t places = tokens.places.size();
  const std::vector<float> scores = (network != nullptr ? *network : kBuiltIn)
                                        .scores(tokens.features, 1 + places + tokens.exits.size());
  Prospects prospects;
  for (const double score : std::span(scores).subspan(1, places))
    prospects.on_its_way.push_back(1 / (1 + std::exp(-score)));
  for (const double score : std::span(scores).subspan(1 + places))
    prospects.metres.push_back(kMetresAtZero * std::exp(score));
  return prospects;
}

}  // namespace rulenav::exploring
