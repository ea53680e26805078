#include "rulenav/core/hash.h"

#include <xxhash.h>
#include "rulenav/core/text.h"

namespace rulenav {

std::uint64_t hash_of(std::string_view bytes, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

std::string fingerprint_of(std::initializer_list<std::string_view> parts) {
  std::uint64_t hash = 0;
  for (const std::string_view part : parts) hash = hash_of(part, hash);
  return formatted("{:016x}", hash);
}

}  // namespace rulenav
