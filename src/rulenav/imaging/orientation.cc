#include "rulenav/imaging/orientation.h"

#include <libexif/exif-data.h>

#include <memory>
#include <opencv2/core.hpp>

namespace rulenav {
namespace {

/// From 1, which is upright, to 8.
int orientation_of(const std::string& bytes) {
  const std::unique_ptr<ExifData, decltype(&exif_data_unref)> exif(
      exif_data_new_from_data(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size()),
      exif_data_unref);
  const ExifEntry* entry =
      exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < 2) return 1;
  const int orientation = exif_get_short(entry->data, exif_data_get_byte_order(exif.get()));
  return orientation >= 1 && orientation <= 8 ? orientation : 1;
}

}  // namespace

Image decode_upright(const EncodedImage& encoded) {
  Image image = decode_image(encoded);
  const int code = orientation_of(encoded.bytes) - 1;
  if (code >= 4) image = Image(image.t());
  if (code % 4 == 1 || code % 4 == 2) cv::flip(image, image, 1);
  if (code % 4 >= 2) cv::flip(image, image, 0);
  return image;
}

}  // namespace rulenav
