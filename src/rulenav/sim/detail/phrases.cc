#include "rulenav/sim/detail/phrases.h"

#include <array>
#include <cctype>
#include <ranges>
#include "rulenav/core/text.h"

namespace rulenav {
namespace {

// A repeated alternative is that much likelier.
const std::map<std::string_view, std::string_view>& phrase_table() {
  static const std::map<std::string_view, std::string_view> table{
      {"go",
       "go|go|head|walk|continue|proceed|go straight|go straight|head straight|move forward|"
       "continue straight|keep going|keep walking|travel"},
      {"light", "light|light|light|light|light|traffic light|set of lights|stoplight|lights"},
      {"lights", "lights|lights|lights|traffic lights|sets of lights"},
      {"junction", "intersection|intersection|intersection|corner|junction|cross street"},
      {"junctions", "intersections|intersections|cross streets"},
      {"and", "and|and|and|, then|and then|. then|."},
      {"is", "will be|should be|is"},
      {"your",
       "on your {side}|on your {side}|on the {side}|on the {side}|to your {side}|"
       "on your {side} side|on the {side} hand side"},
      {"corner",
       "on the corner|on the {side} corner|on the {side} corner|on the {side}|"
       "on your {side}|on the {depth} {side} corner|on your {depth} {side} corner|"
       "on the {depth} {side}"},
      {"mark",
       "with {place} {corner}|with {place} {corner}|with {place} {corner}|"
       "where {place} is {corner}|, which has {place} {corner} ,|by {place}"},
      {"two_marks",
       "with {place} and {other} on the corners|with {place} {corner} and {other} "
       "nearby"},
      {"remark",
       "{place} {is} {corner} .|there {is} {place} {corner} .|"
       "you will see {place} {corner} ."},
      {"pass",
       "pass {place} {your} {then}|you will pass {place} {your} .|{go} past {place} {your} "
       "{then}|{go} past {place} {then}|{go} , passing {place} {your} .|"
       "you should see {place} {your} ."},
      {"pass_two", "pass {place} and {other} {then}|{go} past {place} {your} and then {other} ."},
      {"then", ".|.|.|and|, then"},
      {"through", "{go} through|{go} through|{go} through|{go} past|pass|pass through|cross"},
      {"through_one",
       "{through} the {next} {node} {at} {then}|{through} the {next} {node} {at} "
       "{then}|{through} one {node} {at} {then}|at the {next} {node} {at} , "
       "keep straight ."},
      {"through_another",
       "{through} another {node} {at} {then}|{through} one more {node} {at} "
       "{then}|{through} the following {node} {at} {then}|{through_one}"},
      {"through_many",
       "{through} {count} {nodes} {then}|{through} the next {count} {nodes} {then}"},
      {"next", "|next|next|first"},
      {"side_street",
       "pass a side street on the {side} {then}|ignore the street on your {side} .|"
       "{through} the T-intersection {then}|{through} the 3-way intersection {then}"},
      {"turn",
       "turn {way}|turn {way}|turn {way}|make a {way}|take a {way}|make a {way} turn|"
       "you will make a {way}|go {way}"},
      {"reach",
       "{go} to|{go} to|{go} to|{go} until you reach|head down the block to|"
       "{go} all the way to|follow the street to"},
      {"turn_at",
       "{reach} the {nth} {node} {at} {and} {turn} {onto} .|"
       "{reach} the {nth} {node} {at} {and} {turn} {onto} .|"
       "{turn} {onto} at the {nth} {node} {at} .|"
       "at the {nth} {node} {at} , {turn} {onto} .|"
       "when you get to the {nth} {node} {at} , {turn} {onto} ."},
      {"turn_after_blocks", "{go} {count} blocks {and} {turn} {onto} ."},
      {"turn_at_end",
       "{reach} the end of the block {at} {and} {turn} {onto} .|"
       "take the first {way} {onto} {at} .|take your next {way} {onto} {at} ."},
      {"turn_at_tee",
       "{reach} the T-intersection {at} {and} {turn} {onto} .|"
       "{go} until the road ends {and} {turn} {onto} ."},
      {"stop_at",
       "stop at the {nth} {node} {at} .|{reach} the {nth} {node} {at} and stop .|"
       "stop in the middle of the {nth} intersection {at} .|"
       "stop when you reach the {nth} {node} {at} ."},
      {"by",
       "in front of {place} {your}|in front of {place}|at {place} {your}|at {place}|"
       "next to {place} {your}|with {place} {your}|when {place} is {your}"},
      {"before", "just before {place} {your}|right before {place}|a step before {place} {your}"},
      {"after", "just past {place} {your}|right after {place}|just after passing {place} {your}"},
      {"stop_by",
       "stop {near} .|stop {near} .|{go} and stop {near} .|your destination is {near} .|"
       "you will stop {near} ."},
      {"stop_after",
       "take {steps} and stop {near} .|stop {steps} in {near} .|"
       "stop {steps} after the {node} {near} .|{go} {steps} and stop {near} ."},
      {"stop_at_once",
       "stop {near} .|stop just after the {node} {near} .|stop immediately {near} ."
       "|stop right after the intersection {near} .|{stop_after}"},
      {"stop_before",
       "stop {steps} before the next {node} {near} .|"
       "{go} towards the next {node} and stop {steps} before it {near} ."},
      {"stop_at_end",
       "stop just before the next {node} {near} .|"
       "{go} almost to the next {node} and stop {near} .|"
       "stop near the end of the block {near} .|{stop_before}"},
      {"stop_part",
       "stop about {part} down the block {near} .|"
       "{go} {part} down the block and stop {near} .|"
       "stop {part} to the next {node} {near} ."},
      {"too_far",
       "if you reach {place} , you have gone too far .|"
       "if you get to {place} {your} , you've gone too far .|"
       "{place} {is} ahead {your} ."},
      {"beside", "{place} {is} {your} .|there {is} {place} {your} ."}};
  return table;
}

}  // namespace

std::string say_phrase(std::string_view pattern, const PhraseSlots& given, Random& random) {
  const auto choices = std::views::split(pattern, '|') | std::ranges::to<std::vector>();
  std::string_view rest = choices.empty() ? "" : std::string_view(random.pick(choices));
  std::string text;
  for (std::size_t open = 0; (open = rest.find('{')) != std::string_view::npos;) {
    const std::size_t close = rest.find('}');
    const std::string_view slot = rest.substr(open + 1, close - open - 1);
    text += rest.substr(0, open);
    text +=
        given.contains(slot) ? given.at(slot) : say_phrase(phrase_table().at(slot), given, random);
    rest.remove_prefix(close + 1);
  }
  return text + std::string(rest);
}

std::string as_sentences(std::string_view words) {
  std::string text;
  bool at_start = true;
  for (const auto piece : std::views::split(words, ' ')) {
    std::string word(std::from_range, piece);
    if (word.empty()) continue;
    if (word == "." || word == ",") {
      if (text.ends_with(',')) text.pop_back();
    } else if (!text.empty()) {
      text += ' ';
    }
    if (at_start && word[0] >= 'a' && word[0] <= 'z') word[0] += 'A' - 'a';
    at_start = word == ".";
    text += word;
  }
  return text;
}

std::string ordinal(std::size_t number) {
  constexpr std::array kWords{"next", "second", "third", "fourth", "fifth", "sixth", "seventh"};
  if (number <= kWords.size()) return kWords[number - 1];
  constexpr std::array kSuffixes{"th", "st", "nd", "rd"};
  const bool teen = number % 100 / 10 == 1;
  return formatted("{}{}", number, kSuffixes[teen || number % 10 > 3 ? 0 : number % 10]);
}

}  // namespace rulenav
