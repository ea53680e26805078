#include "rulenav/osm/detail/overpass.h"

#include <ranges>

#include "rulenav/core/json.h"

namespace rulenav::osm {
namespace {

std::vector<JsonValue> items_of(const JsonValue& element, std::string_view key) {
  const auto list = element.find(key);
  return list ? list->items() : std::vector<JsonValue>();
}

Tags tags_of(const JsonValue& element) {
  Tags::Entries entries;
  if (const auto tags = element.find("tags")) {
    for (const JsonValue& tag : tags->members()) entries[tag.key()] = trimmed(tag.text());
  }
  return Tags(std::move(entries));
}

/// `out geom` has null for a point that is outside its box.
void add_point(OsmId id, const JsonValue& point, Tags tags, Extract& extract) {
  if (!point.raw().is_null() && point.find("lat"))
    extract.add_node(id, {point.at("lat").number(), point.at("lon").number()}, std::move(tags));
}

void add_element(const JsonValue& element, Extract& extract) {
  const std::string type = element.at("type").text();
  if (const auto version = element.find("version"))
    extract.add_version(type[0], element.at("id").integer(), version->id());
  if (type == "node") {
    add_point(element.at("id").integer(), element, tags_of(element), extract);
  } else if (type == "way") {
    Way way{element.at("id").integer(), tags_of(element)};
    for (const JsonValue& node : items_of(element, "nodes")) way.nodes.push_back(node.integer());
    for (const auto& [id, point] : std::views::zip(way.nodes, items_of(element, "geometry")))
      add_point(id, point, {}, extract);
    extract.add_way(std::move(way));
  } else if (type == "relation") {
    Relation relation{element.at("id").integer(), tags_of(element)};
    for (const JsonValue& member : items_of(element, "members")) {
      relation.members.push_back(
          {member.at("type").text()[0], member.at("ref").integer(), member.at("role").text()});
    }
    extract.add_relation(std::move(relation));
  }
}

}  // namespace

void check_overpass_remark(std::string_view remark, const Source& source) {
  if (!remark.contains("error")) return;
  source.fail("Overpass broke its answer off, with " + excerpt(trimmed(remark)),
              "Ask for a smaller area, or raise the query's timeout");
}

void read_overpass_json(const TextFile& file, Extract& extract) {
  with_json(file, [&](const JsonValue& root) {
    const auto elements = root.find("elements");
    if (!elements)
      root.source().fail("it has no OpenStreetMap elements; GeoJSON has lost them",
                         kOverpassRemedy);
    if (const auto remark = root.find("remark")) check_overpass_remark(remark->text(), {file.name});
    for (const JsonValue& element : elements->items()) add_element(element, extract);
  });
}

}  // namespace rulenav::osm
