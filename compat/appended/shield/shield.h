// Programs may unpack an objection into the two members that it had.
template <>
struct std::tuple_size<rulenav::Objection> : std::integral_constant<std::size_t, 2> {};
template <std::size_t I>
struct std::tuple_element<I, rulenav::Objection> : std::type_identity<std::string> {};

namespace rulenav {

template <std::size_t I, class O>
  requires std::same_as<std::remove_cvref_t<O>, Objection>
auto&& get(O&& objection) {
  return std::forward_like<O>(I == 0 ? objection.sign : objection.reason);
}

}  // namespace rulenav
