#include "rulenav/shield/detail/detour_search.h"

#include <limits>
#include <queue>

#include "rulenav/shield/detail/explore_constants.h"
#include "rulenav/shield/detail/unexplored_land.h"

namespace rulenav::exploring {
namespace {

using Stance = StreetMemory::Stance;

constexpr double kNoWay = std::numeric_limits<double>::infinity();
/// Metres to a street's next junction and back, where one may turn round nowhere else.
constexpr double kToAJunctionAndBack = 180;

/// An unexplored exit.
struct OpenExit {
  Stance stance;
  Vec2 position;
  Vec2 direction;
};

/// Dijkstra's search. Its nodes are the cells of the lattice, and then the stances.
class Search {
 public:
  Search(const StreetMemory& memory, const DetourTarget& target, double step,
         const std::map<Stance, int>& departures)
      : memory_(&memory), target_(&target), step_(step), departures_(&departures) {
    for (std::size_t place = 0; place < memory.size(); ++place) add_place(place);
    prices_.assign(UnexploredLand::kCells + stances_.size(), kNoWay);
    for (const OpenExit& open : open_exits_) add_ways_in(open);
  }

  DetourStep run() {
    reach(node_of(memory_->here()), 0, kStaying);
    while (!queue_.empty() && queue_.top().price < best_price_) {
      const Visit visit = queue_.top();
      queue_.pop();
      if (visit.price > prices_[visit.node]) continue;
      if (visit.node < UnexploredLand::kCells) {
        leave_cell(visit);
      } else {
        leave_place(visit, stances_[visit.node - UnexploredLand::kCells]);
      }
    }
    if (best_price_ == kNoWay) return no_legal_way();
    return best_ == kStaying ? DetourStep(HandBack{}) : Go{best_};
  }

 private:
  static constexpr ExitIndex kStaying = kMaxExits;

  struct Visit {
    double price;
    std::size_t node;
    ExitIndex first;

    bool operator>(const Visit& other) const {
      return std::tie(price, node) > std::tie(other.price, other.node);
    }
  };

  void add_place(std::size_t place) {
    first_nodes_.push_back(UnexploredLand::kCells + stances_.size());
    stances_.push_back({place});
    const Vec2 position = target_->offset_of(place);
    for (ExitIndex exit = 0; exit < memory_->place(place).exits.size(); ++exit) {
      stances_.push_back({place, exit});
      if (const auto& next = memory_->beyond(place, exit); !next) {
        open_exits_.push_back({{place, exit}, position, target_->direction_of(place, exit)});
      } else if (next->place > place) {
        land_.add_street(position, target_->offset_of(next->place));
      }
    }
  }

  void add_ways_in(const OpenExit& open) {
    const bool is_open_end = open.stance == target_->open_end();
    const Vec2 end = open.position + (is_open_end ? kForbiddenRun : kStraightRun) * open.direction;
    const double price =
        kCaution * (end - open.position).length() + land_.crossings(open.position, end);
    ways_in_.emplace(UnexploredLand::cell_at(end), std::pair(&open, price));
    has_way_in_.set(UnexploredLand::cell_at(end));
  }

  std::size_t node_of(const Stance& stance) const {
    return first_nodes_[stance.place] + (stance.entry ? 1 + *stance.entry : 0);
  }

  void reach(std::size_t node, double price, ExitIndex first) {
    if (price >= prices_[node]) return;
    prices_[node] = price;
    queue_.push({price, node, first});
  }

  void finish(double price, ExitIndex first) {
    if (price >= best_price_) return;
    best_price_ = price;
    best_ = first;
  }

  void come_in_by(const OpenExit& open, double price, ExitIndex first) {
    if (open.stance == target_->open_end()) {
      finish(price + target_->price_at_open_end(), first);
    } else {
      reach(node_of(open.stance), price, first);
    }
  }

  void leave_cell(const Visit& visit) {
    land_.for_each_neighbour(visit.node, [&](std::size_t next, double price) {
      reach(next, visit.price + price, visit.first);
    });
    if (!has_way_in_[visit.node]) return;
    for (auto [way, end] = ways_in_.equal_range(visit.node); way != end; ++way)
      come_in_by(*way->second.first, visit.price + way->second.second, visit.first);
  }

  double surcharge_on(std::size_t place, ExitIndex exit) const {
    const auto taken = departures_->find({place, exit});
    const int repeats = taken == departures_->end() ? 0 : taken->second - kUsualDepartures;
    return kPriceOfAViolation * std::pow(memory_->risk(place, exit), 2) +
           kPriceOfRepeating * std::max(repeats, 0);
  }

  void leave_place(const Visit& visit, const Stance& stance) {
    if (const auto price = target_->price_of_handing_back(stance))
      finish(visit.price + *price, visit.first);
    const ExitSet forbidden = memory_->forbidden(stance);
    for (ExitIndex exit = 0; exit < memory_->place(stance.place).exits.size(); ++exit) {
      if (forbidden[exit]) continue;
      const ExitIndex first = visit.first == kStaying ? exit : visit.first;
      const double price = visit.price + surcharge_on(stance.place, exit);
      if (const auto& next = memory_->beyond(stance.place, exit)) {
        reach(node_of(*next), price + step_, first);
      } else if (Stance{stance.place, exit} == target_->open_end()) {
        finish(price + step_, first);
      } else {
        explore(stance.place, exit, price, first);
      }
    }
  }

  void explore(std::size_t place, ExitIndex exit, double price, ExitIndex first) {
    // Going out and turning back makes another approach, which other signs govern.
    const bool anywhere = memory_->u_turns() == UTurns::kAnywhere;
    reach(node_of({place, exit}), price + (anywhere ? 2 * step_ : kToAJunctionAndBack), first);

    const Vec2 position = target_->offset_of(place);
    const Vec2 direction = target_->direction_of(place, exit);
    const Vec2 end = position + kStraightRun * direction;
    const std::size_t cell = UnexploredLand::cell_at(end);
    const double off_the_lattice =
        std::max((UnexploredLand::centre_of(cell) - end).length() - kStraightRun, 0.0);
    reach(cell,
          price + kCaution * (kStraightRun + 2 * off_the_lattice) + land_.crossings(position, end),
          first);

    // The lattice is too coarse for exits that are near each other, or face each other.
    for (const OpenExit& open : open_exits_) {
      if (open.stance.place == place) continue;
      const Vec2 gap = open.position - position;
      const double length = gap.length();
      if (length > kNear && std::min(dot(gap, direction), -dot(gap, open.direction)) < 0.9 * length)
        continue;
      const double bends = angle_between(heading_of(direction), heading_of(gap)) +
                           angle_between(heading_of(open.direction).opposite(), heading_of(gap));
      const double crossed =
          length > kNear ? land_.crossings(position, position + (1 - kStraightRun / length) * gap)
                         : 0;
      come_in_by(open,
                 price + step_ + length + kPriceOfBending * bends * (1 + bends / 90) + crossed,
                 first);
    }
  }

  const StreetMemory* memory_;
  const DetourTarget* target_;
  double step_;
  const std::map<Stance, int>* departures_;
  UnexploredLand land_;
  std::vector<Stance> stances_;
  std::vector<std::size_t> first_nodes_;  ///< By place.
  std::vector<OpenExit> open_exits_;
  std::multimap<std::size_t, std::pair<const OpenExit*, double>>
      ways_in_;  ///< By cell, with a price.
  std::bitset<UnexploredLand::kCells> has_way_in_;
  std::vector<double> prices_;
  std::priority_queue<Visit, std::vector<Visit>, std::greater<>> queue_;
  double best_price_ = kNoWay;
  ExitIndex best_ = kStaying;
};

}  // namespace

DetourStep first_step(const StreetMemory& memory, const DetourTarget& target, double step,
                      const std::map<Stance, int>& departures) {
  return Search(memory, target, step, departures).run();
}

}  // namespace rulenav::exploring
