#pragma once

#include "rulenav/camera/image.h"
#include "rulenav/camera/lens.h"

namespace rulenav {

/// Twice as wide as high, and within the sizes that can be projected.
bool has_panorama_shape(cv::Size size);

/// Whether the pixels show a whole sphere: the left edge goes on from the right, and the top and
/// bottom rows are each one point. The shape alone does not tell, as a flat picture may have it.
bool wraps_like_a_panorama(const Image& picture);

/// The panorama that a level camera with the same heading would have taken. `pitch` and `roll` are
/// in degrees, as in Geotag: world from camera = R_right(pitch) R_ahead(roll).
Image levelled(const Image& panorama, double pitch, double roll);

/// What `camera` sees of an equirectangular panorama whose centre column faces `yaw`. Bilinear; a
/// view under half as fine as the panorama averages several samples a pixel.
Image view_of(const Image& panorama, Heading yaw, const Camera& camera);

/// How many times finer than a camera's view a panorama is, rounded up.
int detail_in(const Image& panorama, const Camera& camera);

/// What a small lens sees of a panorama, by bilinear sampling.
Image view_of(const Image& panorama, const Lens& whole, const Lens& lens);

/// The paper's observation is `count` slices, evenly spaced clockwise from the node's yaw.
Heading slice_heading(Heading yaw, int slice, int count);

/// The paper's mapping from a link to the slice that shows it: the nearest, and of two the one
/// nearer the yaw.
int slice_of(Heading yaw, Heading link, int count);

/// The paper's crop is the middle third of a panorama, which in Touchdown looks along the road.
/// This is the third that looks towards `ahead`. It may reach over the seam.
cv::Rect third_towards(const Lens& panorama, Heading ahead);

}  // namespace rulenav
