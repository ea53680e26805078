#include "rulenav/benchmark/injection_record.h"

#include "rulenav/core/hash.h"
#include "rulenav/core/ownership.h"
#include "rulenav/core/version.h"
#include "rulenav/rules/rules_io.h"

namespace rulenav {

bool InjectionRecord::is_about(const Rules& rules, const Graph& graph) const {
  return std::ranges::contains(postings, fingerprint_of_signs(rules, graph));
}

std::string fingerprint_of_signs(const Rules& rules, const Graph& graph) {
  return fingerprint_of({postings_text(rules, graph)});
}

std::optional<InjectionRecord> read_injection_record(const fs::path& place) {
  if (!fs::exists(place / kInjectionFile)) return std::nullopt;
  InjectionRecord record;
  with_json(read_text(place / kInjectionFile), [&](const JsonValue& json) {
    json.check_format();
    record.finished = json.at("finished").boolean();
    for (const JsonValue& item : json.at("postings").items())
      record.postings.push_back(item.text());
    record.source = json.at("source").text();
    record.eye_height = json.at("eye_height").number();
    record.range = json.at("range").number();
    record.panoramas = json.at("panoramas").integer();
    for (const char* key : {"road_mask", "synthesis", "score_model", "artwork"}) {
      if (const auto method = json.find(key)) record.methods[key] = method->text();
    }
    if (record.eye_height <= 0 || record.range <= 0 || record.range > 1000) {
      json.source().fail("its eye height or range is impossible",
                         "Delete it, and run `rulenav inject` again");
    }
  });
  return record;
}

void write_injection_record(const fs::path& place, const InjectionRecord& record,
                            const Json& account) {
  Json json{{"format", kFormatVersion},    {"rulenav", program_version()},
            {"finished", record.finished}, {"postings", record.postings},
            {"source", record.source},     {"eye_height", record.eye_height},
            {"range", record.range},       {"panoramas", record.panoramas}};
  json.update(record.methods);
  json.update(account);
  write_output(place / kInjectionFile, json_text(json, 1) + '\n', json_with({"postings"}));
}

}  // namespace rulenav
