#pragma once

#include "rulenav/imaging/image.h"
#include "rulenav/imaging/lens.h"

namespace rulenav {

/// What `camera` sees of an equirectangular panorama whose centre column faces `yaw`. Bilinear; a
/// view under half as fine as the panorama averages several samples a pixel.
Image view_of(const Image& panorama, Heading yaw, const Camera& camera);

/// The way back: draws what `camera` saw into the panorama, and returns the pixels that it covers.
Mask paste_view(const Image& view, const Camera& camera, Image& panorama, Heading yaw);

/// The paper's observation is `count` slices, evenly spaced clockwise from the node's yaw.
Heading slice_heading(Heading yaw, int slice, int count);

/// The paper's mapping from a link to the slice that shows it: the nearest, and of two the one
/// nearer the yaw.
int slice_of(Heading yaw, Heading link, int count);

/// The paper's crop is the middle third of a panorama, which in Touchdown looks along the road.
/// This is the third that looks towards `ahead`. It may reach over the seam.
cv::Rect third_towards(const Lens& panorama, Heading ahead);

}  // namespace rulenav
