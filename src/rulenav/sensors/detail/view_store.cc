// A file is a row of records: the key, the contents' fingerprint, their size in hex, and the
// contents in CBOR. A record is found by its key, so a file may be cut anywhere.

#include "rulenav/sensors/detail/view_store.h"

#include <charconv>
#include <fstream>

#include "rulenav/core/hash.h"
#include "rulenav/detection/sign_record.h"

namespace rulenav {

namespace embedded {
std::string_view view_sources();
}

namespace {

constexpr std::size_t kFingerprintDigits = 16;
constexpr std::size_t kSizeDigits = 8;
constexpr std::size_t kHeadOfRecord = 2 * kFingerprintDigits + kSizeDigits;

std::string encoded(const ViewReading& view) {
  const Json signs = record_of(view.signs, Precision::kExact);
  Json covered = Json::array();
  for (const cv::Range& columns : view.covered) covered.push_back({columns.start, columns.end});
  std::string bytes;
  Json::to_cbor({view.size.width, view.size.height, signs, view.tally.counts, view.tally.seconds,
                 view.blind.value_or(""), view.thumbnail.rows,
                 Json::binary({view.thumbnail.datastart, view.thumbnail.dataend}), covered},
                bytes);
  return bytes;
}

ViewReading decoded(std::string_view bytes, const Catalogue& catalogue) {
  const Json fields = Json::from_cbor(bytes);
  ViewReading view{{fields[0].get<int>(), fields[1].get<int>()}, signs_from(fields[2], catalogue)};
  fields[3].get_to(view.tally.counts);
  fields[4].get_to(view.tally.seconds);
  if (const auto blind = fields[5].get<std::string>(); !blind.empty()) view.blind = blind;
  if (const std::vector<std::uint8_t>& pixels = fields[7].get_binary(); !pixels.empty())
    view.thumbnail = cv::Mat(pixels, true).reshape(3, fields[6].get<int>());
  for (const Json& columns : fields[8])
    view.covered.emplace_back(columns[0].get<int>(), columns[1].get<int>());
  return view;
}

/// Empty if there is no such file.
std::string records_in(const fs::path& file) {
  std::ostringstream records;
  records << std::ifstream(file, std::ios::binary).rdbuf();
  return std::move(records).str();
}

std::optional<std::string_view> find_record(std::string_view records, std::string_view key) {
  for (std::size_t at = records.find(key);
       at != std::string_view::npos && at + kHeadOfRecord < records.size();
       at = records.find(key, at + 1)) {
    const std::string_view digits = records.substr(at + 2 * kFingerprintDigits, kSizeDigits);
    std::size_t size = 0;
    std::from_chars(digits.begin(), digits.end(), size, 16);
    const std::string_view contents = records.substr(at + kHeadOfRecord, size);
    if (records.substr(at + kFingerprintDigits).starts_with(fingerprint_of({contents})))
      return contents;
  }
  return std::nullopt;
}

}  // namespace

ViewStore::ViewStore(fs::path folder, const Catalogue& catalogue)
    : folder_(std::move(folder)),
      catalogue_(&catalogue),
      version_(fingerprint_of({catalogue.to_text(), embedded::view_sources()})) {}

ViewReading ViewStore::get(const std::string& key, const std::function<ViewReading()>& read) const {
  const std::string own_key = fingerprint_of({version_, key});
  const fs::path file = folder_ / formatted("{:03x}.cbor", hash_of(own_key) % kFiles);
  std::string records = records_in(file);
  if (const auto stored = find_record(records, own_key)) return decoded(*stored, *catalogue_);

  ViewReading view = read();
  const std::scoped_lock lock(mutex_);
  // If another has read it meanwhile, all take that one's seconds.
  records = records_in(file);
  if (const auto stored = find_record(records, own_key)) return decoded(*stored, *catalogue_);
  const std::string contents = encoded(view);
  std::string record =
      formatted("{}{}{:08x}{}", own_key, fingerprint_of({contents}), contents.size(), contents);
  const bool full = records.size() + record.size() > kLargestFile;
  if (full) record.insert(0, records, records.size() / 2);
  std::error_code ignored;
  fs::create_directories(folder_, ignored);
  std::ofstream(file, std::ios::binary | (full ? std::ios::trunc : std::ios::app)) << record;
  return view;
}

}  // namespace rulenav
