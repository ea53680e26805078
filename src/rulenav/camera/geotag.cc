#include "rulenav/camera/geotag.h"

#include <libexif/exif-data.h>
#include <libxml/parser.h>
#include <libxml/xpath.h>

#include <memory>
#include <ranges>

#include "rulenav/camera/jpeg.h"
#include "rulenav/camera/orientation.h"
#include "rulenav/core/text.h"

namespace rulenav {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kExifStart = "Exif\0\0"sv;
constexpr std::string_view kXmpStart = "http://ns.adobe.com/xap/1.0/\0"sv;

std::optional<LatLng> on_earth(std::optional<double> lat, std::optional<double> lng) {
  // Cameras without a fix write zeros.
  if (!lat || !lng || std::abs(*lat) > 90 || std::abs(*lng) > 180 || (*lat == 0 && *lng == 0))
    return std::nullopt;
  return LatLng{*lat, *lng};
}

std::optional<double> in_hemisphere(std::optional<double> degrees, char letter,
                                    std::string_view positive_and_negative) {
  if (!degrees || !positive_and_negative.contains(letter)) return std::nullopt;
  return letter == positive_and_negative[0] ? *degrees : -*degrees;
}

class Exif {
 public:
  explicit Exif(std::string_view segment)
      : data_(exif_data_new_from_data(
                  reinterpret_cast<const unsigned char*>(std::to_address(segment.begin())),
                  segment.size()),
              exif_data_unref) {}

  char letter(int tag) const {
    const ExifEntry* found = entry(tag);
    return found != nullptr && found->size > 0 ? static_cast<char>(found->data[0]) : '\0';
  }

  std::string time() const {
    std::string text;
    for (const ExifTag tag : {EXIF_TAG_DATE_TIME_ORIGINAL, EXIF_TAG_SUB_SEC_TIME_ORIGINAL}) {
      const ExifEntry* found =
          data_ ? exif_content_get_entry(data_->ifd[EXIF_IFD_EXIF], tag) : nullptr;
      if (found == nullptr || found->size == 0) break;
      text.append(found->data, std::find(found->data, found->data + found->size, 0));
    }
    return text;
  }

  /// In millimetres, of a lens that would show as much on 35 mm film.
  std::optional<double> equivalent_focal_length() const {
    const ExifEntry* found = data_ ? exif_content_get_entry(data_->ifd[EXIF_IFD_EXIF],
                                                            EXIF_TAG_FOCAL_LENGTH_IN_35MM_FILM)
                                   : nullptr;
    if (found == nullptr || found->format != EXIF_FORMAT_SHORT || found->size < 2)
      return std::nullopt;
    const ExifShort length = exif_get_short(found->data, exif_data_get_byte_order(data_.get()));
    return length > 0 ? std::optional<double>(length) : std::nullopt;
  }

  /// Of one number, or of degrees, minutes and seconds.
  std::optional<double> number(int tag) const {
    constexpr std::size_t kBytes = 8;
    const ExifEntry* found = entry(tag);
    if (found == nullptr || found->format != EXIF_FORMAT_RATIONAL || found->size < kBytes)
      return std::nullopt;
    double total = 0;
    for (std::size_t i = 0; i < std::min(found->size / kBytes, 3UZ); ++i) {
      const auto [over, under] =
          exif_get_rational(found->data + i * kBytes, exif_data_get_byte_order(data_.get()));
      if (under == 0 && (over != 0 || i == 0)) return std::nullopt;
      if (over != 0) total += static_cast<double>(over) / under / std::pow(60, i);
    }
    return total;
  }

 private:
  const ExifEntry* entry(int tag) const {
    return data_ ? exif_content_get_entry(data_->ifd[EXIF_IFD_GPS], static_cast<ExifTag>(tag))
                 : nullptr;
  }

  std::unique_ptr<ExifData, decltype(&exif_data_unref)> data_;
};

class Xmp {
 public:
  explicit Xmp(std::string_view packet) {
    const std::string text(packet.substr(0, packet.find('\0')));
    // XMP has no document type, and one could define entities that swell.
    if (text.contains("<!DOCTYPE")) return;
    document_.reset(xmlReadMemory(text.data(), static_cast<int>(text.size()), nullptr, "UTF-8",
                                  XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING));
  }

  /// It may be written as an attribute or as an element.
  std::string value(std::string_view space, std::string_view name) const {
    if (!document_) return "";
    const std::string query = formatted(
        "normalize-space((//*|//@*)[local-name()='{}' and namespace-uri()='{}'])", name, space);
    const std::unique_ptr<xmlXPathContext, decltype(&xmlXPathFreeContext)> context(
        xmlXPathNewContext(document_.get()), xmlXPathFreeContext);
    const std::unique_ptr<xmlXPathObject, decltype(&xmlXPathFreeObject)> result(
        xmlXPathEval(reinterpret_cast<const xmlChar*>(query.c_str()), context.get()),
        xmlXPathFreeObject);
    return result && result->stringval != nullptr ? reinterpret_cast<const char*>(result->stringval)
                                                  : "";
  }

  std::string photo_sphere(std::string_view name) const {
    return value("http://ns.google.com/photos/1.0/panorama/", name);
  }

  std::optional<double> pose(std::string_view name) const {
    return parse_number(photo_sphere(name));
  }

  std::string exif(std::string_view name) const {
    return value("http://ns.adobe.com/exif/1.0/", name);
  }

 private:
  std::unique_ptr<xmlDoc, decltype(&xmlFreeDoc)> document_{nullptr, xmlFreeDoc};
};

/// "40,43.25N" or "40,43,15N", as the standard has it; or signed degrees, as some cameras write.
std::optional<double> xmp_coordinate(std::string_view text, std::string_view hemispheres) {
  if (text.empty() || !hemispheres.contains(text.back())) return parse_number(text);
  double total = 0;
  for (double unit = 1;
       const auto part : text.substr(0, text.size() - 1) | std::views::split(',')) {
    const std::optional<double> number = parse_number(std::string_view(part));
    if (!number) return std::nullopt;
    total += *number / std::exchange(unit, unit * 60);
  }
  return in_hemisphere(total, text.back(), hemispheres);
}

std::optional<double> xmp_rational(std::string_view text) {
  const std::size_t slash = text.find('/');
  const auto over = parse_number(text.substr(0, slash));
  const auto under = slash == std::string_view::npos ? 1 : parse_number(text.substr(slash + 1));
  if (!over || !under || !std::isfinite(*over / *under)) return std::nullopt;
  return *over / *under;
}

}  // namespace

Geotag read_geotag(const EncodedImage& jpeg) {
  const JpegHeader header = read_jpeg_header(jpeg);
  const auto segment = [&](std::string_view start) {
    const auto found = std::ranges::find_if(
        header.app1_segments, [&](const std::string& each) { return each.starts_with(start); });
    return found == header.app1_segments.end() ? start : std::string_view(*found);
  };
  const Exif exif(segment(kExifStart));
  const Xmp xmp(segment(kXmpStart).substr(kXmpStart.size()));

  Geotag tag{.size = header.size,
             .pitch = xmp.pose("PosePitchDegrees").value_or(0),
             .roll = xmp.pose("PoseRollDegrees").value_or(0),
             .time = exif.time(),
             .error = exif.number(EXIF_TAG_GPS_H_POSITIONING_ERROR),
             .panorama = xmp.photo_sphere("ProjectionType") == "equirectangular"};
  if (orientation_of(jpeg) >= 5) std::swap(tag.size.width, tag.size.height);
  tag.focal_length = exif.equivalent_focal_length().transform([&](double millimetres) {
    return millimetres * std::hypot(tag.size.width, tag.size.height) / std::hypot(36, 24);
  });
  tag.location = on_earth(in_hemisphere(exif.number(EXIF_TAG_GPS_LATITUDE),
                                        exif.letter(EXIF_TAG_GPS_LATITUDE_REF), "NS"),
                          in_hemisphere(exif.number(EXIF_TAG_GPS_LONGITUDE),
                                        exif.letter(EXIF_TAG_GPS_LONGITUDE_REF), "EW"));
  if (!tag.location) {
    tag.location = on_earth(xmp_coordinate(xmp.exif("GPSLatitude"), "NS"),
                            xmp_coordinate(xmp.exif("GPSLongitude"), "EW"));
  }
  const std::array<std::pair<std::optional<double>, bool>, 3> headings{
      {{xmp.pose("PoseHeadingDegrees"), false},
       {exif.number(EXIF_TAG_GPS_IMG_DIRECTION),
        exif.letter(EXIF_TAG_GPS_IMG_DIRECTION_REF) == 'M'},
       {xmp_rational(xmp.exif("GPSImgDirection")), xmp.exif("GPSImgDirectionRef") == "M"}}};
  for (const auto& [degrees, magnetic] : headings) {
    if (!degrees || tag.heading.value_or(Heading()) != Heading()) continue;
    tag.heading = Heading(rounded(Heading(*degrees).degrees(), 2));
    tag.magnetic = magnetic;
  }
  return tag;
}

}  // namespace rulenav
