// A command's options are declared once, with their types. The command line and Python's keyword
// arguments both set them.

#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <variant>

#include "rulenav/core/files.h"
#include "rulenav/core/names.h"
#include "rulenav/core/shard.h"

namespace rulenav::app {

/// Text is accepted for a number, and parsed.
using Value = std::variant<bool, double, std::string, std::vector<std::string>>;
/// By name, as in "max_moves". One without a value keeps its default.
using Keywords = std::map<std::string, std::optional<Value>>;

/// One option, as "--max-moves", or positional argument, as "BENCH".
struct Option {
  enum class Type : std::uint8_t { kFlag, kInteger, kNumber, kText, kPath, kChoice, kShard };

  std::string name;
  Type type;
  std::string help;
  std::string preset;  ///< The default, as text.
  /// Throws std::invalid_argument, with what is wrong with the value.
  std::function<void(const Value&)> store;
  bool is_list = false;
  std::vector<std::string_view> choices;
  bool is_required = false;
  std::vector<const Option*> needed;
  std::vector<const Option*> excluded;
  std::string heading;   ///< If it has one, only --help-all lists it.
  std::string variable;  ///< Of the environment, for when it is not given.

  void required() { is_required = true; }
  /// Leaves it out of --help, as few people need it.
  Option& rare() {
    heading = "MORE OPTIONS";
    return *this;
  }
  void needs(const Option& other) { needed.push_back(&other); }
  void excludes(const Option& other) { excluded.push_back(&other); }
};

/// Variables hold their defaults when they are bound, and must live until the command has run.
class Command {
 public:
  explicit Command(std::string its_name = {}, std::string its_summary = {});
  Command(const Command&) = delete;
  Command& operator=(const Command&) = delete;

  /// Makes the object that holds the command's variables.
  template <class Arguments>
  Arguments& arguments() {
    return *std::static_pointer_cast<Arguments>(arguments_ = std::make_shared<Arguments>());
  }

  /// Makes the action call `job`, and gives the variables that the options are to set.
  template <class Arguments>
  Arguments& calls(void (*job)(const Arguments&)) {
    auto& own = arguments<Arguments>();
    action = [job, &own] { job(own); };
    return own;
  }

  Option& flag(const std::string& option, bool& value, const std::string& help);
  Option& text(const std::string& option, std::string& value, const std::string& help);
  Option& texts(const std::string& option, std::vector<std::string>& values,
                const std::string& help);
  Option& path(const std::string& option, fs::path& value, const std::string& help);
  Option& paths(const std::string& option, std::vector<fs::path>& values, const std::string& help);
  Option& seed(std::uint64_t& value);
  Option& shard(std::optional<Shard>& value, const std::string& help);

  /// `value` is a number, or an optional one.
  template <class T>
  Option& number(const std::string& option, T& value, double low, double high,
                 const std::string& help) {
    using Number = decltype(std::optional(value))::value_type;
    return add_number(option, std::is_integral_v<Number>, {low, high}, value, help,
                      [&value](double given) { value = static_cast<Number>(given); });
  }

  /// `value` is a Named enum, or an optional one.
  template <class T>
  Option& choice(const std::string& option, T& value, const std::string& help) {
    const std::optional preset(value);
    using E = decltype(preset)::value_type;
    return add_choice(option, names_of(E{}), preset ? name_of(*preset) : "", help,
                      [&value](std::size_t index) { value = static_cast<E>(index); });
  }

  /// Lists the options that `declare` adds under a heading of their own, in --help-all.
  void group(const std::string& heading, const std::function<void()>& declare);
  /// Sets the options, and refuses any that is unknown, missing or of another type.
  void set(const std::vector<std::string>& positional, const Keywords& keywords) const;
  /// Calls the action on `threads` threads.
  void run() const;

  std::string name;
  std::string summary;
  std::string_view purpose;  ///< Its heading in the list of commands.
  std::string_view example;  ///< As most people would type it.
  std::deque<Option> options;
  std::function<void()> action;
  int threads = 0;

 private:
  Option& add_number(const std::string& option, bool whole, std::pair<double, double> range,
                     std::optional<double> preset, const std::string& help,
                     std::function<void(double)> store);
  Option& add_choice(const std::string& option, std::span<const std::string_view> names,
                     std::string_view preset, const std::string& help,
                     std::function<void(std::size_t)> store);

  std::shared_ptr<void> arguments_;
};

using Commands = std::deque<Command>;

/// In the order of the help.
Commands all_commands();

/// Each gives a command its options and its action, and is in the file of its name.
using OptionsAdder = void(Command& command);
OptionsAdder add_ablate, add_answer, add_questions, add_suite, add_artwork, add_audit, add_build,
    add_compare, add_criticality, add_demo, add_demonstrations, add_episodes, add_eval_sight,
    add_faces, add_fetch, add_import_osm, add_import_photos, add_match_osm, add_inject, add_merge,
    add_models, add_quality, add_read, add_report, add_review, add_route, add_rules, add_run,
    add_score, add_sweep, add_table, add_town, add_views, add_watch;

}  // namespace rulenav::app
