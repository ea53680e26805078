// GPMF is a tree of entries. Each has a key of four letters, a type, the size of a sample and their
// number, and then its big-endian data, padded to four bytes. Type 0 holds further entries.

#include "rulenav/recording/detail/gopro.h"

#include <map>

#include "rulenav/recording/detail/gpx.h"

namespace rulenav {
namespace {

struct GpmfEntry {
  std::size_t sample_size = 0;
  std::string_view data;
};
using GpmfEntries = std::multimap<std::string_view, GpmfEntry>;

/// Past the end, bytes are missing and not read.
std::uint32_t big_endian(std::string_view bytes, std::size_t at, std::size_t size) {
  std::uint32_t value = 0;
  for (const unsigned char byte : bytes.substr(std::min(at, bytes.size()), size))
    value = value << 8U | byte;
  return value;
}

GpmfEntries entries_in(std::string_view bytes) {
  constexpr std::size_t kHeader = 8;
  GpmfEntries entries;
  while (bytes.size() >= kHeader) {
    const std::size_t sample_size = big_endian(bytes, 5, 1);
    const std::size_t size = sample_size * big_endian(bytes, 6, 2);
    if (size > bytes.size() - kHeader) break;
    entries.insert({bytes.substr(0, 4), {sample_size, bytes.substr(kHeader, size)}});
    bytes.remove_prefix(std::min(kHeader + (size + 3) / 4 * 4, bytes.size()));
  }
  return entries;
}

auto all_named(const GpmfEntries& entries, std::string_view key) {
  const auto [first, last] = entries.equal_range(key);
  return std::ranges::subrange(first, last) | std::views::values;
}

/// GPS5 has five 32-bit numbers, with the lock and the dilution beside it. GPS9 has seven, and then
/// those two in 16 bits each.
std::vector<Fix> fixes_of(const GpmfEntries& stream, std::string_view key, double start,
                          double duration) {
  const auto named = [&](std::string_view own) {
    return stream.contains(own) ? stream.find(own)->second : GpmfEntry();
  };
  const bool is_gps9 = key == "GPS9";
  const auto [size, samples] = named(key);
  const double scale = big_endian(named("SCAL").data, 0, 4);
  if (size != (is_gps9 ? 32 : 20) || scale == 0) return {};
  std::vector<Fix> fixes;
  for (std::size_t at = 0; at < samples.size(); at += size) {
    const auto degrees = [&](std::size_t offset) {
      return static_cast<std::int32_t>(big_endian(samples, at + offset, 4)) / scale;
    };
    const auto lock =
        is_gps9 ? big_endian(samples, at + 30, 2) : big_endian(named("GPSF").data, 0, 4);
    const double hundredths =
        is_gps9 ? big_endian(samples, at + 28, 2) : big_endian(named("GPSP").data, 0, 2);
    if (lock < 2 || std::abs(degrees(0)) > 90 || std::abs(degrees(4)) > 180) continue;
    fixes.push_back(
        {start + duration * static_cast<double>(at) / static_cast<double>(samples.size()),
         {degrees(0), degrees(4)},
         {},
         error_by_dilution(hundredths / 100)});
  }
  return fixes;
}

}  // namespace

std::vector<Fix> gopro_fixes(std::string_view packet, double start, double duration) {
  const GpmfEntries devices = entries_in(packet);
  // A camera that writes both has the same fixes in each.
  for (const std::string_view key : {"GPS9", "GPS5"}) {
    for (const GpmfEntry& device : all_named(devices, "DEVC")) {
      const GpmfEntries streams = entries_in(device.data);
      for (const GpmfEntry& stream : all_named(streams, "STRM")) {
        if (auto fixes = fixes_of(entries_in(stream.data), key, start, duration); !fixes.empty())
          return fixes;
      }
    }
  }
  return {};
}

}  // namespace rulenav
