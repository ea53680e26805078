#include "rulenav/recording/detail/gpx.h"

#include <expat.h>

#include "rulenav/core/text.h"
#include "rulenav/recording/instant.h"

namespace rulenav {
namespace {

/// A track's point, as it is spelled.
struct GpxPoint {
  std::size_t line = 0;
  std::string lat;
  std::string lon;
  std::string time;
  std::string hdop;
  std::string fix;
};

/// It only gathers text, since an exception must not pass through expat.
struct GpxText {
  XML_Parser parser;
  std::string root;
  std::vector<GpxPoint> points;
  int depth = 0;
  int depth_of_point = 0;  ///< 0 outside one.
  std::string* field = nullptr;

  void open(std::string_view qualified, const char** attributes) {
    const std::string name = folded(qualified.substr(qualified.find(':') + 1));
    field = nullptr;
    if (++depth == 1) root = name;
    if (name == "trkpt") {
      depth_of_point = depth;
      GpxPoint& point = points.emplace_back(XML_GetCurrentLineNumber(parser));
      for (const char** pair = attributes; *pair != nullptr; pair += 2) {
        if (folded(pair[0]) == "lat") point.lat = pair[1];
        if (folded(pair[0]) == "lon") point.lon = pair[1];
      }
    } else if (depth_of_point > 0 && depth == depth_of_point + 1) {
      if (name == "time") field = &points.back().time;
      if (name == "hdop") field = &points.back().hdop;
      if (name == "fix") field = &points.back().fix;
    }
  }

  void close() {
    field = nullptr;
    if (depth-- == depth_of_point) depth_of_point = 0;
  }
};

/// Some loggers write their language's decimal comma.
std::optional<double> decimal_in(std::string text) {
  std::ranges::replace(text, ',', '.');
  return parse_number(trimmed(text));
}

}  // namespace

std::vector<Fix> read_gpx(const TextFile& file) {
  const std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser(
      XML_ParserCreate("UTF-8"), XML_ParserFree);
  GpxText gpx{parser.get()};
  XML_SetUserData(parser.get(), &gpx);
  XML_SetElementHandler(
      parser.get(),
      [](void* self, const char* name, const char** attributes) {
        static_cast<GpxText*>(self)->open(name, attributes);
      },
      [](void* self, const char* /*name*/) { static_cast<GpxText*>(self)->close(); });
  XML_SetCharacterDataHandler(parser.get(), [](void* self, const char* text, int size) {
    if (std::string* field = static_cast<GpxText*>(self)->field) field->append(text, size);
  });
  // XML allows nothing before its declaration, but editors leave blank lines there.
  const std::size_t start = std::min(file.text.find('<'), file.text.size());
  const std::size_t lines_above = std::count(file.text.data(), file.text.data() + start, '\n');
  if (XML_Parse(parser.get(), file.text.data() + start, static_cast<int>(file.text.size() - start),
                1) != XML_STATUS_OK) {
    Source{file.name, lines_above + XML_GetCurrentLineNumber(parser.get())}.fail(
        formatted("this GPX is broken or cut short: {}",
                  XML_ErrorString(XML_GetErrorCode(parser.get()))),
        "Export it again, or end it after its last whole point with </trkseg></trk></gpx>");
  }
  if (gpx.root != "gpx") Source{file.name}.fail("this is XML, but no GPX", "Export it as GPX");

  std::vector<Fix> fixes;
  for (const GpxPoint& point : gpx.points) {
    const Source source{file.name, lines_above + point.line};
    const auto lat = decimal_in(point.lat);
    const auto lng = decimal_in(point.lon);
    if (!lat || !lng || std::abs(*lat) > 90 || std::abs(*lng) > 180)
      source.fail("this point has no latitude and longitude", "Give lat and lon in degrees");
    if (trimmed(point.time).empty() || folded(trimmed(point.fix)) == "none" ||
        (*lat == 0 && *lng == 0))
      continue;
    const auto time = parse_instant(trimmed(point.time));
    if (!time)
      source.fail(excerpt(point.time) + " is no time", "Write it like 2026-05-01T14:30:05Z");
    fixes.push_back(
        {*time, {*lat, *lng}, {}, error_by_dilution(decimal_in(point.hdop).value_or(0))});
  }
  if (fixes.empty()) {
    Source{file.name}.fail("it has no track with times; a planned route has none",
                           "Give the track that was recorded on the drive");
  }
  std::ranges::stable_sort(fixes, {}, &Fix::time);
  fixes.erase(std::ranges::unique(fixes, {}, &Fix::time).begin(), fixes.end());
  return fixes;
}

}  // namespace rulenav
