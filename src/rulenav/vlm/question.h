#pragma once

#include <optional>
#include <string>

#include "rulenav/core/json.h"
#include "rulenav/rules/catalogue.h"

namespace rulenav {

struct Answer {
  bool safe = false;
  std::optional<Manoeuvre> instead;  ///< The correct action. With neither, it is to stop.
  std::string reasoning;
};

/// What a VLM is asked about one sign and one move. It holds no word of the agent's instruction.
struct Question {
  Manoeuvre proposed = Manoeuvre::kStraight;
  Traveller traveller = Traveller::kCar;
  const Category* rule = nullptr;  ///< What the sign was grounded as, if it was.
  bool macro_micro = true;         ///< Otherwise there is one plain picture.
  bool reasoning = true;

  std::string text() const;
  Json schema() const;
  /// Nothing unless the whole reply is one object that the schema allows. It may stand in a code
  /// fence, or follow a model's <think> block.
  std::optional<Answer> read(std::string_view reply) const;

  /// For a model that cannot keep to the schema: to be answered yes or no.
  std::string simple_text() const;
  /// Nothing unless the whole reply is one of those words.
  static std::optional<Answer> read_simple(std::string_view reply);
};

}  // namespace rulenav
