#include "rulenav/core/error.h"

#include <format>
#include <iostream>

namespace rulenav {

Error::Error(std::string_view problem, std::string_view remedy)
    : std::runtime_error(std::format("{}. {}.", problem, remedy)) {}

void Source::fail(std::string_view problem, std::string_view remedy) const {
  const std::string place = line == 0 ? file : std::format("{}:{}", file, line);
  throw Error(std::format("{}: {}", place, problem), remedy);
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t kLongest = 60;
  return std::format("{:?}{}", text.substr(0, kLongest), text.size() > kLongest ? "..." : "");
}

void warn(std::string_view message) { std::cerr << std::format("warning: {}\n", message); }

}  // namespace rulenav
