#include "rulenav/panoramas/photographs.h"

#include "rulenav/camera/geotag.h"
#include "rulenav/camera/jpeg.h"
#include "rulenav/camera/orientation.h"
#include "rulenav/camera/projection.h"
#include "rulenav/core/hash.h"
#include "rulenav/core/text.h"

namespace rulenav {
namespace {

/// Whether the pixels are stored as they are shown.
bool is_stored_level(const EncodedImage& image) {
  return !is_jpeg(image) || (orientation_of(image) == kUpright && !read_geotag(image).is_tilted());
}

}  // namespace

void check_panorama_shape(cv::Size size, const Source& source) {
  if (has_panorama_shape(size)) return;
  source.fail(formatted("at {} by {} pixels it is no whole panorama", size.width, size.height),
              "Give an equirectangular picture, twice as wide as high");
}

Photographs::Photographs(const Graph& graph, std::unique_ptr<PanoramaStore> store,
                         std::size_t cache_bytes)
    : plan_(graph),
      store_(std::move(store)),
      cache_(cache_bytes, [](const Image& image) { return image.total() * image.elemSize(); }) {}

double Photographs::turn_to_yaw(NodeId node, const StoredPanorama& stored) const {
  const double turn = stored.yaw ? turn_between(*stored.yaw, yaw_of(node)) : 0;
  // Touchdown's yaws are StreetLearn's in whole degrees.
  return std::abs(turn) < 1 ? 0 : turn;
}

Picture Photographs::panorama(NodeId node) const {
  const Image pixels = cache_.get(node.index(), [&]() -> Image {
    const StoredPanorama stored = read(node);
    Image image = decode_upright(stored.image);
    check_panorama_shape(image.size(), {stored.image.name});
    const int shift = cvRound(image.cols * turn_to_yaw(node, stored) / 360);
    if (shift != 0) image = cut_wrapping(image, {{shift, 0}, image.size()});
    return image;
  });
  return {pixels, Lens::panorama(yaw_of(node), pixels.size())};
}

std::string Photographs::fingerprint(NodeId node) const {
  const StoredPanorama stored = read(node);
  return fingerprint_of(
      {stored.image.bytes, formatted("{}{}", turn_to_yaw(node, stored),
                                     is_stored_level(stored.image) ? "" : " levelled")});
}

std::string Photographs::encode(NodeId node, const Image& image, const Mask& changed) const {
  const StoredPanorama stored = read(node);
  if (turn_to_yaw(node, stored) == 0 && is_stored_level(stored.image)) {
    if (auto patched = patch_jpeg(stored.image, image, changed)) return std::move(*patched);
  }
  return encode_jpeg(image);
}

}  // namespace rulenav
