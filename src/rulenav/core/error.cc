#include "rulenav/core/error.h"

#include <iostream>
#include "rulenav/core/text.h"

namespace rulenav {

Error::Error(std::string_view problem, std::string_view remedy)
    : std::runtime_error(formatted("{}. {}.", problem, remedy)) {}

void Source::fail(std::string_view problem, std::string_view remedy) const {
  const std::string place = line == 0 ? file : formatted("{}:{}", file, line);
  throw Error(formatted("{}: {}", place, problem), remedy);
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t kLongest = 60;
  return formatted("{:?}{}", text.substr(0, kLongest), text.size() > kLongest ? "..." : "");
}

void warn(std::string_view message) { std::cerr << formatted("warning: {}\n", message); }

}  // namespace rulenav
