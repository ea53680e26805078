#include "rulenav/core/version.h"
#include "rulenav/osm/edits.h"

namespace rulenav::osm {
namespace {

/// For an attribute in double quotes.
std::string xml_text(std::string_view text) {
  std::string safe;
  for (const char c : text) {
    if (std::string_view("&<>\"\t\n\r").contains(c)) {
      safe += formatted("&#{};", int{c});
    } else if (static_cast<unsigned char>(c) >= ' ') {
      safe += c;
    }
  }
  return safe;
}

std::string xml_of(const Tags::Entries& tags) {
  std::string text;
  for (const auto& [key, value] : tags)
    text += formatted("    <tag k=\"{}\" v=\"{}\"/>\n", xml_text(key), xml_text(value));
  return text;
}

/// Those that do not fit are left out.
void add_fixme(const std::set<std::string>& notes, Tags::Entries& tags) {
  constexpr std::size_t kLongestValue = 255;
  for (const std::string& note : notes) {
    std::string& fixme = tags["fixme"];
    const std::string longer = fixme.empty() ? note : formatted("{}; {}", fixme, note);
    if (!fixme.contains(note) && longer.size() <= kLongestValue) fixme = longer;
  }
}

}  // namespace

JosmFile josm_file(const Extract& extract, std::span<const Edit> edits, bool checked) {
  std::map<OsmId, Tags::Entries> changed;
  std::set<OsmId> ways;
  std::string relations;
  OsmId new_id = 0;
  for (const Edit& edit : edits) {
    for (const auto& [way, tags] : edit.tags) {
      Tags::Entries& own =
          changed.try_emplace(way, extract.highways().at(way).tags.entries()).first->second;
      for (const auto& [key, value] : tags) own[key] = value;
      add_fixme(edit.notes, own);
      ways.insert(way);
    }
    for (const Relation& relation : edit.restrictions) {
      relations += formatted("  <relation id=\"{}\" action=\"modify\">\n", --new_id);
      for (const auto& [type, id, role] : relation.members) {
        relations += formatted("    <member type=\"{}\" ref=\"{}\" role=\"{}\"/>\n",
                               type == 'w' ? "way" : "node", id, role);
        if (type == 'w') ways.insert(id);
      }
      Tags::Entries tags = relation.tags.entries();
      add_fixme(edit.notes, tags);
      relations += xml_of(tags) + "  </relation>\n";
    }
  }

  // JOSM opens no object without a version.
  bool has_versions = true;
  const auto version_of = [&](char type, OsmId id) {
    has_versions = has_versions && extract.version(type, id);
    return extract.version(type, id).value_or(1);
  };
  std::set<OsmId> nodes;
  std::string body;
  for (const OsmId id : ways) {
    const Way& way = extract.highways().at(id);
    body += formatted("  <way id=\"{}\" version=\"{}\"{}>\n", id, version_of('w', id),
                      changed.contains(id) ? " action=\"modify\"" : "");
    for (const OsmId node : way.nodes) body += formatted("    <nd ref=\"{}\"/>\n", node);
    body += xml_of(changed.contains(id) ? changed[id] : way.tags.entries()) + "  </way>\n";
    nodes.insert_range(way.nodes);
  }
  std::string head;
  for (const OsmId id : nodes) {
    const std::optional<LatLng> place = extract.location(id);
    if (!place) continue;
    const std::string tags = xml_of(extract.tags_of_node(id).entries());
    head += formatted("  <node id=\"{}\" version=\"{}\" lat=\"{:.7f}\" lon=\"{:.7f}\"{}>\n", id,
                      version_of('n', id), place->lat, place->lng,
                      tags.empty() ? "/" : ">\n" + tags + "  </node");
  }
  const char* if_it_can_be = checked ? "true" : "false";
  return {
      formatted("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                "<osm version=\"0.6\" generator=\"rulenav {}\" upload=\"{}\">\n{}{}{}</osm>\n",
                program_version(), has_versions ? if_it_can_be : "never", head, body, relations),
      has_versions};
}

}  // namespace rulenav::osm
