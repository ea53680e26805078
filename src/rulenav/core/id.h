#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>

namespace rulenav {

/// An index that cannot be mixed up with one of another kind. The default value is "none".
template <class Tag>
class Id {
 public:
  constexpr Id() = default;
  constexpr explicit Id(std::size_t index) : value_(static_cast<std::uint32_t>(index)) {}

  constexpr std::size_t index() const { return value_; }
  constexpr explicit operator bool() const { return value_ != kNone; }
  constexpr auto operator<=>(const Id&) const = default;

 private:
  static constexpr std::uint32_t kNone = std::numeric_limits<std::uint32_t>::max();
  std::uint32_t value_ = kNone;
};

}  // namespace rulenav

template <class Tag>
struct std::hash<rulenav::Id<Tag>> {  // NOLINT(bugprone-std-namespace-modification): allowed
  std::size_t operator()(rulenav::Id<Tag> id) const noexcept { return id.index(); }
};
