#include "rulenav/net/chat_model.h"

#include "rulenav/core/text.h"

namespace rulenav {

Tokens tokens_in(const JsonValue& record) {
  const auto tokens = record.find("tokens");
  if (!tokens) return {};
  return {static_cast<std::size_t>(tokens->at("prompt").integer()),
          static_cast<std::size_t>(tokens->at("answer").integer())};
}

std::string_view answer_in(std::string_view reply) {
  constexpr std::string_view kEndOfThought = "</think>";
  reply = trimmed(reply);
  // In a whole JSON object, the tag is only quoted.
  if (const std::size_t end = reply.find(kEndOfThought);
      end != std::string_view::npos && !nlohmann::json::accept(reply)) {
    reply = trimmed(reply.substr(end + kEndOfThought.size()));
  } else if (reply.starts_with("<think>")) {
    return {};
  }
  if (reply.size() >= 6 && reply.starts_with("```") && reply.ends_with("```")) {
    reply = reply.substr(3, reply.size() - 6);
    if (reply.starts_with("json")) reply.remove_prefix(4);
  }
  return trimmed(reply);
}

}  // namespace rulenav
