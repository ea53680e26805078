#pragma once

#include "rulenav/inject/compositor.h"
#include "rulenav/streets/street_plan.h"

namespace rulenav {

/// From here a sign is some 5 px wide in a panorama of 3000.
inline constexpr double kMaxSignRange = 60;
/// A mask has one byte for the sign's number.
inline constexpr std::size_t kMaxSignsInView = 255;

/// All that decides how signs look, but for where they stand. The references must outlive it.
struct RenderContext {
  const Graph& graph;
  const Backdrop& backdrop;
  const Plates& plates;
  double eye_height = kDefaultEyeHeight;
  double range = kMaxSignRange;

  Eye eye(NodeId node) const { return {graph.position(node), eye_height}; }
  Signpost signpost(const Sign& posting) const { return {graph, posting, plates.of(posting)}; }
  /// The seed of the noise on a sign in a node's pictures.
  std::uint64_t grain(NodeId node, const Sign& posting) const;
};

/// One sign in one picture. A box starts within the picture, and may go on beyond the seam.
struct SignLabel {
  std::size_t posting;  ///< Its index.
  double distance;
  bool shows_front;
  double visible;
  cv::Rect plate_box;
  cv::Rect shape_box;
};

struct Composition {
  Image pixels;
  std::vector<SignLabel> labels;  ///< The farthest first.
  /// 0 for no sign, and otherwise 1 more than the index of its label.
  cv::Mat1b shape_mask;
  cv::Mat1b rule_mask;
};

/// A backdrop with a level's signs standing in it, drawn when they are asked for.
class SignedPictures : public Pictures {
 public:
  SignedPictures(const RenderContext& context, std::vector<Sign> postings);

  Picture panorama(NodeId node) const override;
  Picture level_view(NodeId node, const Camera& camera) const override;
  Windows windows(NodeId node, const Camera& camera) const override;

  /// The indices of the postings within range, the farthest first.
  std::span<const std::size_t> near(NodeId node) const { return near_[node.index()]; }

  /// Of the signs within range, and of how the node stands to them.
  std::string fingerprint_of_signs(NodeId node) const;

  /// May recolour the lit sign of the posting with that index before it is painted.
  using Retouch = std::function<void(std::size_t, LitSign&)>;
  Composition compose(NodeId node, const Picture& backdrop, const Retouch& retouch = {}) const;

  /// Those that show to an eye at or near the node, the farthest first.
  std::vector<std::pair<SignLabel, LitSign>> signs_in(NodeId node, const Eye& eye,
                                                      const Picture& backdrop) const;

 private:
  /// Of a pole's plates the highest comes first, since its pole passes behind the others.
  void sort_farthest_first(std::vector<std::size_t>& signs, Vec2 eye) const;
  Picture with_signs(NodeId node, Picture picture) const;

  RenderContext context_;
  std::vector<Sign> postings_;
  std::vector<std::vector<std::size_t>> near_;
};

}  // namespace rulenav
