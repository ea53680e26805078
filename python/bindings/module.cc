#include <opencv2/core.hpp>
#include <opencv2/core/utils/logger.hpp>

#include "bindings.h"
#include "rulenav/app/progress_bar.h"
#include "rulenav/core/version.h"
#include "rulenav/inference/worker.h"
#include "rulenav/net/http.h"

namespace rulenav::python {
namespace {

void raise_pending_signal() {
  const nb::gil_scoped_acquire gil;
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
}

const app::Command& command_named(const app::Commands& commands, const std::string& name) {
  const auto command = std::ranges::find(commands, name, &app::Command::name);
  if (command == commands.end())
    throw Error(excerpt(name) + " is no command", "See `rulenav --help`");
  return *command;
}

void run_command(const std::string& name, const Texts& positional, const Keywords& keywords) {
  const app::Commands commands = app::all_commands();
  command_named(commands, name).set(positional, keywords);
  command_named(commands, name).run();
  std::fflush(stdout);
}

/// The name, type, being a list, choices and help of each option of a command, Reader or Shield.
auto options_of(const std::string& name) {
  app::Commands commands = app::all_commands();
  app::ReaderArguments reader;
  app::ShieldArguments shield;
  reader.bind(commands.emplace_back("Reader"));
  shield.bind_alone(commands.emplace_back("Shield"));
  std::vector<std::tuple<std::string, int, bool, std::vector<std::string_view>, std::string>> rows;
  for (const app::Option& each : command_named(commands, name).options)
    rows.emplace_back(each.name, std::to_underlying(each.type), each.is_list, each.choices,
                      each.help);
  return rows;
}

void bind_all(nb::module_& module) {
  // rulenav shares the cores out itself.
  cv::setNumThreads(1);
  // A picture that cannot be decoded gets a message of our own.
  cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
  app::check_on_progress(raise_pending_signal);
  // Objects in a traceback outlive the module, and that is no leak.
  nb::set_leak_warnings(false);

  const nb::exception<Error> error(module, "Error");
  error.attr("__doc__") = "Anything that the user can mend. Its message ends with the remedy.";
  nb::register_exception_translator(
      [](const std::exception_ptr& thrown, void* type) {
        try {
          std::rethrow_exception(thrown);
        } catch (const fs::filesystem_error& failure) {
          PyErr_SetString(static_cast<PyObject*>(type), failure.what());
        }
      },
      error.ptr());

  module.attr("VERSION") = program_version();
  module.def("command", run_command, "name"_a, "arguments"_a, "options"_a, WithoutGil());
  module.def("options_of", options_of, "name"_a);
  module.def("use_worker", &Worker::use, "python"_a, "packages"_a);
  module.def("trust_certificates", trust_certificates, "file"_a);
  bind_world(module);
  bind_pictures(module);
  bind_shield(module);
  bind_runs(module);
  bind_tables(module);
  bind_questions(module);
  bind_vector_env(module);
}

}  // namespace
}  // namespace rulenav::python

NB_MODULE(_core, module) { rulenav::python::bind_all(module); }  // NOLINT
