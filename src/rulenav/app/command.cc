#include "rulenav/app/command.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>
#include <utility>

#include "rulenav/core/parallel.h"

namespace rulenav::app {
namespace {

using enum Option::Type;

std::vector<std::string> texts_of(const Value& value) {
  if (const auto* list = std::get_if<std::vector<std::string>>(&value)) return *list;
  if (const auto* number = std::get_if<double>(&value)) return {formatted("{}", *number)};
  if (const auto* text = std::get_if<std::string>(&value)) return {*text};
  throw std::invalid_argument("it takes a value, and not True or False");
}

std::string text_of(const Value& value) {
  std::vector<std::string> texts = texts_of(value);
  if (texts.size() != 1) throw std::invalid_argument("it takes one value");
  return std::move(texts.front());
}

[[noreturn]] void fail_usage(const std::string& problem) {
  throw Error(problem, "`rulenav COMMAND --help-all` lists the options");
}

void check_given(const Option& option, const std::set<const Option*>& given) {
  if (!given.contains(&option)) {
    if (option.is_required) fail_usage(option.name + " is required");
    return;
  }
  for (const Option* other : option.needed) {
    if (!given.contains(other)) fail_usage(option.name + " requires " + other->name);
  }
  for (const Option* other : option.excluded) {
    if (given.contains(other)) fail_usage(option.name + " excludes " + other->name);
  }
}

}  // namespace

Command::Command(std::string its_name, std::string its_summary)
    : name(std::move(its_name)), summary(std::move(its_summary)) {
  number("--threads", threads, 0, 1024, "Threads to use; 0 is one a core").rare();
}

Option& Command::flag(const std::string& option, bool& value, const std::string& help) {
  return options.emplace_back(option, kFlag, help, "", [&value](const Value& given) {
    if (!std::holds_alternative<bool>(given) && text_of(given) != "0" && text_of(given) != "1")
      throw std::invalid_argument("it is True or False");
    value = given == Value(true) || (given != Value(false) && text_of(given) == "1");
  });
}

Option& Command::text(const std::string& option, std::string& value, const std::string& help) {
  return options.emplace_back(option, kText, help, value,
                              [&value](const Value& given) { value = text_of(given); });
}

Option& Command::texts(const std::string& option, std::vector<std::string>& values,
                       const std::string& help) {
  return options.emplace_back(
      option, kText, help, "", [&values](const Value& given) { values = texts_of(given); }, true);
}

Option& Command::path(const std::string& option, fs::path& value, const std::string& help) {
  return options.emplace_back(option, kPath, help, value, [&value](const Value& given) {
    value = text_of(given);
    if (value.empty()) throw std::invalid_argument("it is empty");
  });
}

Option& Command::paths(const std::string& option, std::vector<fs::path>& values,
                       const std::string& help) {
  return options.emplace_back(
      option, kPath, help, "",
      [&values](const Value& given) {
        values = texts_of(given) | std::ranges::to<std::vector<fs::path>>();
      },
      true);
}

Option& Command::seed(std::uint64_t& value) {
  return number("--seed", value, 0, 0x1p53, "Seed of every random choice").rare();
}

Option& Command::shard(std::optional<Shard>& value, const std::string& help) {
  return options.emplace_back("--shard", kShard, help, "", [&value](const Value& given) {
    try {
      value = Shard::parse(text_of(given));
    } catch (const Error& error) {
      throw std::invalid_argument(error.what());
    }
  });
}

Option& Command::add_number(const std::string& option, bool whole, std::pair<double, double> range,
                            std::optional<double> preset, const std::string& help,
                            std::function<void(double)> store) {
  const auto check = [=, store = std::move(store)](const Value& given) {
    const auto value = std::holds_alternative<double>(given) ? std::get<double>(given)
                                                             : parse_number(text_of(given));
    if (!value || !(*value >= range.first && *value <= range.second) ||
        (whole && *value != std::floor(*value))) {
      throw std::invalid_argument(formatted("{} is not a {}number from {:.0f} to {:.0f}",
                                            excerpt(text_of(given)), whole ? "whole " : "",
                                            range.first, range.second));
    }
    store(*value);
  };
  return options.emplace_back(option, whole ? kInteger : kNumber, help,
                              preset ? formatted("{:g}", *preset) : "", check);
}

Option& Command::add_choice(const std::string& option, std::span<const std::string_view> names,
                            std::string_view preset, const std::string& help,
                            std::function<void(std::size_t)> store) {
  const std::vector<std::string_view> known(names.begin(), names.end());
  const auto check = [known, store = std::move(store)](const Value& given) {
    const auto found = std::ranges::find(known, folded(text_of(given)), folded);
    if (found == known.end())
      throw std::invalid_argument(excerpt(text_of(given)) + " is not one of: " + joined(known));
    store(found - known.begin());
  };
  return options.emplace_back(option, kChoice, help + ": " + joined(names), std::string(preset),
                              check, false, known);
}

void Command::group(const std::string& heading, const std::function<void()>& declare) {
  const std::size_t first = options.size();
  declare();
  for (Option& option : options | std::views::drop(first)) option.heading = heading;
}

void Command::set(const std::vector<std::string>& positional, const Keywords& keywords) const {
  std::set<const Option*> given;
  const auto store = [&](const Option& option, const Value& value) {
    try {
      option.store(value);
    } catch (const std::invalid_argument& error) {
      fail_usage(option.name + ": " + error.what());
    }
    if (value != Value(false)) given.insert(&option);
  };
  auto next = positional.begin();
  for (const Option& option : options) {
    if (const std::string value = environment_value(option.variable.c_str()); !value.empty())
      store(option, value);
    if (option.name.starts_with("--") || next == positional.end()) continue;
    const auto first = std::exchange(next, option.is_list ? positional.end() : next + 1);
    store(option, std::vector(first, next));
  }
  if (next != positional.end()) fail_usage(excerpt(*next) + " is one argument too many");
  for (const auto& [keyword, value] : keywords) {
    const auto option = std::ranges::find(options, "--" + folded(keyword), &Option::name);
    if (option == options.end()) fail_usage("there is no option --" + folded(keyword));
    if (value) store(*option, *value);
  }
  for (const Option& option : options) check_given(option, given);
}

void Command::run() const { with_threads(threads, action); }

}  // namespace rulenav::app
