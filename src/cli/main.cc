// The command line: CLI11 over the commands of `app`.

#include <malloc.h>
#include <CLI/CLI.hpp>
#include <opencv2/core/utility.hpp>
#include <opencv2/core/utils/logger.hpp>

#include "rulenav/app/command.h"
#include "rulenav/core/version.h"
#include "rulenav/inference/worker.h"
#include "rulenav/net/http.h"

namespace rulenav::app {
namespace {

CLI::Option* add_option(CLI::App& parser, const Option& option) {
  const auto store = [&option](const auto& value) {
    try {
      option.store(value);
    } catch (const std::invalid_argument& error) {
      throw CLI::ValidationError(option.name, error.what());
    }
  };
  if (option.type == Option::Type::kFlag)
    return parser.add_flag_callback(option.name, [=] { store(true); }, option.help);
  constexpr Names<7> kTypeNames{"", "N", "X", "TEXT", "PATH", "NAME", "I/N"};
  return (option.is_list ? parser.add_option_function<std::vector<std::string>>(option.name, store,
                                                                                option.help)
                         : parser.add_option_function<std::string>(option.name, store, option.help))
      ->type_name(std::string(kTypeNames.at(std::to_underlying(option.type))))
      ->default_str(option.is_required ? "" : option.preset)
      ->required(option.is_required)
      ->envname(option.variable);
}

/// Its help lists the rare options only if `in_full`.
void add_subcommand(CLI::App& program, const Command& command, bool in_full) {
  CLI::App& parser = *program.add_subcommand(command.name, command.summary);
  parser.group(std::string(command.purpose));
  parser.footer(formatted("Example: rulenav {}", command.example));
  std::map<const Option*, CLI::Option*> added;
  for (const Option& option : command.options) added[&option] = add_option(parser, option);
  for (const auto& [option, parsed] : added) {
    if (!option->heading.empty()) parsed->group(in_full ? option->heading : "");
    for (const Option* other : option->needed) parsed->needs(added.at(other));
    for (const Option* other : option->excluded) parsed->excludes(added.at(other));
  }
  parser.callback([&command] { command.run(); });
}

int dispatch(int argc, char** argv) {
  CLI::App program("Rule-compliance benchmarks, shields and scores for street navigation.",
                   "rulenav");
  program.set_help_flag("-h,--help", "Show the options that most people need");
  program.set_help_all_flag("--help-all", "Show every option");
  program.set_version_flag("--version", formatted("rulenav {}", program_version()));
  program.footer("`rulenav SUBCOMMAND --help` gives its options and an example.");
  program.get_formatter()->enable_footer_formatting(false);
  program.require_subcommand(0, 1);
  const Commands commands = all_commands();
  const bool in_full = std::ranges::contains(argv, argv + argc, std::string_view("--help-all"));
  for (const Command& command : commands) add_subcommand(program, command, in_full);
  try {
    program.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return program.exit(error) == 0 ? 0 : 2;
  }
  if (!program.get_subcommands().empty()) return 0;
  std::cerr << program.help();
  return 2;
}

}  // namespace
}  // namespace rulenav::app

int main(int argc, char** argv) try {
  using namespace rulenav;
  // The commands report a picture that cannot be decoded, and share the cores out themselves. A
  // backend's name spares OpenCV a search through every library for plugins.
  cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
  setenv("OPENCV_PARALLEL_BACKEND", "none", 1);
  cv::setNumThreads(1);
  unsetenv("OPENCV_PARALLEL_BACKEND");
  // Otherwise each panorama's memory goes back to the system, and is faulted in again for the next.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 128 << 20);
  // The Python package's `rulenav` command sets these, as it has no checkout.
  if (const fs::path packages = environment_value("RULENAV_PACKAGES"); !packages.empty()) {
    Worker::use(environment_value("RULENAV_INTERPRETER"), packages);
    trust_certificates(environment_value("RULENAV_CERTIFICATES"));
  }
  const int status = app::dispatch(argc, argv);
  if (std::fflush(stdout) != 0)
    throw Error("cannot write to standard output", "Check the free space");
  return status;
} catch (const std::bad_alloc&) {
  std::cerr << "error: there is not enough memory. Give a smaller input, or fewer --threads.\n";
  return 1;
} catch (const std::exception& error) {
  std::cerr << "error: " << error.what() << '\n';
  return 1;
}
