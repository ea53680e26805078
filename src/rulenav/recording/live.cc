#include "rulenav/recording/live.h"

#include <future>

#include "rulenav/recording/detail/live_stream.h"
#include "rulenav/recording/detail/surveyor.h"
#include "rulenav/recording/detail/watch_folder.h"

namespace rulenav {
namespace {

/// Seconds without a frame, after which nothing is known of the way ahead.
constexpr double kStall = 0.5;
constexpr std::string_view kStalled = "the stream has stalled";

class LiveJob {
 public:
  LiveJob(const WatchOptions& options, const std::function<void(const Json&)>& tell)
      : options_(&options),
        tell_(&tell),
        traveller_(options.traveller.value_or(Traveller::kCar)),
        stream_(options.source),
        step_(1 / options.rate),
        surveyor_(nowhere_.track, {traveller_, step_, true, [this](Finding& sign) {
                                     interpret(sign, nowhere_, traveller_);
                                   }}) {
    stream_.usual_step = step_;
    if (!options.out.empty()) folder_.emplace(options, stream_, nowhere_, nullptr, traveller_);
  }

  WatchSummary run(const SignReader& reader) {
    announce({.unseen = "no frame has come yet"});
    const RecordingCamera camera(*options_, stream_);
    double next_save = 0;
    for (double wanted = 0; !stream_.has_ended();) {
      const auto arrival = stream_.take(wanted, std::max(wanted, stream_.now()) + kStall);
      if (!arrival) {
        if (!stream_.has_ended()) announce_a_loss(kStalled);
        continue;
      }
      // A fifth early, as frames do not come on the dot.
      wanted = arrival->time + 0.8 * step_;
      if (const double before = surveyor_.frames() > 0 ? surveyor_.latest() : 0;
          arrival->time - before > step_ + kStall)
        stalls_.push_back({before, arrival->time, std::string(kStalled)});
      ReadFrame frame{arrival->time, arrival->number};
      prepare(frame, arrival->pixels, camera);
      read(frame, reader);
      surveyor_.add(frame);
      number_ = frame.number;
      announce(surveyor_.ahead());
      if (folder_ && frame.time > next_save && save_meanwhile())
        next_save = frame.time + kSecondsBetweenSaves;
    }
    announce_a_loss("the stream has ended");
    if (saving_.valid()) saving_.get();
    WatchSummary summary{.frames = number_.value_or(0) + 1, .frames_read = surveyor_.frames()};
    try {
      summary.frames = stream_.finish();
    } catch (const Error& error) {
      if (surveyor_.frames() == 0) throw;
      summary.failure = error;
    }
    if (folder_ && surveyor_.frames() > 0) saver(true)(summary);
    return summary;
  }

 private:
  static constexpr double kSecondsBetweenSaves = 5;

  void announce(const WayAhead& ahead) {
    if (std::exchange(told_, ahead) == ahead) return;
    Json line{{"time", rounded(stream_.now(), 3)}, {"frame", number_ ? Json(*number_) : Json()}};
    line.update(ahead.to_json());
    line["categories"] = ahead.categories;
    (*tell_)(line);
  }

  /// What was forbidden is not known to have been passed, so it stays listed.
  void announce_a_loss(std::string_view reason) {
    WayAhead ahead = told_;
    ahead.unseen = reason;
    ahead.is_stale = true;
    announce(ahead);
  }

  /// It holds its own copy of all that changes.
  std::function<void(WatchSummary&)> saver(bool whole) {
    const std::vector<Finding> passes = surveyor_.passes();
    std::vector<Gap> gaps = surveyor_.gaps(passes);
    gaps.append_range(stalls_);
    stream_.end = surveyor_.latest();
    const auto until = whole ? std::nullopt : std::optional(stream_.end);
    return [this, passes, gaps, until](WatchSummary& summary) {
      folder_->write(passes, gaps, until, summary);
    };
  }

  /// False while the last save is still under way.
  bool save_meanwhile() {
    if (saving_.valid()) {
      if (saving_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return false;
      saving_.get();
    }
    saving_ = std::async(std::launch::async, [save = saver(false)] {
      WatchSummary unused;
      save(unused);
    });
    return true;
  }

  const WatchOptions* options_;
  const std::function<void(const Json&)>* tell_;
  Traveller traveller_;
  LiveStream stream_;
  double step_;
  Localisation nowhere_;
  Surveyor surveyor_;
  std::optional<WatchFolder> folder_;
  std::vector<Gap> stalls_;
  std::optional<std::size_t> number_;  ///< Of the latest frame that was read.
  WayAhead told_;
  std::future<void> saving_;
};

}  // namespace

bool is_live(const fs::path& source) {
  return source == "-" || fs::is_character_file(source) || fs::is_fifo(source);
}

WatchSummary watch_live(const WatchOptions& options, const SignReader& reader,
                        const std::function<void(const Json&)>& tell) {
  if (!options.poses.empty() || !options.map.empty() || options.origin || options.recording.fps)
    throw Error("a live source has its own times, and no poses",
                "Leave out --poses, --origin, --map and --fps");
  // A network is slow the first time.
  SightTally unused;
  reader.read(Image(64, 64, cv::Vec3b()), unused);
  return LiveJob(options, tell).run(reader);
}

}  // namespace rulenav
