#include "rulenav/osm/detail/xml.h"

#include <archive.h>
#include <expat.h>
#include <memory>

#include "rulenav/osm/detail/overpass.h"

namespace rulenav::osm {
namespace {

class Attributes {
 public:
  Attributes(const char** pairs, Source source) : pairs_(pairs), source_(std::move(source)) {}

  std::string_view operator[](std::string_view name) const {
    for (const char** pair = pairs_; *pair != nullptr; pair += 2) {
      if (name == pair[0]) return pair[1];
    }
    return {};
  }

  OsmId id(std::string_view name) const {
    const auto number = parse_number((*this)[name]);
    if (!number || *number != std::floor(*number) || std::abs(*number) > 0x1p53)
      source_.fail(formatted("{} is no id", excerpt((*this)[name])), "Export the map again");
    return static_cast<OsmId>(*number);
  }

  std::optional<LatLng> location() const {
    const auto lat = parse_number((*this)["lat"]);
    const auto lng = parse_number((*this)["lon"]);
    return lat && lng ? std::optional(LatLng{*lat, *lng}) : std::nullopt;
  }

 private:
  const char** pairs_;
  Source source_;
};

class XmlReader {
 public:
  explicit XmlReader(Extract& extract) : extract_(&extract) {
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(
        parser_.get(),
        [](void* self, const char* name, const char** attributes) {
          guarded(self, [&](XmlReader& reader) { reader.open(name, {attributes, reader.here()}); });
        },
        [](void* self, const char* name) {
          guarded(self, [&](XmlReader& reader) { reader.close(name); });
        });
    XML_SetCharacterDataHandler(parser_.get(), [](void* self, const char* text, int size) {
      guarded(self, [&](XmlReader& reader) {
        if (reader.remark_ && reader.remark_->size() < kLongestRemark)
          reader.remark_->append(text, size);
      });
    });
  }

  void parse(std::span<const char> bytes, bool last) {
    const auto status =
        XML_Parse(parser_.get(), bytes.data(), static_cast<int>(bytes.size()), last ? 1 : 0);
    if (failure_) std::rethrow_exception(failure_);
    if (status == XML_STATUS_OK) return;
    here().fail(formatted("the XML is faulty at line {}: {}", here().line,
                          XML_ErrorString(XML_GetErrorCode(parser_.get()))),
                "Download or export it again");
  }

 private:
  static constexpr std::size_t kLongestRemark = 1000;
  static constexpr int kDeepest = 16;

  /// An exception must not pass through expat, which is C.
  static void guarded(void* self, const auto& step) {
    XmlReader& reader = *static_cast<XmlReader*>(self);
    try {
      if (!reader.failure_) step(reader);
    } catch (...) {
      reader.failure_ = std::current_exception();
      XML_StopParser(reader.parser_.get(), XML_FALSE);
    }
  }

  Source here() const { return {extract_->source().file, XML_GetCurrentLineNumber(parser_.get())}; }

  void open(std::string_view name, const Attributes& attributes) {
    ++depth_;
    if ((depth_ == 1 && name != "osm") || depth_ > kDeepest)
      here().fail("this is no map, but XML of another kind or a file of changes", kOverpassRemedy);
    if (depth_ == 2) {
      if (name == "remark") remark_ = "";
      object_.reset();
      const bool deleted = attributes["action"] == "delete" || attributes["visible"] == "false";
      if (!deleted && (name == "node" || name == "way" || name == "relation")) {
        object_ = {attributes.id("id"), attributes.location()};
        extract_->add_version(name[0], object_->id, attributes["version"]);
      }
    } else if (depth_ == 3 && object_ && name == "tag") {
      object_->tags[std::string(attributes["k"])] = trimmed(attributes["v"]);
    } else if (depth_ == 3 && object_ && name == "nd") {
      object_->nodes.push_back(attributes.id("ref"));
      if (const auto location = attributes.location())
        extract_->add_node(object_->nodes.back(), *location);
    } else if (depth_ == 3 && object_ && name == "member" && !attributes["type"].empty()) {
      object_->members.push_back(
          {attributes["type"].front(), attributes.id("ref"), std::string(attributes["role"])});
    }
  }

  void close(std::string_view name) {
    if (depth_-- != 2) return;
    if (const auto remark = std::exchange(remark_, std::nullopt))
      check_overpass_remark(*remark, here());
    if (!object_) return;
    auto& [id, location, tags, nodes, members] = *object_;
    if (name == "way") {
      extract_->add_way({id, Tags(std::move(tags)), std::move(nodes)});
    } else if (name == "relation") {
      extract_->add_relation({id, Tags(std::move(tags)), std::move(members)});
    } else if (location) {
      extract_->add_node(id, *location, Tags(std::move(tags)));
    }
  }

  struct Object {
    OsmId id = 0;
    std::optional<LatLng> location;
    Tags::Entries tags;
    std::vector<OsmId> nodes;
    std::vector<Member> members;
  };

  Extract* extract_;
  std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser_{XML_ParserCreate(nullptr),
                                                                       XML_ParserFree};
  int depth_ = 0;
  std::optional<Object> object_;
  std::optional<std::string> remark_;
  std::exception_ptr failure_;
};

}  // namespace

void read_xml(const fs::path& file, Extract& extract) {
  constexpr std::size_t kBlockBytes = 1U << 16U;
  const std::unique_ptr<archive, decltype(&archive_read_free)> stream(archive_read_new(),
                                                                      archive_read_free);
  archive_read_support_filter_gzip(stream.get());
  archive_read_support_filter_bzip2(stream.get());
  archive_read_support_format_raw(stream.get());
  const auto check = [&](auto result) {
    if (result >= 0) return result;
    const char* cause = archive_error_string(stream.get());
    Source{file}.fail(formatted("cannot read it: {}", cause != nullptr ? cause : "it is damaged"),
                      "Download or export it again");
  };
  archive_entry* entry = nullptr;
  check(archive_read_open_filename(stream.get(), fs::absolute(file).c_str(), kBlockBytes));
  check(archive_read_next_header(stream.get(), &entry));
  XmlReader reader(extract);
  std::vector<char> block(kBlockBytes);
  for (std::size_t size = 1; size > 0;) {
    size = check(archive_read_data(stream.get(), block.data(), block.size()));
    reader.parse(std::span(block).first(size), size == 0);
  }
}

}  // namespace rulenav::osm
