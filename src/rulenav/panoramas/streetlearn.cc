#include <google/protobuf/unknown_field_set.h>
#include <leveldb/db.h>
#include <leveldb/env.h>
#include <atomic>
#include <bit>

#include "rulenav/core/text.h"
#include "rulenav/panoramas/panorama_store.h"

namespace rulenav {
namespace {

/// Fields of the message `streetlearn.Pano`.
constexpr int kHeadingField = 13;
constexpr int kImageField = 16;

/// LevelDB has no way to open without writing. So it is given a scratch folder of links to the real
/// files. There it may make new files while it opens, but none for a compaction, which so ends.
class LinkedFiles : public leveldb::EnvWrapper {
 public:
  explicit LinkedFiles(const fs::path& folder) : EnvWrapper(leveldb::Env::Default()) {
    for (const fs::path& file : fs::directory_iterator(fs::absolute(folder))) {
      const std::string name = file.filename();
      if (name != "LOCK" && !name.starts_with("LOG")) fs::create_symlink(file, path() / name);
    }
  }

  const fs::path& path() const { return scratch_.path(); }

  leveldb::Status NewWritableFile(const std::string& name, leveldb::WritableFile** file) override {
    if (sealed_) return leveldb::Status::NotSupported("read-only");
    RemoveFile(name);
    return target()->NewWritableFile(name, file);
  }

  void Schedule(void (*compact)(void*), void* database) override {
    sealed_ = true;
    target()->Schedule(compact, database);
  }

 private:
  ScratchFolder scratch_;
  std::atomic<bool> sealed_ = false;
};

class StreetLearnStore : public PanoramaStore {
 public:
  explicit StreetLearnStore(fs::path folder) : folder_(std::move(folder)), files_(folder_) {
    leveldb::Options options;
    options.env = &files_;
    // Open tables are mapped into memory, so keep few.
    options.max_open_files = 64;
    leveldb::DB* opened = nullptr;
    const leveldb::Status status = leveldb::DB::Open(options, files_.path(), &opened);
    database_.reset(opened);
    if (!status.ok()) {
      Source{folder_}.fail("this LevelDB does not open: " + status.ToString(), kRemedy);
    }
  }

  bool contains(const std::string& id) const override {
    std::string record;
    return !get(id, record).IsNotFound();
  }

  StoredPanorama read(const std::string& id) const override {
    const Source source{formatted("{}[{}]", folder_.string(), excerpt(id))};
    std::string record;
    const leveldb::Status status = get(id, record);
    if (status.IsNotFound())
      source.fail("this panorama is missing", "Check that the database is that of this graph");
    if (!status.ok()) source.fail("cannot read it: " + status.ToString(), kRemedy);

    using Field = google::protobuf::UnknownField;
    google::protobuf::UnknownFieldSet fields;
    if (!fields.ParseFromString(record)) source.fail("it is no StreetLearn record", kRemedy);
    StoredPanorama panorama{{source.file}};
    for (int i = 0; i < fields.field_count(); ++i) {
      const Field& field = fields.field(i);
      if (field.number() == kImageField && field.type() == Field::TYPE_LENGTH_DELIMITED) {
        panorama.image.bytes = field.length_delimited();
      } else if (field.number() == kHeadingField && field.type() == Field::TYPE_FIXED64) {
        const auto degrees = std::bit_cast<double>(field.fixed64());
        if (std::isfinite(degrees)) panorama.yaw = Heading(degrees);
      }
    }
    if (panorama.image.bytes.empty()) source.fail("the record holds no image", kRemedy);
    return panorama;
  }

  const fs::path& folder() const override { return folder_; }

 private:
  static constexpr std::string_view kRemedy = "Copy or download the whole database again";

  leveldb::Status get(const std::string& id, std::string& record) const {
    leveldb::ReadOptions options;
    options.verify_checksums = true;
    options.fill_cache = false;
    return database_->Get(options, id, &record);
  }

  fs::path folder_;
  LinkedFiles files_;
  std::unique_ptr<leveldb::DB> database_;
};

}  // namespace

std::unique_ptr<PanoramaStore> open_streetlearn(const fs::path& folder) {
  return std::make_unique<StreetLearnStore>(folder);
}

}  // namespace rulenav
