#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "rulenav/core/geometry.h"

namespace rulenav::exploring {

/// A lattice over the land round a conflict, which prices a guess at the streets not yet seen.
/// They may run anywhere, but seldom close beside a known street, and they cross one only where it
/// was seen to have an exit. Points are metres right of and along the forbidden exit.
class UnexploredLand {
 public:
  static constexpr int kSide = 71;
  static constexpr std::size_t kCells = std::size_t{kSide} * kSide;

  void add_street(Vec2 from, Vec2 to);

  /// A point beyond the lattice has the nearest cell.
  static std::size_t cell_at(Vec2 point);
  static Vec2 centre_of(std::size_t cell);
  /// The price, in metres, of the known streets that a straight way from a place would cross.
  double crossings(Vec2 from, Vec2 to) const;
  /// Calls `visit` with each neighbour of a cell, and the price of going there.
  void for_each_neighbour(std::size_t cell, const auto& visit) const {
    const int column = static_cast<int>(cell) % kSide;
    const int row = static_cast<int>(cell) / kSide;
    for (int y = std::max(row - 1, 0); y <= std::min(row + 1, kSide - 1); ++y) {
      for (int x = std::max(column - 1, 0); x <= std::min(column + 1, kSide - 1); ++x) {
        if (x != column || y != row) visit(index_of(x, y), price(column, row, x, y));
      }
    }
  }

 private:
  enum class Cover : std::uint8_t { kUnknown, kBesideAStreet, kStreet };

  static std::size_t index_of(int column, int row) {
    return static_cast<std::size_t>(row) * kSide + column;
  }
  double price(int column, int row, int to_column, int to_row) const;

  std::array<Cover, kCells> cover_{};
};

}  // namespace rulenav::exploring
