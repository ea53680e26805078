// tangles BENCH COUNT FOLDER   draws the most tangled intersections that have a rule
//
// N.jpg shows one from above, with a letter for each way out and the number of its arm, and the
// views of one who drives up to it. N-truth.jpg adds the signs and what is forbidden, so that the
// first can be judged blind.

#include <opencv2/imgproc.hpp>

#include "rulenav/benchmark/benchmark_io.h"
#include "rulenav/camera/jpeg.h"
#include "rulenav/rules/open_moves.h"
#include "rulenav/rules/traps.h"
#include "rulenav/sensors/street_camera.h"
#include "rulenav/streets/intersections.h"
#include "trials.h"

namespace rulenav::trials {
namespace {

constexpr int kSide = 500;
constexpr double kPixelsPerMetre = 4.5;

/// The way into an intersection from which the most is forbidden, and its verdict on each way out.
struct Tangle {
  const Intersection* intersection = nullptr;
  const Street* way_in = nullptr;
  std::vector<std::pair<const Street*, bool>> ways_out;
};

Tangle tangle_at(const Graph& graph, const MoveMask& mask, const Traps& traps,
                 const Intersection& intersection) {
  const Intersections& all = graph.intersections();
  const auto streets = intersection.arms | std::views::transform(&Arm::streets) | std::views::join;
  Tangle worst{&intersection};
  std::size_t most = 0;
  for (const StreetId id : streets) {
    Tangle own{&intersection, &all[all[id].reverse]};
    const LinkId entry = own.way_in->way_in();
    if (!entry || mask.is_closed(graph, entry) || !traps.is_in_main_part(graph.link(entry).from))
      continue;
    std::size_t forbidden = intersection.is_roundabout() ? 1 : 0;
    for (const StreetId out : streets) {
      if (out == id || !all[out].way_out()) continue;
      const Regulation turn{"",      Extent::kTurn,     {}, {all[out].way_out()},
                            {entry}, intersection.nodes};
      const bool is_forbidden = open_moves(graph, mask, turn).empty();
      own.ways_out.emplace_back(&all[out], is_forbidden);
      // A banned turn is rarer than a one-way street.
      if (is_forbidden) forbidden += is_shut(graph, mask, all[out].way_out()) ? 1 : 3;
    }
    if (forbidden <= most) continue;
    most = forbidden;
    worst = std::move(own);
  }
  return worst;
}

class Overview {
 public:
  /// The way in points up.
  Overview(const StreetPlan& plan, const Tangle& tangle)
      : centre_(tangle.intersection->centre),
        up_(tangle.way_in->heading_at(tangle.way_in->end_mouth)) {
    const std::vector<Stretch> streets = plan.stretches_near(centre_, kSide / kPixelsPerMetre);
    for (const Stretch& each : streets)
      line(each.at(each.paved_from), each.at(each.paved_to), {205, 205, 205},
           2 * each.kerb * kPixelsPerMetre);
    for (const Stretch& each : streets) {
      const bool is_inner = plan.graph().intersections().is_inner(each.link);
      line(each.start, each.at(each.length),
           is_inner ? cv::Scalar(0, 150, 255) : cv::Scalar(130, 130, 130), 2);
    }
    for (char letter = 'A'; const auto& [street, forbidden] : tangle.ways_out) {
      text(formatted("{}{}", letter++, street->arm),
           street->at(std::min(street->mouth + 12, street->length())), 0.8, {160, 60, 0});
    }
  }

  void line(Vec2 from, Vec2 to, const cv::Scalar& colour, double width) {
    cv::line(picture, at(from), at(to), colour, cvRound(width), cv::LINE_AA);
  }
  void text(const std::string& words, Vec2 point, double size, const cv::Scalar& colour) {
    cv::putText(picture, words, at(point) + cv::Point(4, -4), cv::FONT_HERSHEY_SIMPLEX, size,
                colour, size > 0.5 ? 2 : 1, cv::LINE_AA);
  }

  Image picture = Image(kSide, kSide, cv::Vec3b(250, 250, 250));

 private:
  cv::Point at(Vec2 point) const {
    const Vec2 body = kPixelsPerMetre * body_from_world(point - centre_, up_);
    return {kSide / 2 + cvRound(body.x), kSide / 2 - cvRound(body.y)};
  }

  Vec2 centre_;
  Heading up_;
};

/// Along the top of a view, each sign that faces the eye within 30 m, cut from a finer copy.
void add_insets(Image& view, const Image& fine, const Camera& camera, Vec2 eye, const Graph& graph,
                std::span<const Sign> signs) {
  constexpr int kInset = 64;
  const Lens lens = Lens::level(camera);
  std::vector<cv::Rect> boxes;
  for (const Sign& sign : signs) {
    const Vec2 offset = graph.plane().project(sign.position) - eye;
    const Vec2 body = body_from_world(offset, camera.heading);
    if (body.y < 1 || offset.length() > 30 ||
        angle_between(sign.facing.opposite(), heading_of(offset)) > 80)
      continue;
    const double pixels = camera.focal_length() / body.y;
    const int half = std::max(cvRound(0.7 * sign.scale * pixels), kInset / 4);
    const cv::Point centre = lens.project(offset, sign.height - kDefaultEyeHeight);
    const cv::Rect box(centre.x - half, centre.y - half, 2 * half, 2 * half);
    if (const cv::Rect seen = box & cv::Rect({}, fine.size()); 2 * seen.area() > box.area())
      boxes.push_back(seen);
  }
  std::ranges::sort(boxes, {}, &cv::Rect::x);
  const int side = std::min(kInset, view.cols / static_cast<int>(boxes.size() + 1));
  for (int left = (view.cols - side * static_cast<int>(boxes.size())) / 2;
       const cv::Rect& box : boxes) {
    Image inset = view({left, 0, side - 2, side});
    cv::resize(fine(box), inset, inset.size(), 0, 0, cv::INTER_AREA);
    cv::line(view, {left + side / 2, side},
             cv::Point(box.x + box.width / 2, box.y) * view.cols / fine.cols, {0, 255, 255}, 1,
             cv::LINE_AA);
    left += side;
  }
}

/// Three of the way in, and then one into each way out, from the last node at which one may think
/// again.
Image views_into(const StreetCamera& camera, const Graph& graph, const Tangle& tangle,
                 std::span<const Sign> signs, Overview& overview) {
  const cv::Size tile(600, 250);
  const int count = 3 + static_cast<int>(tangle.ways_out.size());
  Image views((count + 1) / 2 * tile.height, 2 * tile.width, cv::Vec3b());
  int index = 0;
  const auto add = [&](const std::string& name, NodeId node, Heading ahead, double fov) {
    const CameraVisit visit{node, graph.position(node)};
    Image view = views({{index % 2 * tile.width, index / 2 * tile.height}, tile});
    const Camera lens{ahead, 0, fov, tile * 5};
    const Image fine = camera.view(visit, lens);
    cv::resize(fine, view, tile, 0, 0, cv::INTER_AREA);
    add_insets(view, fine, lens, visit.position, graph, signs);
    cv::putText(view, name, {6, tile.height - 8}, cv::FONT_HERSHEY_SIMPLEX, 0.8, {0, 255, 255}, 2,
                cv::LINE_AA);
    overview.line(visit.position, visit.position + 2 * unit_vector(ahead), {0, 140, 0}, 3);
    ++index;
  };
  const Street& in = *tangle.way_in;
  for (const std::size_t node :
       {in.step_at(in.end_mouth - 18), in.step_at(in.end_mouth - 5), in.last + 1})
    add("in", in.nodes[node], in.heading_at(std::min(in.metres[node] + 5, in.end_mouth)), 100);
  for (char letter = 'A'; const auto& [out, forbidden] : tangle.ways_out)
    add(std::string(1, letter++), out->nodes[out->mouth_step()], out->heading_at(out->mouth + 3),
        135);
  return views;
}

}  // namespace

Json tangles(Words words) {
  const Benchmark benchmark = read_benchmark(words[0]);
  const Graph& graph = benchmark.graph;
  const int level = benchmark.levels.rbegin()->first;
  const Rules rules = benchmark.rules(level);
  const Traps traps(graph, rules.mask());
  std::vector<Tangle> all;
  for (const Intersection& each : graph.intersections().all()) {
    if (Tangle tangle = tangle_at(graph, rules.mask(), traps, each); tangle.way_in != nullptr)
      all.push_back(std::move(tangle));
  }
  std::ranges::stable_sort(all, std::greater(), [&](const Tangle& each) {
    return std::ranges::count_if(each.intersection->nodes,
                                 [&](NodeId node) { return graph.is_junction(node); });
  });
  all.resize(std::min<std::size_t>(all.size(), std::stoul(words[1])));

  const StreetPlan plan(graph);
  const LevelPictures pictures(benchmark, words[0], level, {});
  const StreetCamera camera(benchmark, level, pictures, Conditions::kIdeal);
  Json truths = Json::array();
  for (const Tangle& tangle : all) {
    const StreetPlan view = plan.seen_from(tangle.way_in->nodes.back());
    Overview overview(view, tangle);
    const Image views = views_into(camera, graph, tangle, rules.signs(), overview);
    const auto write = [&](std::string_view suffix) {
      Image page;
      cv::copyMakeBorder(views, page, 0, std::max(kSide - views.rows, 0), kSide, 0,
                         cv::BORDER_CONSTANT);
      overview.picture.copyTo(page({0, 0, kSide, kSide}));
      write_atomically(fs::path(words[2]) / formatted("{}{}.jpg", truths.size(), suffix),
                       encode_jpeg(page, 90));
    };
    write("");
    for (const Sign& sign : rules.signs()) {
      if (!sign.regulation || !view.shows(sign.node)) continue;
      const Vec2 position = graph.plane().project(sign.position);
      overview.line(position, position + 1.5 * unit_vector(sign.facing), {0, 0, 0}, 2);
      if (sign.category != "one-way-right") overview.text(sign.category, position, 0.35, {0, 0, 0});
    }
    std::string letters;
    for (char letter = 'A'; const auto& [street, forbidden] : tangle.ways_out) {
      if (forbidden) {
        letters += letter;
        overview.line(street->at(street->mouth), street->at(street->mouth + 4), {0, 0, 230}, 6);
      }
      ++letter;
    }
    write("-truth");
    truths.push_back(
        {{"forbidden", letters}, {"roundabout", tangle.intersection->is_roundabout()}});
  }
  return truths;
}

}  // namespace rulenav::trials
