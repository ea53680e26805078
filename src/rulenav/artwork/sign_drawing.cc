#include "rulenav/artwork/sign_drawing.h"

#include <librsvg/rsvg.h>
#include <memory>
#include <nlohmann/json.hpp>
#include <opencv2/imgproc.hpp>

#include <embedded.h>
#include "rulenav/core/text.h"

namespace rulenav {
namespace {

const nlohmann::json& designs() {
  static const auto kDesigns = nlohmann::json::parse(embedded::sign_designs_json());
  return kDesigns;
}

std::string lettering(std::string_view text) {
  constexpr double kAdvance = 26;
  std::string letters;
  for (double x = -kAdvance * static_cast<double>(text.size() - 1) / 2; const char c : text) {
    if (c != '_') letters += formatted(R"(<use href="#c{}" x="{}"/>)", int{c}, x);
    x += kAdvance;
  }
  return R"(<g stroke-linejoin="round">)" + letters + "</g>";
}

std::string layer_svg(std::string_view layer, std::string ink) {
  const auto next_word = [&] { return std::string(layer.substr(0, layer.find(' '))); };
  const auto take_word = [&] {
    std::string word = next_word();
    layer = trimmed(layer.substr(word.size()));
    return word;
  };
  const std::string part = take_word();
  if (designs()["colours"].contains(next_word())) ink = take_word();
  const std::string weight = parse_number(next_word()) ? take_word() : "6";
  return formatted(
      R"(<g color="{}" stroke="currentColor" stroke-width="{}" transform="{}">{}</g>)",
      designs()["colours"][ink].get<std::string>(), weight, layer,
      part.starts_with('=') ? lettering(part.substr(1)) : formatted(R"(<use href="#{}"/>)", part));
}

}  // namespace

std::optional<std::string> sign_svg(std::string_view design) {
  if (!designs()["designs"].contains(design)) return std::nullopt;
  const std::vector<std::string> layers = designs()["designs"][design];
  const std::string& plate = layers.front();
  const bool light = std::ranges::contains(designs()["light_ink_on"], nlohmann::json(plate));
  std::string face;
  for (const std::string& layer : std::span(layers).subspan(1))
    face += layer_svg(layer, light ? "white" : "black") + '\n';
  return formatted(
      R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="-105 -105 210 210" fill="none">
{}<use href="#{}"/>
<g transform="{}">
{}</g>
</svg>
)",
      embedded::sign_parts_svg(), plate, designs()["frames"].value(plate, ""), face);
}

cv::Mat4b rasterise_svg(const EncodedImage& svg, int side) {
  GError* error = nullptr;
  const auto fail_on_error = [&] {
    if (error == nullptr) return;
    const std::string cause(trimmed(error->message));
    g_error_free(error);
    Source{svg.name}.fail("this SVG cannot be drawn: " + cause, "Mend or remove it");
  };
  // With no base address, librsvg follows no reference to a file.
  const std::unique_ptr<RsvgHandle, decltype(&g_object_unref)> handle(
      rsvg_handle_new_from_data(reinterpret_cast<const guint8*>(svg.bytes.c_str()),
                                svg.bytes.size(), &error),
      g_object_unref);
  fail_on_error();

  cv::Mat4b image(side, side, cv::Vec4b());
  const std::unique_ptr<cairo_surface_t, decltype(&cairo_surface_destroy)> surface(
      cairo_image_surface_create_for_data(image.data, CAIRO_FORMAT_ARGB32, side, side, 4 * side),
      cairo_surface_destroy);
  const std::unique_ptr<cairo_t, decltype(&cairo_destroy)> cairo(cairo_create(surface.get()),
                                                                 cairo_destroy);
  const RsvgRectangle page{0, 0, 1.0 * side, 1.0 * side};
  rsvg_handle_render_document(handle.get(), cairo.get(), &page, &error);
  fail_on_error();
  cairo_surface_flush(surface.get());
  cv::Mat4b straight;
  cv::cvtColor(image, straight, cv::COLOR_mRGBA2RGBA);
  return straight;
}

}  // namespace rulenav
