#include "rulenav/inject/signed_pictures.h"

#include <opencv2/imgproc.hpp>

#include "rulenav/core/hash.h"

namespace rulenav {
namespace {

/// Signs nearer to the camera than this, in metres, are not drawn.
constexpr double kNearestSign = 1;

void mark(cv::Mat1b& whole, const Mask& part, cv::Point origin, std::size_t number) {
  for (int y = 0; y < part.rows; ++y) {
    for (int x = 0; x < part.cols; ++x) {
      if (part(y, x) != 0) whole(origin.y + y, wrapped(origin.x + x, whole.cols)) = number;
    }
  }
}

cv::Rect starting_within(cv::Rect box, int width) {
  if (box.empty()) return {};
  box.x = wrapped(box.x, width);
  return box;
}

}  // namespace

std::uint64_t RenderContext::grain(NodeId node, const Sign& posting) const {
  return hash_of(graph.name(node), hash_of(graph.name(posting.node) + posting.design));
}

SignedPictures::SignedPictures(const RenderContext& context, std::vector<Sign> postings)
    : context_(context), postings_(std::move(postings)), near_(context.graph.node_count()) {
  const Graph& graph = context.graph;
  const StreetPlan plan(graph);
  const auto position = [&](std::size_t i) { return graph.plane().project(postings_[i].position); };
  for (std::size_t i = 0; i < postings_.size(); ++i) {
    for (const NodeId node : plan.nodes_near(position(i), context.range))
      near_[node.index()].push_back(i);
  }
  for (const NodeId node : graph.node_ids()) {
    std::vector<std::size_t>& signs = near_[node.index()];
    const auto distance = [&](std::size_t i) {
      return (position(i) - graph.position(node)).length();
    };
    if (signs.empty()) continue;
    const StreetPlan view = plan.seen_from(node);
    std::erase_if(signs, [&](std::size_t i) {
      return distance(i) < kNearestSign || !view.shows(postings_[i].node);
    });
    sort_farthest_first(signs, graph.position(node));
    if (signs.size() > kMaxSignsInView) signs.erase(signs.begin(), signs.end() - kMaxSignsInView);
  }
}

void SignedPictures::sort_farthest_first(std::vector<std::size_t>& signs, Vec2 eye) const {
  std::ranges::stable_sort(signs, std::greater(), [&](std::size_t i) {
    return std::pair((context_.graph.plane().project(postings_[i].position) - eye).length(),
                     postings_[i].height);
  });
}

std::string SignedPictures::fingerprint_of_signs(NodeId node) const {
  const Graph& graph = context_.graph;
  const Eye eye = context_.eye(node);
  std::string scene = formatted("{} {} {} {} {}", graph.name(node), eye.position.x, eye.position.y,
                                eye.height, graph.nodes()[node].yaw.degrees());
  for (const std::size_t i : near(node)) {
    const Sign& posting = postings_[i];
    scene +=
        formatted("\n{} {} {} {} {} {} {} {} {}", i, graph.name(posting.node), posting.category,
                  posting.design, posting.position.lat, posting.position.lng, posting.height,
                  posting.facing.degrees(), context_.plates.of(posting)->fingerprint);
    if (posting.scale != 1 || posting.mount != Mount::kPole)
      scene += formatted(" {} {} {}", posting.scale, name_of(posting.mount), posting.arm);
  }
  return fingerprint_of({scene});
}

std::vector<std::pair<SignLabel, LitSign>> SignedPictures::signs_in(NodeId node, const Eye& eye,
                                                                    const Picture& backdrop) const {
  std::vector<std::pair<SignLabel, LitSign>> signs;
  const int width = backdrop.pixels.cols;
  std::vector<std::size_t> indices = near_[node.index()];
  sort_farthest_first(indices, eye.position);
  const Lens fine = backdrop.lens.magnified(Signpost::kSamplesAcross);
  for (const std::size_t index : indices) {
    const Signpost signpost = context_.signpost(postings_[index]);
    if (backdrop.depth.empty() && !context_.backdrop.can_see(node, eye.position, signpost.position))
      continue;
    const SignLayer layer = signpost.project(fine, eye, backdrop.depth);
    if (layer.area.empty() || cv::sum(layer.colour)[3] < 1) continue;
    LitSign sign = light(layer, backdrop, context_.grain(node, postings_[index]));
    const SignLabel label{
        index,
        (signpost.position - eye.position).length(),
        sign.shows_front,
        layer.visible,
        starting_within(sign.plate_box(), width),
        starting_within(cv::boundingRect(sign.shape_mask()) + sign.area.tl(), width)};
    signs.emplace_back(label, std::move(sign));
  }
  return signs;
}

Composition SignedPictures::compose(NodeId node, const Picture& backdrop,
                                    const Retouch& retouch) const {
  const cv::Size size = backdrop.pixels.size();
  Composition result{backdrop.pixels.clone(), {}, cv::Mat1b(size, 0), cv::Mat1b(size, 0)};
  for (auto& [label, sign] : signs_in(node, context_.eye(node), backdrop)) {
    if (retouch) retouch(label.posting, sign);
    sign.paint(result.pixels, {}, size.width);
    result.labels.push_back(label);
    const cv::Point origin = sign.area.tl();
    mark(result.shape_mask, sign.shape_mask(), origin, result.labels.size());
    mark(result.rule_mask, sign.opacity >= 0.5, origin, 0);
    mark(result.rule_mask, sign.rule_mask(), origin, result.labels.size());
  }
  return result;
}

Picture SignedPictures::with_signs(NodeId node, Picture picture) const {
  if (near(node).empty()) return picture;
  const auto signs = signs_in(node, context_.eye(node), picture);
  if (!signs.empty()) picture.pixels = picture.pixels.clone();
  for (const auto& [label, sign] : signs) sign.paint(picture.pixels, {}, picture.pixels.cols);
  return picture;
}

Picture SignedPictures::panorama(NodeId node) const {
  return with_signs(node, context_.backdrop.panorama(node));
}

Picture SignedPictures::level_view(NodeId node, const Camera& camera) const {
  return with_signs(node, context_.backdrop.level_view(node, camera));
}

Windows SignedPictures::windows(NodeId node, const Camera& camera) const {
  return [=, this, bare = context_.backdrop.windows(node, camera)](const cv::Rect& area) {
    return with_signs(node, bare(area));
  };
}

}  // namespace rulenav
