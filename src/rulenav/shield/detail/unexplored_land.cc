#include "rulenav/shield/detail/unexplored_land.h"

#include <utility>

#include "rulenav/shield/detail/explore_constants.h"

namespace rulenav::exploring {
namespace {

constexpr double kCell = 20;
constexpr int kMiddle = UnexploredLand::kSide / 2;
constexpr double kLongestCrossed = kCell * UnexploredLand::kSide;

}  // namespace

std::size_t UnexploredLand::cell_at(Vec2 point) {
  const auto index = [](double metres) {
    return static_cast<int>(std::clamp(metres / kCell + kMiddle + 0.5, 0.0, kSide - 0.5));
  };
  return index_of(index(point.x), index(point.y));
}

Vec2 UnexploredLand::centre_of(std::size_t cell) {
  const int column = static_cast<int>(cell) % kSide;
  const int row = static_cast<int>(cell) / kSide;
  return {kCell * (column - kMiddle), kCell * (row - kMiddle)};
}

void UnexploredLand::add_street(Vec2 from, Vec2 to) {
  const int parts =
      static_cast<int>(std::min((to - from).length(), kLongestCrossed) / (kCell / 2)) + 1;
  for (int part = 0; part <= parts; ++part) {
    const std::size_t cell = cell_at(from + (1.0 * part / parts) * (to - from));
    if (std::exchange(cover_[cell], Cover::kStreet) == Cover::kStreet) continue;
    for_each_neighbour(cell, [&](std::size_t next, double /*price*/) {
      cover_[next] = std::max(cover_[next], Cover::kBesideAStreet);
    });
  }
}

double UnexploredLand::crossings(Vec2 from, Vec2 to) const {
  const double length = (to - from).length();
  // The place's own street is not crossed.
  for (int part = 3; part * kCell / 2 <= std::min(length, kLongestCrossed); ++part) {
    if (cover_[cell_at(from + (part * kCell / 2 / length) * (to - from))] == Cover::kStreet)
      return kPriceOfCrossing;
  }
  return 0;
}

double UnexploredLand::price(int column, int row, int to_column, int to_row) const {
  const auto is_street = [&](int x, int y) { return cover_[index_of(x, y)] == Cover::kStreet; };
  const bool diagonal = column != to_column && row != to_row;
  const bool crosses = is_street(to_column, to_row) ||
                       (diagonal && is_street(column, to_row) && is_street(to_column, row));
  const bool beside = cover_[index_of(to_column, to_row)] != Cover::kUnknown;
  return kCaution * kCell * (diagonal ? kDiagonal : 1) * (beside ? 1 + kSurchargeBeside : 1) +
         (crosses ? kPriceOfCrossing : 0);
}

}  // namespace rulenav::exploring
