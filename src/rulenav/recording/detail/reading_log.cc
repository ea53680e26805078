#include "rulenav/recording/detail/reading_log.h"

#include "rulenav/core/hash.h"
#include "rulenav/core/version.h"
#include "rulenav/detection/sign_record.h"

namespace rulenav {
namespace {

constexpr std::string_view kCheckKey = R"(,"check":")";

/// Closes a line's open object with a checksum, of the line and of the picture that was read.
std::string with_check(std::string_view open_object, std::string_view picture) {
  return formatted(R"({}{}{}"}})", open_object, kCheckKey, fingerprint_of({open_object, picture}));
}

}  // namespace

ReadingLog::ReadingLog(const fs::path& file, const std::string& fingerprint,
                       const Catalogue& catalogue)
    : file_(file), catalogue_(&catalogue), stored_(file) {
  const std::string header =
      json_text(Json{{"format", kWatchFormatVersion}, {"readings_of", fingerprint}});
  whole_bytes_ = header.size() + 1;
  if (std::string line; std::getline(stored_, line) && line == header && !stored_.eof()) return;
  write_atomically(file, header + '\n');
  start_writing();
}

void ReadingLog::start_writing() {
  stored_.close();
  fs::resize_file(file_, whole_bytes_);
  stream_.open(file_, std::ios::app);
}

ViewReading ReadingLog::parse(const Json& line) const {
  ViewReading reading{.size = {line.at("size").at(0), line.at("size").at(1)}};
  if (line.contains("unusable")) reading.blind = line["unusable"];
  reading.signs = signs_from(line.at("signs"), *catalogue_);
  return reading;
}

std::optional<ViewReading> ReadingLog::recall(std::size_t frame, std::string_view picture) {
  if (!stored_.is_open()) return std::nullopt;
  // A kill may have cut the last line short.
  if (std::string text;
      std::getline(stored_, text) && !stored_.eof() &&
      text == with_check(std::string_view(text).substr(0, text.rfind(kCheckKey)), picture)) {
    if (const Json line = parsed_json(text); line.at("frame") == frame) {
      whole_bytes_ += text.size() + 1;
      return parse(line);
    }
  }
  start_writing();
  return std::nullopt;
}

ViewReading ReadingLog::store(std::size_t frame, std::string_view picture,
                              const ViewReading& reading) {
  Json line{{"frame", frame},
            {"size", {reading.size.width, reading.size.height}},
            {"signs", record_of(reading.signs, Precision::kRounded)}};
  if (reading.blind) line["unusable"] = *reading.blind;
  std::string text = json_text(line);
  text.pop_back();
  if (!(stream_ << with_check(text, picture) << '\n' << std::flush))
    Source{file_}.fail("it cannot be written", "Check the free space");
  return parse(line);
}

}  // namespace rulenav
