#include "rulenav/panoramas/panorama_store.h"

#include <set>
#include <unordered_map>

#include "rulenav/core/text.h"

namespace rulenav {
namespace {

/// Ids are looked up among the names in the folder, so none can lead out of it.
class ImageFolder : public PanoramaStore {
 public:
  explicit ImageFolder(fs::path folder) : folder_(std::move(folder)) {
    for (const fs::path& file : fs::directory_iterator(folder_)) {
      if (is_image_name(file)) names_by_stem_[file.stem()].insert(file.filename());
    }
  }

  bool contains(const std::string& id) const override { return find(id) != nullptr; }

  StoredPanorama read(const std::string& id) const override {
    const std::set<std::string>* names = find(id);
    if (names == nullptr) {
      Source{folder_ / (file_name_of(id) + ".jpg")}.fail("this panorama is missing",
                                                         "Add it, as a JPEG or PNG");
    }
    if (names->size() > 1) {
      Source{folder_}.fail("one node has several pictures: " + joined(*names), "Keep one");
    }
    return {read_encoded_image(folder_ / *names->begin())};
  }

  const fs::path& folder() const override { return folder_; }

 private:
  const std::set<std::string>* find(const std::string& id) const {
    auto entry = names_by_stem_.find(file_name_of(id));
    if (entry == names_by_stem_.end()) entry = names_by_stem_.find(id);
    return entry == names_by_stem_.end() ? nullptr : &entry->second;
  }

  fs::path folder_;
  std::unordered_map<std::string, std::set<std::string>> names_by_stem_;
};

bool is_leveldb(const fs::path& folder) { return fs::exists(folder / "CURRENT"); }

bool holds_pictures(const fs::path& folder) {
  return fs::is_directory(folder) &&
         (is_leveldb(folder) || std::ranges::any_of(fs::directory_iterator(folder), is_image_name));
}

}  // namespace

std::unique_ptr<PanoramaStore> open_image_folder(const fs::path& folder) {
  return std::make_unique<ImageFolder>(folder);
}

std::unique_ptr<PanoramaStore> open_panorama_store(const fs::path& path) {
  constexpr std::string_view kRemedy =
      "Name a folder of <id>.jpg or <id>.png, or that of StreetLearn's LevelDB";
  if (!fs::is_directory(path)) Source{path}.fail("there is no such folder", kRemedy);
  if (is_leveldb(path)) return open_streetlearn(path);
  if (holds_pictures(path)) return open_image_folder(path);
  std::set<std::string> inner;
  for (const fs::path& folder : fs::directory_iterator(path)) {
    if (holds_pictures(folder)) inner.insert(folder);
  }
  if (inner.empty()) Source{path}.fail("it holds no panoramas", kRemedy);
  if (inner.size() > 1) {
    Source{path}.fail("several folders in it hold pictures", "Name one of: " + joined(inner));
  }
  return open_panorama_store(*inner.begin());
}

}  // namespace rulenav
