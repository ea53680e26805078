#include "rulenav/artwork/artwork.h"

#include <set>

#include <embedded.h>

namespace rulenav {
namespace {

/// "regulatory--no-entry--g1" is the first drawing of the class "regulatory--no-entry".
std::string category_of_mapillary(const std::string& name) {
  static const auto kClasses = nlohmann::json::parse(embedded::mapillary_classes_json());
  return kClasses.value(name, kClasses.value(name.substr(0, name.rfind("--g")), ""));
}

std::set<fs::path> pictures_in(const fs::path& folder) {
  const Source source{folder};
  if (!fs::is_directory(folder)) source.fail("there is no such folder", "Check the path");
  std::set<fs::path> files;
  std::size_t seen = 0;
  for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    const fs::path& file = entry->path();
    if (++seen > kMaxPackFiles || entry.depth() > kMaxPackDepth) {
      source.fail(formatted("it has over {} files or {} levels", kMaxPackFiles, kMaxPackDepth),
                  "Name the folder of the signs alone");
    }
    if (file.filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (is_image_name(file) || folded(file.extension().string()) == ".svg") {
      files.insert(fs::absolute(file).lexically_normal());
    }
  }
  return files;
}

}  // namespace

Artwork::Artwork(const Catalogue& catalogue, std::span<const fs::path> packs)
    : catalogue_(&catalogue) {
  for (const fs::path& pack : packs) add_pack(pack);
}

void Artwork::add_pack(const fs::path& folder) {
  bool used = false;
  for (const fs::path& file : pictures_in(folder)) {
    // The folder first: photographs are often numbered just as designs are.
    const bool named = add_file(file, file.parent_path().filename()) || add_file(file, file.stem());
    if (!named) unnamed_.push_back(file);
    used |= named;
  }
  if (!used) {
    Source{folder}.fail("no picture in it is named after a sign",
                        "Use names like no-entry.svg, regulatory--no-entry--g1.svg or 00017/1.jpg");
  }
}

bool Artwork::add_file(const fs::path& file, const std::string& name) {
  const Category* category = catalogue_->find_design(name);
  const std::string design = category == nullptr ? "" : name;
  if (category == nullptr) category = catalogue_->find(name);
  if (category == nullptr) category = catalogue_->find(category_of_mapillary(folded(name)));
  if (category == nullptr) return false;
  const auto add_to = [&](Files& files) {
    files.paths.push_back(file);
    files.designs.push_back(design);
  };
  add_to(by_category_[category->name]);
  if (!design.empty()) add_to(by_design_[design]);
  return true;
}

const Artwork::Files* Artwork::find_files(std::string_view design) const {
  if (const auto own = by_design_.find(design); own != by_design_.end()) return &own->second;
  const Category* category = catalogue_->find_design(design);
  const auto kin = category == nullptr ? by_category_.end() : by_category_.find(category->name);
  return kin == by_category_.end() ? nullptr : &kin->second;
}

std::span<const fs::path> Artwork::files_for(std::string_view design) const {
  const Files* files = find_files(design);
  return files == nullptr ? std::span<const fs::path>() : files->paths;
}

std::optional<SignFace> Artwork::drawing(const std::string& design) const {
  const std::scoped_lock lock(mutex_);
  if (!drawings_.contains(design)) drawings_[design] = drawn_face(design);
  return drawings_[design];
}

SignFace Artwork::face(const std::string& design, std::uint64_t choice) const {
  if (const Files* files = find_files(design)) {
    const std::size_t chosen = choice % files->paths.size();
    return read_face(files->paths[chosen], drawing(files->designs[chosen]));
  }
  if (std::optional<SignFace> own = drawing(design)) return std::move(*own);
  throw Error("there is no artwork for the design " + excerpt(design),
              formatted("Put {}.svg or .png in a folder, and name that with --artwork",
                        file_name_of(design)));
}

}  // namespace rulenav
