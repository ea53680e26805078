#include "rulenav/render/props.h"

#include "rulenav/render/buildings.h"
#include "rulenav/render/hash_random.h"
#include "rulenav/render/prop_drawing.h"

namespace rulenav {

Props::Props(std::uint64_t seed) : seed_(seed), lamp_(draw_lamp()), post_(draw_post()) {
  for (int i = 0; i < 6; ++i) trees_.emplace_back(draw_tree(HashRandom(seed, i)));
  for (int i = 0; i < 64; ++i) emblems_.emplace_back(draw_emblem(HashRandom(seed, i)));
}

void Props::furnish(const Stretch& lot, std::span<const Stretch> streets, const Eye& eye,
                    std::vector<Cutout>& props) const {
  HashRandom random(lot.key, 3);
  const auto place = [&](float chance, double verge) -> std::optional<Vec2> {
    const double aside = lot.kerb + verge;
    const Vec2 point = lot.at(lot.length * random.uniform()) + aside * right_of(lot.direction);
    if (!random.chance(chance * static_cast<float>(lot.length) / 10)) return std::nullopt;
    if (beyond_kerb(streets, point) < verge - 0.3) return std::nullopt;
    return point;
  };
  const auto stand = [&](const Texture& texture, Vec2 point, double width, double height) {
    props.push_back(Cutout::facing(texture, point, eye.position - point, width, 0, height));
  };
  const auto plant = [&](Vec2 point, double height) {
    stand(random.pick(trees_), point, 0.625 * height, height);
  };
  if (const auto point = place(0.2, 2.1)) plant(*point, random.uniform(6.5, 8.5));
  if (const auto point = place(is_park(lot) ? 9 : 0, 8.2)) plant(*point, random.uniform(8, 13));
  if (const auto point = place(0.25, 1.4)) stand(lamp_, *point, 0.6, 6);

  const auto hang = [&](Vec2 point, double bottom) {
    const double size = random.uniform(0.55, 0.9);
    const Vec2 normal =
        dot(eye.position - point, lot.direction) > 0 ? lot.direction : -1 * lot.direction;
    props.push_back(
        Cutout::facing(random.pick(emblems_), point, normal, size, bottom, bottom + size));
  };
  if (const auto point = place(is_park(lot) ? 0 : 0.3, kPavement - 0.3))
    hang(*point, random.uniform(2.8, 4));
  if (const auto point = place(0.08, 2.8)) {
    stand(post_, *point, 0.07, 2.15);
    hang(*point, 2.1);
  }
}

std::vector<Cutout> Props::near(const StreetPlan& plan, const Eye& eye, double radius) const {
  std::vector<Cutout> props;
  const std::vector<Stretch> streets = plan.stretches_near(eye.position, radius + kLotReach + 16);
  for (const Stretch& stretch : plan.stretches_near(eye.position, radius)) {
    for (const Lot& lot : lots_beside(stretch, seed_)) furnish(lot, streets, eye, props);
  }
  std::ranges::stable_sort(props, std::greater(), [&](const Cutout& prop) {
    return rounded((0.5 * (prop.left + prop.right) - eye.position).length(), 2);
  });
  return props;
}

}  // namespace rulenav
