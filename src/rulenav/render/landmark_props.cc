#include "rulenav/render/landmark_props.h"

#include <opencv2/imgproc.hpp>

#include <embedded.h>
#include "rulenav/artwork/lettering.h"
#include "rulenav/artwork/sign_drawing.h"
#include "rulenav/core/hash.h"
#include "rulenav/render/prop_drawing.h"
#include "rulenav/streets/intersections.h"

namespace rulenav {
namespace {

// In metres.
constexpr double kBoardBottom = 2.9;
constexpr double kBoardHeight = 1.15;
constexpr double kPartWidth = 7;
constexpr double kMastWidth = 4;
constexpr double kArmBottom = 5.1;
constexpr double kArmTop = 6.5;
/// How far along the street a park, or a car park, is free of buildings to each side of its gate.
constexpr double kParkReach = 16;
constexpr double kParkingReach = 5;

constexpr double kBoardPixelsPerMetre = 64;
constexpr std::size_t kBoardsKept = 512;
constexpr std::array kBoardColours{0x8E1F24U, 0x1C467EU, 0x1F5537U, 0x222226U,
                                   0xE3C04AU, 0xECE8DEU, 0x5C2747U, 0x9A4418U};

double height_of(PoiLook look) {
  if (look == PoiLook::kChurch || look == PoiLook::kPlaceOfWorship) return 16;
  return look == PoiLook::kBank || look == PoiLook::kParking ? 6 : kBoardBottom;
}

Texture draw_part(std::string_view part, double width, double height, unsigned colour = 0) {
  const std::string svg = formatted(
      R"svg(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {} {}" preserveAspectRatio="none"
fill="none">{}<use href="#{}" color="#{:06x}" transform="matrix(1 0 0 -1 0 {})"/></svg>)svg",
      width, height, embedded::landmark_parts_svg(), part, colour, height);
  return Texture(rasterise_svg({"landmark_parts.svg", svg}, height > 3 ? 512 : 256));
}

std::size_t colour_index(const Poi& poi) {
  const PoiLook look = poi_look(poi.kind);
  if (look == PoiLook::kShop || look == PoiLook::kBank)
    return hash_of(poi.name) % kBoardColours.size();
  if (look == PoiLook::kChurch || look == PoiLook::kPlaceOfWorship) return 3;
  return look == PoiLook::kPark || look == PoiLook::kSubwayEntrance ? 2 : 1;
}

cv::Mat4b draw_board(const Poi& poi, double width) {
  const unsigned code = kBoardColours.at(colour_index(poi));
  const cv::Vec3f paint(static_cast<float>(code & 255U), static_cast<float>((code >> 8U) & 255U),
                        static_cast<float>(code >> 16U));
  const cv::Vec3f ink = cv::Vec3f::all(paint[1] > 150 ? 24 : 250);
  std::string kind = poi.kind;
  for (char& c : kind) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  // A stop or a dock is named after its streets, and known by its kind.
  const PoiLook look = poi_look(poi.kind);
  const bool by_kind = poi.name.empty() || look == PoiLook::kBikeRental ||
                       look == PoiLook::kBusStop || look == PoiLook::kSubwayEntrance;
  const std::string& large = by_kind ? kind : poi.name;
  const std::string& small = by_kind ? poi.name : kind;

  const cv::Size size(cvRound(width * kBoardPixelsPerMetre),
                      cvRound(kBoardHeight * kBoardPixelsPerMetre));
  cv::Mat1b cover(size, 0);
  const auto write = [&](const std::string& text, double top, double height) {
    const cv::Rect area(12, cvRound(top * size.height), size.width - 24,
                        cvRound(height * size.height));
    typeset(text, area.size()).copyTo(cover(area));
  };
  write(large, small.empty() ? 0.2 : 0.02, 0.58);
  if (!small.empty()) write(small, 0.6, 0.38);
  cv::Mat4b blends(1, 256);
  for (int share = 0; share < blends.cols; ++share) {
    const cv::Vec3b colour = paint + (ink - paint) * (share / 255.0);
    blends(0, share) = {colour[0], colour[1], colour[2], 255};
  }
  cv::Mat4b board(size);
  std::ranges::transform(std::span(cover[0], cover.total()), board[0],
                         [&](std::uint8_t share) { return blends(0, share); });
  return board;
}

/// On the far corner to the right, and farther out where a crooked junction has its road there.
/// `kerbs` are to the right and ahead.
std::optional<Vec2> place_for_post(std::span<const Stretch> streets, Vec2 junction, Vec2 ahead,
                                   Vec2 kerbs) {
  for (const Vec2 shift : {Vec2{0, 0}, {1.5, 0}, {0, 2}, {1.5, 2}, {3, 0}, {0, 4}, {3, 4}}) {
    const Vec2 post =
        junction + (kerbs.x + 0.9 + shift.x) * right_of(ahead) + (kerbs.y + 1.7 + shift.y) * ahead;
    if (beyond_kerb(streets, post) > 0) return post;
  }
  return std::nullopt;
}

double open_reach(const Poi& poi) {
  const PoiLook look = poi_look(poi.kind);
  return look == PoiLook::kPark ? kParkReach : look == PoiLook::kParking ? kParkingReach : 0;
}

}  // namespace

LandmarkProps::LandmarkProps(const Graph& graph, std::vector<Poi> pois)
    : plan_(graph, std::move(pois)), font_(lettering_font()), post_(draw_post()) {
  for (const std::string_view kind : names_of(PoiLook{}) | std::views::drop(2))
    parts_.emplace(kind, draw_part(folded(kind), kPartWidth, height_of(poi_look(kind))));
  parts_.emplace("posts", draw_part("posts", kPartWidth, kBoardBottom));
  for (const char* part : {"mast", "red", "green"})
    parts_.emplace(part, draw_part(part, kMastWidth, kArmTop - kArmBottom));
  for (const unsigned colour : kBoardColours)
    shops_.push_back(draw_part("shop", kPartWidth, kBoardBottom, (colour >> 1U) & 0x7F7F7FU));
  for (int i = 0; i < 3; ++i) trees_.emplace_back(draw_tree(HashRandom(1, i)));
}

std::shared_ptr<const Texture> LandmarkProps::board_of(const Frontage& frontage) const {
  const std::scoped_lock lock(mutex_);
  if (boards_.size() >= kBoardsKept) boards_.clear();
  std::shared_ptr<const Texture>& board = boards_[frontage.poi];
  if (!board) board = std::make_shared<Texture>(draw_board(*frontage.poi, frontage.width));
  return board;
}

void LandmarkProps::add_front(const Frontage& frontage, Vec2 eye, const Lens& lens,
                              Nearby& nearby) const {
  const auto& [poi, centre, normal, width, storey, node] = frontage;
  const PoiLook look = poi_look(poi->kind);
  if (look == PoiLook::kPark) {
    HashRandom random(hash_of(poi->name), 0);
    for (const double along : {-13, -8, -3, 4, 9, 14}) {
      const Vec2 point = centre + along * right_of(normal) - random.uniform(4, 9) * normal;
      const double height = random.uniform(8, 12);
      if (plan_.streets().stretches_near(point, kBuildingLine + 1).empty()) {
        nearby.cutouts.push_back(
            Cutout::facing(random.pick(trees_), point, eye - point, 0.625 * height, 0, height));
      }
    }
  }
  const Vec2 half = width / 2 * right_of(normal);
  if (dot(eye - centre, normal) <= 0 ||
      lens.columns_between(centre + half - eye, centre - half - eye).empty())
    return;
  if (storey == 0) {
    const Texture& front = look != PoiLook::kShop ? parts_.find(name_of(look))->second
                           : poi->name.empty()    ? parts_.at("posts")
                                                  : shops_[colour_index(*poi)];
    nearby.cutouts.push_back(Cutout::facing(front, centre, normal, width, 0, height_of(look)));
  }
  nearby.boards.push_back(board_of(frontage));
  const double bottom = kBoardBottom + (kBoardHeight + 0.1) * storey;
  // Before the front, and so nearer from wherever it is seen.
  nearby.cutouts.push_back(Cutout::facing(*nearby.boards.back(), centre + 0.05 * normal, normal,
                                          width, bottom, bottom + kBoardHeight));
}

void LandmarkProps::add_signals(const StreetPlan& view, NodeId node, Vec2 eye,
                                Nearby& nearby) const {
  const Graph& graph = view.graph();
  const std::vector<Stretch> streets = view.stretches_near(graph.position(node), 20);
  std::optional<Heading> first;
  for (const LinkId link : graph.links_into(node)) {
    const auto [id, step] = graph.intersections().step_of(link);
    if (!id) continue;
    const Street& street = graph.intersections()[id];
    const double mouth =
        street.to && graph.is_junction(node) ? street.length() - street.end_mouth : kKerbLine;
    const Heading travel = street.heading_at(street.metres[step + 1] - 2 * mouth);
    if (!first) first = travel;
    const Vec2 ahead = unit_vector(travel);
    const std::optional<Vec2> place =
        place_for_post(streets, graph.position(node), ahead, {street.kerbs[step], mouth});
    if (!place) continue;
    const Vec2 post = *place;
    const bool is_open = std::abs(dot(ahead, unit_vector(*first))) > 0.7;
    const char* part = dot(eye - post, ahead) > 0 ? "mast" : is_open ? "green" : "red";
    // The post is apart, since most of a whole mast's rectangle would be empty and slow to draw.
    nearby.cutouts.push_back(
        {&parts_.at(part), post - kMastWidth * right_of(ahead), post, kArmBottom, kArmTop});
    nearby.cutouts.push_back(Cutout::facing(post_, post, eye - post, 0.14, 0, kArmTop));
  }
}

LandmarkProps::Nearby LandmarkProps::near(const StreetPlan& view, Vec2 eye, double radius,
                                          const Lens& lens) const {
  Nearby nearby;
  for (const Frontage& frontage : plan_.frontages_near(eye, radius)) {
    if (view.shows(frontage.node)) add_front(frontage, eye, lens, nearby);
  }
  for (const NodeId node : plan_.lights_near(eye, radius)) {
    if (view.shows(node)) add_signals(view, node, eye, nearby);
  }
  std::ranges::stable_sort(nearby.cutouts, std::greater(), [&](const Cutout& prop) {
    return (0.5 * (prop.left + prop.right) - eye).length();
  });
  return nearby;
}

void LandmarkProps::clear_open_ground(std::vector<Building>& buildings, Vec2 point,
                                      double radius) const {
  for (const Frontage& frontage : plan_.frontages_near(point, radius + kLotReach + kParkReach)) {
    const double reach = open_reach(*frontage.poi);
    if (reach == 0) continue;
    std::erase_if(buildings, [&](const Building& building) {
      const Vec2 offset = 0.5 * (building.corners[0] + building.corners[2]) - frontage.centre;
      const double behind = -dot(offset, frontage.normal);
      return behind > 0 && behind < 12 && std::abs(cross(offset, frontage.normal)) < reach;
    });
  }
}

std::string LandmarkProps::fingerprint(Vec2 eye, double radius) const {
  std::string scene = font_;
  for (const auto& [poi, centre, normal, width, storey, node] : plan_.frontages_near(eye, radius))
    scene += formatted("\n{:?} {:?} {} {} {}", poi->name, poi->kind, centre.x, centre.y, storey);
  for (const NodeId node : plan_.lights_near(eye, radius))
    scene += '\n' + plan_.streets().graph().name(node);
  return fingerprint_of({scene});
}

}  // namespace rulenav
