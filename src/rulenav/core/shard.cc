#include "rulenav/core/shard.h"

#include <cmath>

#include "rulenav/core/error.h"
#include "rulenav/core/text.h"

namespace rulenav {

Shard Shard::parse(std::string_view text) {
  constexpr double kMostShards = 100'000;
  const std::size_t slash = std::min(text.find('/'), text.size());
  const double index = parse_number(text.substr(0, slash)).value_or(-1);
  const double count = parse_number(text.substr(std::min(slash + 1, text.size()))).value_or(0);
  if (index < 0 || index >= count || count > kMostShards || index != std::floor(index) ||
      count != std::floor(count)) {
    throw Error(excerpt(text) + " is no shard",
                "Give i/n, with i from 0 to n - 1 and n up to 100000");
  }
  return {static_cast<std::size_t>(index), static_cast<std::size_t>(count)};
}

std::string Shard::text() const { return formatted("{}/{}", index, count); }

}  // namespace rulenav
