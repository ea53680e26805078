#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

#include "rulenav/core/error.h"
#include "rulenav/core/text.h"

namespace rulenav {

template <std::size_t N>
using Names = std::array<std::string_view, N>;

/// An enum whose values users spell out. `names_of(E)` lists them in the order of their values.
template <class E>
concept Named = requires(E value) { names_of(value); };

template <Named E>
std::string_view name_of(E value) {
  return names_of(value)[static_cast<std::size_t>(value)];
}

template <Named E>
std::optional<E> find_named(std::string_view text) {
  const std::string wanted = folded(text);
  const auto names = names_of(E{});
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (folded(names[i]) == wanted) return static_cast<E>(i);
  }
  return std::nullopt;
}

template <Named E>
E parse_named(std::string_view text, const Source& source) {
  if (const auto value = find_named<E>(text)) return *value;
  source.fail(excerpt(text) + " is not a known value", "Use one of: " + joined(names_of(E{})));
}

}  // namespace rulenav
