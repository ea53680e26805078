#include "rulenav/shield/explore.h"

#include <ranges>

#include "rulenav/shield/detail/known_ways.h"
#include "rulenav/shield/detail/prospects.h"

namespace rulenav {
namespace exploring {
namespace {

/// In mid-block, and far from the conflict, it chooses only this often.
constexpr int kMovesBetweenChoices = 4;
constexpr double kNearTheConflict = 60;
/// A known way of so few moves is taken without a guess at others.
constexpr double kShortWay = 4;
/// It never hands back where the policy is less likely than this to have meant to go.
constexpr double kLeastChanceOfItsWay = 0.3;
/// For an exit that is too far off for the network: the metres to go, for each as the crow flies.
constexpr double kWinding = 4;

class ExplorePlanner final : public Planner {
 public:
  ExplorePlanner(Closures closures, const ExplorePrices& prices, Guesser guesser)
      : conflict_{.closures = closures}, prices_(prices), guesser_(std::move(guesser)) {}

  void observe(const Situation& situation) override { revise(situation); }
  bool needs_streets() const override { return true; }

  void revise(const Situation& situation) override {
    const Sighting& sighting = situation.sighting;
    memory_ = sighting.streets;
    has_come_ = situation.motion.has_value();
    to_the_signs_.assign(situation.exits.size(), 0);
    for (ExitIndex exit = 0; exit < sighting.risks.size(); ++exit) {
      const auto sign =
          std::ranges::find(sighting.believed_signs, sighting.risks[exit].sign, &BelievedSign::id);
      if (sign != sighting.believed_signs.end() && sighting.risks[exit].is_closure)
        to_the_signs_[exit] = dot(sign->offset, unit_vector(Heading(situation.exits[exit])));
    }
  }

  void begin(ExitIndex blocked) override {
    conflict_ = {{memory_->here().place, memory_->remembered_exit(blocked)},
                 conflict_.closures,
                 memory_->usual_step(),
                 to_the_signs_[blocked],
                 has_come_ ? std::optional(memory_->pose().facing) : std::nullopt};
    if (std::exchange(generation_, memory_->generation()) != generation_) all_moves_ = 0;
    departures_.clear();
  }

  DetourStep next() override {
    conflict_.exit = memory_->resolved(conflict_.exit);
    const std::optional<ExitIndex> on = plain_way_on();
    moves_since_choice_ = on ? (moves_since_choice_ + 1) % kMovesBetweenChoices : 0;
    const std::optional<KnownWays::Way> way =
        moves_since_choice_ > 0 ? KnownWays::Way{0, on} : cheapest_way();
    if (!way) return no_legal_way();
    if (!way->first) return HandBack{};
    ++departures_[{memory_->here().place, way->first}];
    ++all_moves_;
    return Go{memory_->observed_exit(*way->first)};
  }

 private:
  /// The exit that leads on, where there is nothing to decide.
  std::optional<ExitIndex> plain_way_on() const {
    const auto& [index, entry] = memory_->here();
    const Place& place = memory_->place(index);
    if (!entry || place.exits.size() != 2 ||
        (place.position - memory_->place(conflict_.exit.place).position).length() <
            kNearTheConflict)
      return std::nullopt;
    const ExitIndex on = 1 - *entry;
    const bool is_clear =
        !memory_->forbidden(memory_->here())[on] && memory_->risk(memory_->here(), on) < 0.02;
    return is_clear ? std::optional(on) : std::nullopt;
  }

  std::optional<KnownWays::Way> cheapest_way() const {
    const DetourTarget target(*memory_, conflict_);
    const auto hurry_after = [&](double moves) { return 1 + std::pow(all_moves_ / moves, 2); };
    const double hurry = hurry_after(prices_.patience);
    ExplorePrices hurried = prices_;
    hurried.violation /= hurry_after(prices_.caution);
    const KnownWays known(*memory_, conflict_.step, departures_, hurried);
    std::optional<KnownWays::Way> best;
    const auto consider = [&](const KnownWays::Way& way, double rest) {
      if (!best || way.price + rest < best->price) best = {way.price + rest, way.first};
    };
    for (const auto& [place, way] : known.to_places()) {
      if (const auto price = target.price_at(place, prices_, hurry)) consider(way, *price);
    }
    for (const auto& [exit, way] : known.out_by()) {
      if (exit == target.open_end()) consider(way, conflict_.step);
    }
    if (best && best->price <= kShortWay * conflict_.step) return best;

    const DetourTokens tokens = tokens_of(*memory_, conflict_, target);
    const Prospects prospects = guesser_ ? guesser_(tokens) : guess_prospects(tokens);
    for (const auto [place, chance] : std::views::zip(tokens.places, prospects.on_its_way)) {
      const auto way = known.to_places().find(place);
      if (way != known.to_places().end() && chance >= kLeastChanceOfItsWay &&
          target.may_be(place, known))
        consider(way->second, (1 - chance) * prices_.wrong_place / hurry);
    }
    for (const auto& [exit, way] : known.out_by()) {
      const std::size_t token = std::ranges::find(tokens.exits, exit) - tokens.exits.begin();
      const Vec2 gap = memory_->place(exit.place).position - target.last_known().position;
      const double metres =
          token < tokens.exits.size() ? prospects.metres[token] : kWinding * gap.length();
      consider(way, prices_.unexplored * metres + prices_.remoteness * gap.length());
    }
    return best;
  }

  Conflict conflict_;
  ExplorePrices prices_;
  Guesser guesser_;
  std::shared_ptr<const StreetMemory> memory_;
  std::size_t generation_ = 0;
  bool has_come_ = false;
  std::vector<double> to_the_signs_;  ///< By exit of the present place: see Conflict.
  int all_moves_ = 0;                 ///< Of its detours.
  int moves_since_choice_ = 0;
  std::map<Stance, int> departures_;  ///< Of this detour, by place and exit.
};

}  // namespace
}  // namespace exploring

std::unique_ptr<Planner> explore_planner(Closures closures, const ExplorePrices& prices,
                                         exploring::Guesser guesser) {
  return std::make_unique<exploring::ExplorePlanner>(closures, prices, std::move(guesser));
}

}  // namespace rulenav
