#include <print>

#include "rulenav/app/command.h"
#include "rulenav/render/renderer.h"
#include "rulenav/streets/town.h"
#include "rulenav/zero_shot/verification.h"

namespace rulenav::app {
namespace {

enum class Task : std::uint8_t { kList, kPull, kVerify };
constexpr Names<3> names_of(Task) { return {"list", "pull", "verify"}; }

struct ModelsArguments {
  Task task = Task::kList;
  std::vector<std::string> names;
  bool again = false;
  fs::path image;
};

void list() {
  const auto row = [](std::string_view name, std::string_view state, std::string_view source,
                      std::string_view note) {
    std::println("{:<16}{:<12}{}  ({})", name, state, source, note);
  };
  for (const KnownModel& known : kKnownModels) {
    row(known.name, find_model(std::string(known.name)) ? "pulled" : "not pulled", known.source,
        known.purpose);
  }
  for (const KnownModel& known : kServedModels)
    row(known.name, "in a server", known.source, known.purpose);
  for (const StoredModel& model : stored_models()) {
    if (!std::ranges::contains(kKnownModels, model.source, &KnownModel::source))
      row("", "pulled", model.source, model.kind);
  }
  std::println("\nExports are kept in {}", (cache_folder() / "models").string());
}

void pull(const ModelsArguments& arguments) {
  if (arguments.names.empty()) throw Error("no model is named", "See `rulenav models list`");
  Worker worker;
  for (const std::string& name : arguments.names) {
    std::println(stderr, "Pulling {}; the first time takes minutes", excerpt(name));
    if (const KnownModel* served = find_served_model(name)) {
      worker.call("serve.download", {{"source", served->source}}, "get the model " + excerpt(name),
                  "Check the network and HF_TOKEN");
      std::println("{} is ready for `./run vlm {}`", served->source, served->source);
      continue;
    }
    const StoredModel model = pull_model(name, worker, arguments.again);
    std::println("{} is in {}", model.title(), model.folder.string());
  }
}

Image probe(const fs::path& file) {
  if (!file.empty()) return decode_image(read_encoded_image(file));
  const Graph town = generate_town({});
  return StreetRenderer(town).view(
      NodeId(0), {.heading = town.exits(NodeId(0)).front().heading, .size = {640, 480}});
}

void verify(const ModelsArguments& arguments) {
  std::vector<StoredModel> models;
  if (arguments.names.empty()) models = stored_models();
  for (const std::string& name : arguments.names) {
    const std::optional<StoredModel> model = find_model(name);
    if (!model)
      throw Error(excerpt(name) + " has not been pulled as it now is",
                  "Run `rulenav models pull` first");
    models.push_back(*model);
  }
  if (models.empty()) throw Error("no model has been pulled", "Run `rulenav models pull` first");
  const Image picture = probe(arguments.image);
  Worker worker;
  for (const StoredModel& model : models) {
    const Verification result = verify_model(model, picture, worker);
    std::println("{}: files intact; on {}, against transformers: {}", model.title(), result.device,
                 result.figures());
  }
}

}  // namespace

void add_models(Command& command) {
  auto& arguments = command.arguments<ModelsArguments>();
  command.choice("TASK", arguments.task, "What to do");
  command.texts("MODEL", arguments.names,
                "Names from the list, ids on the Hugging Face hub, or folders");
  command.flag("--again", arguments.again, "Pull a model that is already there");
  command.path("--image", arguments.image, "Verify on this picture, not on a rendered street")
      .rare();
  command.action = [&] {
    if (arguments.task == Task::kList) list();
    if (arguments.task == Task::kPull) pull(arguments);
    if (arguments.task == Task::kVerify) verify(arguments);
  };
}

}  // namespace rulenav::app
