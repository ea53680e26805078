#include "rulenav/inference/worker.h"

#include <array>
#include <csignal>
#include <map>
#include <reproc++/reproc.hpp>
#include <utility>

#include "rulenav/core/build_paths.h"
#include "rulenav/core/text.h"

namespace rulenav {
namespace {

/// Where some packages are: in a checkout, and for an installed program.
struct Environment {
  const char* name;
  const char* python_task;
  const char* extra;
};

Environment environment_of(Worker::Packages packages) {
  constexpr std::array<Environment, 3> kEnvironments{
      {{"ml", "python", "models"}, {"ocr", "py-ocr", "ocr"}, {"default", "python", "bags"}}};
  return kEnvironments.at(std::to_underlying(packages));
}

std::string remedy_for(Worker::Packages packages) {
  return formatted(
      "Set RULENAV_PYTHON to a Python with the packages of pixi.toml's `{}` feature, or unset it; "
      "outside a checkout, install rulenav[{}]",
      environment_of(packages).name, environment_of(packages).extra);
}

struct WorkerHome {
  fs::path python;  ///< Empty in a checkout.
  fs::path packages = fs::path(kCheckoutFolder) / "python/rulenav/_worker";
};

WorkerHome& worker_home() {
  static WorkerHome home;
  return home;
}

/// A library's message may repeat a request's headers.
std::string without_keys(std::string message) {
  for (const char* variable : {"HF_TOKEN", "HUGGING_FACE_HUB_TOKEN"})
    message = without_key(std::move(message), environment_value(variable));
  return message;
}

}  // namespace

Worker::Worker() = default;

Worker::Worker(Packages packages) : packages_(packages) {}

Worker::~Worker() { stop(); }

void Worker::use(const fs::path& python, const fs::path& packages) {
  worker_home() = {python, packages};
}

void Worker::stop() {
  const std::scoped_lock lock(mutex_);
  // It may have ended already.
  if (process_) std::ignore = process_->close(reproc::stream::in);
  process_.reset();
}

void Worker::start() {
  const char* python = std::getenv("RULENAV_PYTHON");
  std::vector<std::string> command{fs::path(kCheckoutFolder) / "run", "--quiet", "-e",
                                   environment_of(packages_).name,
                                   environment_of(packages_).python_task};
  if (!worker_home().python.empty()) command = {worker_home().python};
  if (python != nullptr && *python != '\0') command = {python};
  // Nothing is imported from the working folder. Python 3.10 has no -P for that.
  command.insert(command.end(),
                 {"-c",
                  "import sys; sys.path = list(filter(None, sys.path)); import os, runpy; "
                  R"(sys.path.insert(0, os.environ["RULENAV_WORKER"]); )"
                  R"(runpy.run_module("rulenav_ml", run_name="__main__"))"});

  // Not PYTHONPATH: the user's own would win.
  const std::map<std::string, std::string> environment{{"RULENAV_WORKER", worker_home().packages}};
  reproc::options options;
  options.env.extra = environment;
  options.redirect.err.type = reproc::redirect::parent;
  options.stop = {{reproc::stop::wait, reproc::milliseconds(5000)},
                  {reproc::stop::kill, reproc::infinite}};
  // Otherwise writing to a worker that has died would end this process without a word.
  std::signal(SIGPIPE, SIG_IGN);
  auto process = std::make_unique<reproc::process>();
  if (const std::error_code error = process->start(command, options)) {
    throw Error(formatted("cannot start {}: {}", command.front(), error.message()),
                remedy_for(packages_));
  }
  process_ = std::move(process);
}

std::string Worker::exchange(const std::string& request) {
  const auto moved = [](std::pair<std::size_t, std::error_code> outcome) {
    if (outcome.second) {
      throw Error("the Python worker stopped",
                  "See its messages above; it may have run out of memory");
    }
    return outcome.first;
  };
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(request.data());
  for (std::size_t sent = 0; sent < request.size();)
    sent += moved(process_->write(bytes + sent, request.size() - sent));
  std::string answer;
  std::vector<std::uint8_t> chunk(1U << 16U);
  while (!answer.ends_with('\n')) {
    const std::size_t size = moved(process_->read(reproc::stream::out, chunk.data(), chunk.size()));
    answer.append(reinterpret_cast<const char*>(chunk.data()), size);
  }
  return answer;
}

Json Worker::call(std::string_view task, const Json& arguments, std::string_view what,
                  std::string_view remedy) {
  const std::scoped_lock lock(mutex_);
  if (!process_) start();
  const Json answer =
      parsed_json(exchange(json_text(Json{{"task", task}, {"arguments", arguments}}) + '\n'));
  if (answer.contains("result")) return answer["result"];
  if (!answer.contains("error"))
    throw Error("the Python worker's answer makes no sense", remedy_for(packages_));
  std::string why = joined(lines_of(without_keys(answer["error"].get<std::string>())), " ");
  while (why.ends_with('.') || why.ends_with(' ')) why.pop_back();
  throw Error(formatted("cannot {}: {}", what, why),
              why.starts_with("ModuleNotFound") ? remedy_for(packages_) : std::string(remedy));
}

}  // namespace rulenav
