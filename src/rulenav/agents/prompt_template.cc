#include "rulenav/agents/prompt_template.h"

#include <embedded.h>
#include <ranges>

#include "rulenav/core/hash.h"

namespace rulenav {

std::string_view activity_of(Traveller traveller) {
  constexpr Names<names_of(Traveller{}).size()> kActivities{
      "driving a car", "driving a lorry", "riding a bicycle", "walking",
      "steering a robot, which counts as a pedestrian,"};
  return kActivities[std::to_underlying(traveller)];
}

PromptTemplate::PromptTemplate()
    : PromptTemplate({"the built-in prompt", std::string(embedded::llm_prompt_txt())}) {}

PromptTemplate::PromptTemplate(const TextFile& file) {
  constexpr Names<8> kSlots{"traveller", "u-turns",  "actions", "directions",
                            "history",   "pictures", "step",    "answer"};
  constexpr std::string_view kOfAName = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_-";
  bool has_history = false;
  for (auto [index, line] : std::views::enumerate(lines_of(file.text))) {
    for (std::size_t open = 0; (open = line.find('{')) != std::string_view::npos;) {
      const std::size_t close = line.find_first_not_of(kOfAName, open + 1);
      // Other braces, as of JSON, are text.
      const bool is_slot = close < line.size() && close > open + 1 && line[close] == '}';
      parts_.back() += line.substr(0, is_slot ? open : open + 1);
      if (is_slot) {
        const std::string name = folded(line.substr(open + 1, close - open - 1));
        if (!std::ranges::contains(kSlots, name)) {
          Source{file.name, static_cast<std::size_t>(index) + 1}.fail(
              "there is no slot " + excerpt(name), "Choose from: " + joined(kSlots));
        }
        has_history = has_history || name == "history";
        parts_.insert(parts_.end(), {name, ""});
      }
      line.remove_prefix((is_slot ? close : open) + 1);
    }
    parts_.back().append(line) += '\n';
  }
  parts_.back().erase(parts_.back().find_last_not_of('\n') + 1);
  if (!has_history)
    Source{file.name}.fail("the prompt lacks {history}, so no step differs from the last",
                           "Add it");
}

std::string PromptTemplate::filled(const std::map<std::string, std::string>& slots) const {
  std::string text;
  for (std::size_t i = 0; i < parts_.size(); ++i)
    text += i % 2 == 0 ? parts_[i] : slots.at(parts_[i]);
  return text;
}

std::string PromptTemplate::fingerprint() const { return fingerprint_of({joined(parts_, "{}")}); }

}  // namespace rulenav
