#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "rulenav/core/exits.h"
#include "rulenav/core/names.h"

namespace rulenav {

/// A way of leaving a node, relative to the link on which the traveller arrived.
enum class Manoeuvre : std::uint8_t { kStraight, kLeft, kRight, kUTurn };
constexpr Names<4> names_of(Manoeuvre) { return {"straight", "left", "right", "u-turn"}; }

enum class Traveller : std::uint8_t {
  kCar,
  kLorry,
  kBicycle,
  kPedestrian,
  kRobot,  ///< On wheels, on pavements. Signs bind it as they do a pedestrian.
};
constexpr Names<5> names_of(Traveller) {
  return {"car", "lorry", "bicycle", "pedestrian", "robot"};
}

constexpr bool uses_pavements(Traveller traveller) {
  return traveller == Traveller::kPedestrian || traveller == Traveller::kRobot;
}

/// Where a traveller may turn round. No sign says so.
enum class UTurns : std::uint8_t {
  kAnywhere,
  kJunctions,  ///< And at dead ends, which include a street that is closed ahead.
};
constexpr Names<2> names_of(UTurns) { return {"anywhere", "junctions"}; }

enum class TrafficSide : std::uint8_t { kRight, kLeft };
constexpr Names<2> names_of(TrafficSide) { return {"right", "left"}; }

template <Named E>
class EnumSet {
 public:
  constexpr EnumSet() = default;
  constexpr EnumSet(std::initializer_list<E> values) {
    for (const E value : values) insert(value);
  }
  static constexpr EnumSet all() {
    EnumSet set;
    set.bits_ = (1U << names_of(E{}).size()) - 1;
    return set;
  }

  constexpr void insert(E value) { bits_ |= bit(value); }
  constexpr bool contains(E value) const { return (bits_ & bit(value)) != 0; }
  constexpr bool includes(EnumSet other) const { return (other.bits_ & ~bits_) == 0; }
  constexpr bool intersects(EnumSet other) const { return (other.bits_ & bits_) != 0; }
  constexpr bool operator==(const EnumSet&) const = default;

  std::vector<std::string_view> names() const {
    std::vector<std::string_view> list;
    for (std::size_t i = 0; i < names_of(E{}).size(); ++i) {
      if (contains(static_cast<E>(i))) list.push_back(names_of(E{})[i]);
    }
    return list;
  }

 private:
  static constexpr unsigned bit(E value) { return 1U << static_cast<unsigned>(value); }
  unsigned bits_ = 0;
};

using ManoeuvreSet = EnumSet<Manoeuvre>;
using TravellerSet = EnumSet<Traveller>;

/// The manoeuvre of each exit, given its turn in degrees (right is positive) from the heading of
/// arrival. The way back is the U-turn. A lone way on is straight, however it bends. Otherwise the
/// exit with the least turn is straight if that is at most 45 degrees, and the rest are left or
/// right of it.
std::vector<Manoeuvre> classify_exits(std::span<const double> turns,
                                      std::optional<ExitIndex> way_back);

/// Whether UTurns::kJunctions forbids the way back, at a place with so many exits.
inline bool is_mid_block(std::size_t exits, ExitIndex way_back, ExitSet forbidden_by_signs) {
  return exits == 2 && !forbidden_by_signs[1 - way_back];
}

/// The exits whose manoeuvre is not among `allowed`.
ExitSet exits_outside(std::span<const Manoeuvre> exits, ManoeuvreSet allowed);

}  // namespace rulenav
