#pragma once

#include "bindings.h"

namespace rulenav::python {

/// A sight's models, with the catalogue that they point into.
class OpenReader {
 public:
  explicit OpenReader(const Keywords& options);

  const SignPipeline& pipeline() const { return perception_->pipeline(); }
  const Catalogue& catalogue() const { return catalogue_; }

 private:
  Catalogue catalogue_;
  std::unique_ptr<Perception> perception_;
};

using Pixels = nb::ndarray<nb::numpy, std::uint8_t, nb::shape<-1, -1, 3>>;

/// In RGB. The array owns the very pixels that `draw` made.
Pixels pixels_of(const std::function<Image()>& draw);

/// A copy, in OpenCV's order of colours.
Image image_from(const Rgb& pixels);

}  // namespace rulenav::python
