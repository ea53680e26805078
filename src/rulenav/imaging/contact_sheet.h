#pragma once

#include <span>

#include "rulenav/imaging/sign_face.h"

namespace rulenav {

struct Exhibit {
  SignFace face;
  std::string title;
  std::string note;
};

/// Faces side by side with their captions, each also at the size at which a panorama shows it.
Image contact_sheet(std::span<const Exhibit> exhibits);

}  // namespace rulenav
