#include "rulenav/net/model_store.h"

#include <algorithm>
#include <set>

#include "rulenav/core/hash.h"
#include "rulenav/core/text.h"
#include "rulenav/core/version.h"

namespace rulenav {
namespace {

constexpr std::string_view kIndexFile = "model.json";
constexpr std::uintmax_t kMaxModelBytes = std::uintmax_t{16} << 30U;

bool is_folder(const std::string& source) { return source.starts_with('/'); }

std::string source_of(const std::string& name) {
  const auto* known = std::ranges::find(kKnownModels, name, &KnownModel::name);
  return known == kKnownModels.end() ? folder_or_hub_id(name) : std::string(known->source);
}

fs::path folder_for(const std::string& source) {
  return cache_folder() / "models" /
         formatted("{}-{}", file_name_of(fs::path(source).filename().string()),
                   fingerprint_of({source}));
}

std::string stamp_of(const fs::path& folder) {
  std::set<std::string> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (!entry.is_regular_file()) continue;
    files.insert(formatted("{} {} {}", entry.path().filename().string(), entry.file_size(),
                           entry.last_write_time().time_since_epoch().count()));
  }
  return fingerprint_of({joined(files)});
}

std::string fingerprint_of_file(const fs::path& file) {
  return fingerprint_of({read_bytes(file, kMaxModelBytes)});
}

StoredModel read_model(const fs::path& folder) {
  StoredModel model{.folder = folder};
  with_json(read_text(folder / kIndexFile), [&](const JsonValue& index) {
    index.check_format();
    model.source = index.at("source").text();
    model.revision = index.at("revision").text();
    model.kind = index.at("kind").text();
    for (const JsonValue& name : index.at("classes").items()) model.classes.push_back(name.text());
    if (const auto shortest = index.find("shortest_edge")) {
      model.sides = {shortest->integer(), index.at("longest_edge").integer()};
    }
    if (const auto width = index.find("max_width")) {
      model.canvas = {width->integer(), index.at("max_height").integer()};
    }
    for (const JsonValue& file : index.at("files").items())
      model.files[file.at("name").text()] = file.at("fingerprint").text();
  });
  return model;
}

}  // namespace

const KnownModel* find_served_model(std::string_view name) {
  const auto* known = std::ranges::find(kServedModels, name, &KnownModel::name);
  return known == kServedModels.end() ? nullptr : known;
}

std::string StoredModel::title() const {
  return is_folder(source) ? fs::path(source).filename().string() : source;
}

std::string StoredModel::fingerprint() const { return fingerprint_of({json_text(Json(files))}); }

Json StoredModel::original() const {
  return {{"source", source},
          {"revision", is_folder(source) || revision.empty() ? Json() : Json(revision)}};
}

void StoredModel::require_kind(std::string_view wanted) const {
  if (kind == wanted) return;
  throw Error(formatted("{} is a {} model", excerpt(title()), kind),
              formatted("Name a {} model for this job", wanted));
}

void StoredModel::check_files() const {
  for (const auto& [name, expected] : files) {
    if (!fs::exists(folder / name) || fingerprint_of_file(folder / name) != expected) {
      Source{folder / name}.fail("it is missing, or has changed since its export",
                                 "Run `rulenav models pull` with the model's name and --again");
    }
  }
}

std::string folder_or_hub_id(const std::string& name) {
  if (fs::exists(name)) return fs::canonical(name);
  if (std::ranges::count(name, '/') != 1 || name.starts_with('/') || name.starts_with('.')) {
    throw Error(excerpt(name) + " is no known model, no folder and no id on the hub",
                "See `rulenav models list`; an id reads owner/name");
  }
  return name;
}

std::optional<StoredModel> find_model(const std::string& name) {
  const std::string source = source_of(name);
  if (!fs::exists(folder_for(source) / kIndexFile)) return std::nullopt;
  StoredModel model = read_model(folder_for(source));
  if (is_folder(source) && model.revision != stamp_of(source)) return std::nullopt;
  return model;
}

StoredModel pull_model(const std::string& name, Worker& worker, bool again) {
  if (!again) {
    if (std::optional<StoredModel> stored = find_model(name)) return std::move(*stored);
  }
  const std::string source = source_of(name);
  const fs::path folder = fs::absolute(folder_for(source));
  const FolderLock lock(folder);
  // What was there stays usable until the new export is whole.
  const fs::path partial = folder / "partial";
  fs::remove_all(partial);
  fs::create_directory(partial);
  Json index{{"format", kFormatVersion}, {"source", source}, {"files", Json::array()}};
  index.update(
      worker.call("export.export", {{"source", source}, {"file", partial / "model.onnx"}},
                  "get the model " + excerpt(source),
                  "Check its name, the network and HF_TOKEN, or name a folder that holds it. "
                  "For a sight, --models small has lighter models"));
  if (!index["revision"].is_string()) index["revision"] = "";
  if (is_folder(source)) index["revision"] = stamp_of(source);

  fs::remove(folder / kIndexFile);
  for (const fs::path& file : std::set<fs::path>(fs::directory_iterator(partial), {})) {
    index["files"].push_back(
        {{"name", file.filename()}, {"fingerprint", fingerprint_of_file(file)}});
    fs::rename(file, folder / file.filename());
  }
  fs::remove(partial);
  write_atomically(folder / kIndexFile, json_text(index, 2) + '\n');
  return read_model(folder);
}

std::vector<StoredModel> stored_models() {
  std::vector<StoredModel> models;
  const fs::path root = cache_folder() / "models";
  if (!fs::is_directory(root)) return models;
  for (const fs::path& folder : std::set<fs::path>(fs::directory_iterator(root), {})) {
    if (fs::exists(folder / kIndexFile)) models.push_back(read_model(folder));
  }
  return models;
}

}  // namespace rulenav
