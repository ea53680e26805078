#include "rulenav/camera/jpeg.h"

#include <array>
#include <cstdio>
#include <cstdlib>
#include <opencv2/imgproc.hpp>
// libjpeg's headers need <cstdio>, and each other, in this order.
// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

#include "rulenav/camera/orientation.h"

namespace rulenav {
namespace {

constexpr std::string_view kSignature = "\xFF\xD8";
/// Each scan of a progressive file costs a pass over the picture. Encoders write about ten.
constexpr int kMaxScans = 200;

[[noreturn]] void fail(j_common_ptr codec) {
  std::array<char, JMSG_LENGTH_MAX> message{};
  codec->err->format_message(codec, message.data());
  if (codec->client_data == nullptr) throw std::runtime_error(message.data());
  static_cast<const Source*>(codec->client_data)
      ->fail(std::string("it is a damaged or unusual JPEG: ") + message.data(),
             "Fetch or save it again");
}

/// libjpeg would fill in lost data with grey, and only warn. Cameras' oddities do no harm.
void fail_on_lost_data(j_common_ptr codec, int level) {
  const int code = codec->err->msg_code;
  if (level < 0 && code != JWRN_EXTRANEOUS_DATA && code != JWRN_JFIF_MAJOR &&
      code != JWRN_NOT_SEQUENTIAL && code != JWRN_ADOBE_XFORM) {
    fail(codec);
  }
}

void limit_scans(j_common_ptr codec) {
  if (reinterpret_cast<j_decompress_ptr>(codec)->input_scan_number <= kMaxScans) return;
  static_cast<const Source*>(codec->client_data)
      ->fail("it has over 200 progressive scans", "Save it as a baseline JPEG");
}

/// Owns libjpeg's state of either kind, and turns its errors into exceptions.
template <class State>
struct Codec {
  Codec() {
    state.err = jpeg_std_error(&errors);
    errors.error_exit = fail;
    errors.emit_message = fail_on_lost_data;
  }
  Codec(const Codec&) = delete;
  Codec& operator=(const Codec&) = delete;
  ~Codec() { jpeg_destroy(common()); }

  j_common_ptr common() { return reinterpret_cast<j_common_ptr>(&state); }

  State state{};
  jpeg_error_mgr errors{};
};

/// Has read the header, and kept the metadata.
struct Reader : Codec<jpeg_decompress_struct> {
  explicit Reader(const EncodedImage& encoded) : source{encoded.name} {
    if (!is_jpeg(encoded)) source.fail("it is no JPEG", "Fetch it again, or convert it to one");
    state.client_data = &source;
    jpeg_create_decompress(&state);
    state.progress = &progress;
    jpeg_mem_src(&state, reinterpret_cast<const unsigned char*>(encoded.bytes.data()),
                 encoded.bytes.size());
    // EXIF and XMP, the colour profile, and comments.
    for (const int marker : {JPEG_APP0 + 1, JPEG_APP0 + 2, JPEG_COM})
      jpeg_save_markers(&state, marker, 0xFFFF);
    jpeg_read_header(&state, TRUE);
    check_dimensions(state.image_width, state.image_height, source);
  }

  cv::Size size() const {
    return {static_cast<int>(state.image_width), static_cast<int>(state.image_height)};
  }

  JBLOCKROW blocks(jvirt_barray_ptr plane, int row) {
    return *state.mem->access_virt_barray(common(), plane, row, 1, TRUE);
  }

  Source source;
  jpeg_progress_mgr progress{.progress_monitor = limit_scans};
};

struct Writer : Codec<jpeg_compress_struct> {
  Writer() {
    jpeg_create_compress(&state);
    jpeg_mem_dest(&state, &buffer, &size);
  }

  void describe(const Image& image) {
    state.image_width = image.cols;
    state.image_height = image.rows;
    state.input_components = 3;
    state.in_color_space = JCS_EXT_BGR;
  }

  std::string compress(Image image) {
    jpeg_start_compress(&state, TRUE);
    for (int y = 0; y < image.rows; ++y) {
      JSAMPROW row = image.ptr(y);
      jpeg_write_scanlines(&state, &row, 1);
    }
    return finish();
  }

  std::string finish() {
    jpeg_finish_compress(&state);
    std::string bytes(buffer, buffer + size);
    std::free(buffer);
    return bytes;
  }

  unsigned char* buffer = nullptr;
  unsigned long size = 0;
};

/// Copies the blocks that `changed` touches from `patch`, which shows the rows from `top` on.
void copy_blocks(Reader& patch, int top, const Mask& changed, Reader& whole,
                 jvirt_barray_ptr* planes) {
  jvirt_barray_ptr* patch_planes = jpeg_read_coefficients(&patch.state);
  for (int plane = 0; plane < whole.state.num_components; ++plane) {
    const jpeg_component_info& info = patch.state.comp_info[plane];
    const cv::Size block(DCTSIZE * patch.state.max_h_samp_factor / info.h_samp_factor,
                         DCTSIZE * patch.state.max_v_samp_factor / info.v_samp_factor);
    for (int y = 0; std::cmp_less(y, info.height_in_blocks); ++y) {
      JBLOCKROW from = patch.blocks(patch_planes[plane], y);
      JBLOCKROW to = whole.blocks(planes[plane], top / block.height + y);
      for (int x = 0; std::cmp_less(x, info.width_in_blocks); ++x) {
        const cv::Rect area({x * block.width, top + y * block.height}, block);
        if (cv::hasNonZero(changed(area & cv::Rect({}, changed.size()))))
          std::ranges::copy(from[x], to[x]);
      }
    }
  }
}

}  // namespace

bool is_jpeg(const EncodedImage& encoded) { return encoded.bytes.starts_with(kSignature); }

void check_jpeg(const EncodedImage& encoded) {
  Reader reader(encoded);
  // The smallest scale still goes through all the data.
  reader.state.scale_denom = DCTSIZE;
  jpeg_start_decompress(&reader.state);
  std::vector<JSAMPLE> samples(std::size_t{reader.state.output_width} *
                               reader.state.output_components);
  JSAMPROW row = samples.data();
  while (reader.state.output_scanline < reader.state.output_height)
    jpeg_read_scanlines(&reader.state, &row, 1);
  jpeg_finish_decompress(&reader.state);
}

JpegHeader read_jpeg_header(const EncodedImage& encoded) {
  const Reader reader(encoded);
  JpegHeader header{reader.size()};
  for (const auto* each = reader.state.marker_list; each != nullptr; each = each->next) {
    if (each->marker == JPEG_APP0 + 1)
      header.app1_segments.emplace_back(reinterpret_cast<const char*>(each->data),
                                        each->data_length);
  }
  return header;
}

std::string encode_jpeg(const Image& image, int quality) {
  Writer writer;
  writer.describe(image);
  jpeg_set_defaults(&writer.state);
  jpeg_set_quality(&writer.state, quality, TRUE);
  return writer.compress(image);
}

std::optional<std::string> patch_jpeg(const EncodedImage& original, const Image& image,
                                      const Mask& changed) {
  if (!is_jpeg(original) || orientation_of(original) != kUpright) return std::nullopt;
  Reader reader(original);
  if (reader.state.jpeg_color_space != JCS_YCbCr || reader.size() != image.size())
    return std::nullopt;
  const cv::Rect bounds = cv::boundingRect(changed);
  if (bounds.empty()) return original.bytes;
  jvirt_barray_ptr* planes = jpeg_read_coefficients(&reader.state);

  const int unit = DCTSIZE * reader.state.max_v_samp_factor;
  const int top = bounds.y / unit * unit;
  const Image band =
      image.rowRange(top, std::min(image.rows, (bounds.br().y + unit - 1) / unit * unit));
  Writer band_writer;
  jpeg_copy_critical_parameters(&reader.state, &band_writer.state);
  band_writer.describe(band);
  const EncodedImage encoded_band{original.name, band_writer.compress(band)};
  Reader patch(encoded_band);
  copy_blocks(patch, top, changed, reader, planes);

  Writer writer;
  jpeg_copy_critical_parameters(&reader.state, &writer.state);
  jpeg_write_coefficients(&writer.state, planes);
  for (auto* marker = reader.state.marker_list; marker != nullptr; marker = marker->next)
    jpeg_write_marker(&writer.state, marker->marker, marker->data, marker->data_length);
  return writer.finish();
}

}  // namespace rulenav
