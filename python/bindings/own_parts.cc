#include "own_parts.h"

#include <nanobind/stl/array.h>

#include "reader.h"

namespace rulenav::python {
namespace {

thread_local int calls_in_progress = 0;

/// A Python object that any thread may keep, call and drop.
class SharedObject {
 public:
  explicit SharedObject(nb::handle object) {
    const nb::gil_scoped_acquire gil;
    object_.reset(object.inc_ref().ptr(), [](PyObject* kept) {
      if (!nb::is_alive()) return;
      const nb::gil_scoped_acquire held;
      Py_DECREF(kept);
    });
  }

  auto use(const auto& call) const {
    const nb::gil_scoped_acquire gil;
    ++calls_in_progress;
    const std::unique_ptr<int, decltype([](int* calls) { --*calls; })> counted(&calls_in_progress);
    return call(nb::handle(object_.get()));
  }

 private:
  std::shared_ptr<PyObject> object_;
};

class CallersReader final : public SignReader {
 public:
  CallersReader(const Catalogue& catalogue, std::string name, SharedObject function)
      : catalogue_(&catalogue), name_(std::move(name)), function_(std::move(function)) {}

  std::vector<SignReading> read(const Image& picture, SightTally& tally) const override {
    const auto given = tally.timed(SightStage::kDetector, [&] {
      return function_.use([&](nb::handle read) {
        return nb::cast<std::vector<Given>>(read(pixels_of([&] { return picture.clone(); })));
      });
    });
    ++tally[Count::kViews];
    tally[Count::kCues] += given.size();
    std::vector<SignReading> signs;
    for (const Given& each : given) {
      SignReading sign = reading_of(each);
      sign.box &= cv::Rect2d({}, cv::Size2d(picture.size()));
      if (sign.box.empty())
        throw Error("the reader gave a box outside the picture",
                    "Give x0, y0, x1 and y1, in pixels");
      signs.push_back(std::move(sign));
    }
    std::ranges::stable_sort(signs, std::greater(), &SignReading::confidence);
    return signs;
  }

  std::optional<SignReading> read_box(const Image& /*picture*/, const cv::Rect2d& /*box*/,
                                      SightTally& /*tally*/) const override {
    throw Error("this reader finds its own boxes", "Give it a whole picture");
  }
  std::vector<ModelUse> models() const override { return {{"reader", name_}}; }
  std::string fingerprint() const override { return fingerprint_of({"own", name_}); }

 private:
  /// The box, the category, the confidence, the corners, and whether it is a sign's back.
  using Given = std::tuple<std::array<double, 4>, std::optional<std::string>, double,
                           std::optional<std::array<std::array<double, 2>, 4>>, bool>;

  SignReading reading_of(const Given& given) const {
    const auto& [box, name, confidence, corners, back] = given;
    const Category* category = name ? catalogue_->find(*name) : nullptr;
    if (name && category == nullptr)
      throw Error("the reader gave the unknown category " + excerpt(*name),
                  "Give one that `rulenav rules` lists, or None");
    SignReading sign{.box = {box[0], box[1], box[2] - box[0], box[3] - box[1]},
                     .category = category,
                     .design = category != nullptr ? &category->designs.front() : nullptr,
                     .confidence = confidence,
                     .odds = {{category, confidence}},
                     .back = back};
    if (corners)
      std::ranges::transform(*corners, sign.corners.emplace().begin(),
                             [](const auto& xy) { return cv::Point2d(xy[0], xy[1]); });
    return sign;
  }

  const Catalogue* catalogue_;
  std::string name_;
  SharedObject function_;
};

class CallersPlanner final : public Planner {
 public:
  explicit CallersPlanner(SharedObject planner) : planner_(std::move(planner)) {}

  void observe(const Situation& situation) override { tell("observe", situation); }
  void revise(const Situation& situation) override { tell("revise", situation); }
  void begin(ExitIndex blocked) override {
    planner_.use([&](nb::handle planner) { planner.attr("begin")(blocked); });
  }
  DetourStep next() override {
    return planner_.use([](nb::handle planner) -> DetourStep {
      const nb::object step = planner.attr("next")();
      if (step.is_none()) return HandBack{};
      if (nb::isinstance<nb::str>(step)) return Halt{nb::cast<std::string>(step)};
      return Go{nb::cast<ExitIndex>(step)};
    });
  }

 private:
  void tell(const char* method, const Situation& here) const {
    std::vector<bool> allowed;
    std::vector<double> risks;
    const std::vector<ExitRisk>& believed = here.sighting.risks;
    for (ExitIndex exit = 0; exit < here.exits.size(); ++exit) {
      allowed.push_back(here.allows(exit));
      risks.push_back(exit < believed.size()              ? believed[exit].chance
                      : (here.closed | here.banned)[exit] ? 1
                                                          : 0);
    }
    const auto motion = here.motion.transform([](const Motion& each) {
      return std::tuple(each.exit, each.shift.x, each.shift.y, each.turn, each.error);
    });
    planner_.use([&](nb::handle planner) {
      planner.attr(method)(here.exits, allowed, risks, here.way_back, motion);
    });
  }

  SharedObject planner_;
};

}  // namespace

decltype(PerceptionOptions::own_reader) reader_maker(const OwnPart& part) {
  return [name = part.first, function = SharedObject(part.second)](const Catalogue& catalogue) {
    return std::make_unique<CallersReader>(catalogue, name, function);
  };
}

OwnPlanner planner_maker(const OwnPart& part) {
  return {part.first, [make = SharedObject(part.second)] {
            return std::make_unique<CallersPlanner>(
                make.use([](nb::handle each) { return SharedObject(each()); }));
          }};
}

std::unique_lock<std::mutex> lock_without_deadlock(std::mutex& mutex) {
  std::unique_lock lock(mutex, std::try_to_lock);
  if (lock) return lock;
  if (calls_in_progress > 0)
    throw Error("a reader or a planner cannot look at an episode that is moving",
                "Use only what it is given");
  // Whether or not this thread has the GIL, it waits without.
  const nb::gil_scoped_acquire held;
  const nb::gil_scoped_release released;
  lock.lock();
  return lock;
}

}  // namespace rulenav::python
