#pragma once

#include <map>

#include "rulenav/core/files.h"
#include "rulenav/rules/manoeuvre.h"

namespace rulenav {

/// As in "You are driving a car".
std::string_view activity_of(Traveller traveller);

/// The `llm` agent's prompt, with slots such as {directions}. docs/questions.md lists them.
class PromptTemplate {
 public:
  /// The built-in one.
  PromptTemplate();
  /// Refuses an unknown slot, and a text without {history}.
  explicit PromptTemplate(const TextFile& file);

  /// What goes into a slot is never searched for others.
  std::string filled(const std::map<std::string, std::string>& slots) const;
  std::string fingerprint() const;

 private:
  /// Texts, with the name of a slot between each two.
  std::vector<std::string> parts_{""};
};

}  // namespace rulenav
