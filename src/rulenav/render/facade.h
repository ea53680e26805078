#pragma once

#include "rulenav/render/buildings.h"
#include "rulenav/render/weather.h"

namespace rulenav {

/// How one wall of a building looks: its stone, windows and shop front. Lengths are in metres.
struct Facade {
  static constexpr float kGroundFloor = 4;
  static constexpr std::array kFascias{rgb(0xA3262A), rgb(0x1F4E8C), rgb(0x24603F), rgb(0x26262A),
                                       rgb(0xD9A72C), rgb(0xE8E4DA), rgb(0x6A2D52), rgb(0xC75B22)};

  Facade(const Building& building, int side, const Weather& weather, bool with_lettering);

  /// One upright line of the shop's name, whose letters have 3 by 5 dots. The top is the fifth bit.
  unsigned dots_of_name(int line) const;

  Wall wall;
  std::uint64_t key;
  float length;
  float height;
  Colour light;
  Colour stone;
  Colour trim;
  Colour glass;
  Colour fascia;
  bool is_brick;
  bool has_shop;
  bool has_bands;
  bool has_lettering;   ///< Marks that look like a name from afar.
  float bay;            ///< The width of wall to each window.
  float storey;         ///< Likewise its height.
  float window_width;   ///< As a share of the bay.
  float window_height;  ///< As a share of the storey.
};

}  // namespace rulenav
