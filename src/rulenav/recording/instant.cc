#include "rulenav/recording/instant.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <sstream>

#include "rulenav/core/text.h"

namespace rulenav {

std::optional<double> parse_instant(std::string_view text) {
  constexpr std::size_t kLongest = 48;
  if (text.size() > kLongest) return std::nullopt;
  std::string upper(trimmed(text));
  for (char& c : upper) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  for (const char* pattern : {"%Y-%m-%dT%H:%M:%S", "%Y-%m-%d %H:%M:%S", "%Y/%m/%d %H:%M:%S",
                              "%Y:%m:%d %H:%M:%S", "%Y%m%dT%H%M%S"}) {
    std::istringstream stream(upper + '\n');
    std::chrono::sys_seconds whole;
    if (!(stream >> std::chrono::parse(pattern, whole))) continue;
    auto seconds = static_cast<double>(whole.time_since_epoch().count());
    if (stream.peek() == '.' || stream.peek() == ',') {
      stream.get();
      for (double unit = 0.1; std::isdigit(stream.peek()) != 0; unit /= 10)
        seconds += unit * (stream.get() - '0');
    }
    std::string zone;
    std::getline(stream, zone);
    std::erase_if(zone, [](char c) { return c == ' ' || c == ':'; });
    if (zone.empty() || zone == "Z" || zone == "UTC" || zone == "GMT") return seconds;
    // Such as +02 or -0330.
    if (zone.size() == 3) zone += "00";
    if (zone.size() != 5 || !std::string_view("+-").contains(zone[0]) ||
        zone.find_first_not_of("0123456789", 1) != std::string::npos)
      return std::nullopt;
    const int minutes = 60 * std::stoi(zone.substr(1, 2)) + std::stoi(zone.substr(3));
    return seconds - 60.0 * (zone[0] == '+' ? minutes : -minutes);
  }
  return std::nullopt;
}

std::string instant_text(double unix_time) {
  constexpr double kYear9999 = 2.53e11;
  const std::chrono::seconds whole(std::llround(std::clamp(unix_time, 0.0, kYear9999)));
  return formatted("{:%FT%TZ}", std::chrono::sys_seconds(whole));
}

}  // namespace rulenav
