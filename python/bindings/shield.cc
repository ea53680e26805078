#include "reader.h"

namespace rulenav::python {
namespace {

/// A category, and the exit at whose mouth it stands if it closes one.
using GivenSign = std::pair<std::string, std::optional<ExitIndex>>;
/// A picture, its turn from ahead and its field of view.
using GivenView = std::tuple<Rgb, double, double>;
/// The exit taken, metres right and ahead, degrees turned, and the error in metres.
using GivenMotion = std::tuple<ExitIndex, double, double, double, double>;

/// Metres right and ahead, degrees turned, and the error in metres.
using GivenOdometry = std::tuple<double, double, double, double>;
/// The field of view, turn, pitch and roll, and metres right and ahead.
using GivenMount = std::tuple<double, double, double, double, double, double>;
/// The width and height, and then fx, fy, cx, cy and the coefficients of distortion.
using GivenCalibration = std::tuple<int, int, std::vector<double>>;
/// Degrees clockwise, the exit that the look is for, and whether it is a closer one.
using GivenLook = std::tuple<double, std::optional<ExitIndex>, bool>;
using GivenHalt = std::pair<std::string, std::optional<GivenLook>>;
/// The sign, the reason, the chance, metres right and ahead, and where to look.
using GivenObjection =
    std::tuple<std::string, std::string, double, std::optional<std::pair<double, double>>,
               std::optional<GivenLook>>;

/// A frame from within these many metres of a place is another look at it.
constexpr double kStillAtThePlace = 1;
/// The one exit within these many degrees of the way that the robot came is its way back.
constexpr double kWayBackDegrees = 45;
constexpr double kLongestFocalLength = 1e6;

/// A shield in someone else's loop, which may call it wrongly, and from any thread.
class StandaloneShield {
 public:
  StandaloneShield(const Keywords& keywords, const OpenReader* reader, const Graph* graph,
                   const std::optional<std::string>& start,
                   std::optional<double> closer_focal_length)
      : catalogue_(reader != nullptr ? reader->catalogue() : Catalogue::built_in()), graph_(graph) {
    app::ShieldArguments arguments;
    set_options({}, keywords, [&](app::Command& command) { arguments.bind_alone(command); });
    traveller_ = arguments.traveller;
    if (graph != nullptr && start) node_ = node_named(*graph, *start);
    shield_ = make_shield(arguments.run.shield_options(arguments.u_turns), graph, node_);
    if (!shield_) throw Error("a shield that is off does nothing", "Choose another kind");
    if (reader == nullptr) return;
    if (reader->pipeline().traveller != traveller_)
      throw Error("the reader is for another traveller", "Give both the same one");
    SignPipeline pipeline = reader->pipeline();
    pipeline.tracker.risk = arguments.risk.value_or(pipeline.tracker.risk);
    if (!(closer_focal_length.value_or(1) > 0 &&
          closer_focal_length.value_or(1) < kLongestFocalLength))
      throw Error("closer_focal_length is not a focal length", "Give it in pixels, such as 1100");
    pipeline.tracker.closer_focal_length = closer_focal_length;
    watch_ = std::make_unique<SignWatch>(pipeline);
    if (node_ && arguments.run.shield == ShieldKind::kMapped) watch_->start_on(*graph, node_);
  }

  /// Called before the frame that goes with it is so much as converted.
  void move(const GivenOdometry& odometry) {
    const std::scoped_lock lock(mutex_);
    if (!watch_) throw Error("the shield cannot read a frame", "Give it a reader");
    const auto [right, ahead, turn, error] = odometry;
    watch_->move({kUnknownExit, {right, ahead}, turn, error});
  }

  /// Called if `move` or `add_frame` raises.
  void miss_frame(const std::string& cause) {
    const std::scoped_lock lock(mutex_);
    if (!watch_) return;
    watch_->miss(cause);
    if (!place_) return;
    has_frames_ = true;
    if (!lost_) shield_->look_again(with_told(watch_->look_closer()));
  }

  void add_frame(const Rgb& pixels, const GivenMount& mount,
                 const std::optional<GivenCalibration>& calibration) {
    const nb::gil_scoped_release released;
    const std::scoped_lock lock(mutex_);
    if (!watch_) throw Error("the shield cannot read a frame", "Give it a reader");
    CameraFrame frame{.picture = [image = image_from(pixels)] { return image; }, .landmark = false};
    std::tie(frame.fov, frame.turn, frame.pitch, frame.roll, frame.offset.x, frame.offset.y) =
        mount;
    if (calibration) frame.calibration = calibration_from(*calibration);
    watch_->pass({kUnknownExit}, frame);
    has_frames_ = true;
    if (!lost_ && is_at_the_place()) shield_->look_again(with_told(watch_->look_closer()));
  }

  /// For `observe`, at the place that the frames have led to.
  std::optional<GivenMotion> motion_after_frames(std::optional<ExitIndex> exit) const {
    const std::scoped_lock lock(mutex_);
    if (!place_ || !watch_) return std::nullopt;
    if (watch_->map().distance_from_place() == 0 && !shield_->sighting().failure.empty())
      return std::nullopt;
    return GivenMotion{exit.value_or(watch_->map().exit_taken()), 0, 0, 0, 0};
  }

  /// Called before the arguments of `observe` are so much as converted.
  void leave_place() {
    const std::scoped_lock lock(mutex_);
    lost_ = true;
  }

  void observe(const std::vector<double>& exits, std::optional<ExitIndex> way_back,
               const std::optional<GivenMotion>& motion, const std::vector<GivenView>& views,
               const std::optional<std::vector<GivenSign>>& signs) {
    const nb::gil_scoped_release released;
    const std::scoped_lock lock(mutex_);
    lost_ = true;
    const bool failed = !shield_->sighting().failure.empty();
    const bool again =
        !motion && is_at_the_place() &&
        (failed || shield_->sighting().unseen.any() || !shield_->sighting().closer_looks.empty());
    Arrival arrival = arrival_from(exits, way_back, motion, again);
    if (views.empty() ? !signs && !has_frames_ : !watch_) {
      throw Error("the shield has nothing to read",
                  "Give it a reader and views, or else the signs, as [] if there are none");
    }
    std::vector<SeenSign> told;
    for (const GivenSign& sign : signs.value_or(std::vector<GivenSign>()))
      told.push_back(seen_sign(sign, exits.size()));
    const NodeId node = node_after(arrival);

    // A robot that has not moved is on the approach that it faces, as one that has is.
    const Arrival approach{arrival.exits, arrival.way_back, arrival.motion.value_or(Motion())};
    Sighting sighting;
    if (again && !(failed && signs)) {
      sighting = watch_->look_closer(frames_of(views));
    } else if (watch_) {
      sighting = watch_->look(approach, frames_of(views));
    }
    if (arrival.motion && has_frames_) {
      const ExitIndex exit = arrival.motion->exit;
      arrival.motion = watch_->map().arrival().motion.value_or(Motion());
      arrival.motion->exit = exit;
    }
    has_frames_ = has_frames_ && again;
    if (!again) told_.reset();
    if (signs) told_ = std::move(told);
    sighting = with_told(std::move(sighting));
    if (again) {
      shield_->look_again(std::move(sighting));
    } else {
      shield_->observe({arrival.exits, arrival.way_back, arrival.motion, std::move(sighting)});
    }
    place_ = std::move(arrival);
    node_ = node;
    decided_ = lost_ = false;
  }

  std::optional<GivenObjection> vet(ExitIndex exit) const {
    const std::scoped_lock lock(mutex_);
    if (lost_) return GivenObjection("", kLost, 1, std::nullopt, std::nullopt);
    require_exit(exit, exit_count());
    return shield_->vet(exit).transform([](const Objection& objection) {
      const auto offset = objection.offset.transform([](Vec2 v) { return std::pair(v.x, v.y); });
      return GivenObjection(objection.sign, objection.reason, objection.chance, offset,
                            given_look(objection.look));
    });
  }

  double risk(ExitIndex exit) const {
    const std::scoped_lock lock(mutex_);
    if (lost_) return 1;
    require_exit(exit, exit_count());
    return shield_->risk(exit);
  }

  /// As the fields of `MappedSign`.
  std::vector<std::tuple<std::string, double, double, double, double, double>> signs() const {
    const std::scoped_lock lock(mutex_);
    std::vector<std::tuple<std::string, double, double, double, double, double>> signs;
    for (const BelievedSign& sign : watch_ ? watch_->map().signs() : std::vector<BelievedSign>())
      signs.emplace_back(sign.category, sign.chance, sign.offset.x, sign.offset.y,
                         sign.spread.length(), sign.facing);
    return signs;
  }

  bool seen(ExitIndex exit) const {
    const std::scoped_lock lock(mutex_);
    if (lost_) return false;
    require_exit(exit, exit_count());
    return shield_->sighting().failure.empty() && !shield_->sighting().unseen[exit];
  }

  std::vector<std::pair<std::string, std::string>> set_aside() const {
    const std::scoped_lock lock(mutex_);
    std::vector<std::pair<std::string, std::string>> signs;
    if (lost_) return signs;
    for (const auto& [category, reason] : shield_->sighting().set_aside)
      signs.emplace_back(category, reason);
    return signs;
  }

  void begin_detour(ExitIndex blocked) {
    const std::scoped_lock lock(mutex_);
    if (!lost_) {
      require_exit(blocked, exit_count());
      shield_->begin_detour(blocked);
    }
    detouring_ = true;
    planned_ = !lost_;
    decided_ = false;
  }

  /// An exit to take, a turn to make on handing back, or the reason to halt.
  std::variant<ExitIndex, double, GivenHalt> next() {
    const std::scoped_lock lock(mutex_);
    if (detouring_ && (lost_ || !planned_)) {
      detouring_ = planned_;
      return GivenHalt(kLost, std::nullopt);
    }
    if (!detouring_ || std::exchange(decided_, true)) {
      throw Error("the shield has no step to give",
                  "Call begin_detour first, and observe after each move");
    }
    const DetourStep step = shield_->next();
    if (const Go* go = std::get_if<Go>(&step)) return go->exit;
    const Halt* halt = std::get_if<Halt>(&step);
    detouring_ = halt != nullptr && halt->look;
    decided_ = false;
    if (halt != nullptr) return GivenHalt(halt->reason, given_look(halt->look));
    return shield_->turn_to_resume();
  }

 private:
  static constexpr std::string_view kLost = "the sight failed: the latest observe did not succeed";

  static void require_exit(ExitIndex exit, std::size_t exits) {
    if (exit < exits) return;
    throw Error(formatted("there is no exit {}", exit),
                "Give an index into the exits that were observed");
  }

  std::size_t exit_count() const { return place_ ? place_->exits.size() : 0; }

  bool is_at_the_place() const {
    return place_ && watch_ && watch_->map().distance_from_place() < kStillAtThePlace;
  }

  /// A caller who gives the signs of a place has seen all of it.
  Sighting with_told(Sighting sighting) const {
    if (!told_) return sighting;
    sighting.signs.append_range(*told_);
    sighting.unseen.reset();
    sighting.closer_looks.clear();
    return sighting;
  }

  static std::optional<GivenLook> given_look(const std::optional<Look>& look) {
    return look.transform(
        [](const Look& each) { return GivenLook(each.turn, each.exit, each.closer); });
  }

  /// `again` is for another look at a place that has not all been seen.
  Arrival arrival_from(const std::vector<double>& exits, std::optional<ExitIndex> way_back,
                       const std::optional<GivenMotion>& motion, bool again) const {
    if (exits.size() > kMaxExits) throw Error("a place has over 64 exits", "Report fewer");
    if (way_back) require_exit(*way_back, exits.size());
    Arrival arrival{.way_back = way_back};
    for (const double exit : exits) arrival.exits.push_back(turn_between({}, heading_from(exit)));
    if (again && place_ && arrival.exits == place_->exits) return {place_->exits, place_->way_back};
    if (motion.has_value() != place_.has_value())
      throw Error("the odometry does not fit", "Give a motion at every place but the first");
    if (motion) {
      const auto [exit, right, ahead, turn, error] = *motion;
      require_exit(exit, exit_count());
      if (!std::isfinite(right + ahead + turn + error))
        throw Error("the motion is not finite", "Give metres and degrees");
      arrival.motion = Motion{exit, {right, ahead}, turn, error};
    }
    const std::vector<ExitIndex> behind =
        exits_behind(arrival.exits, arrival.motion, kWayBackDegrees);
    if (!way_back && behind.size() == 1) arrival.way_back = behind.front();
    return arrival;
  }

  NodeId node_after(const Arrival& arrival) const {
    if (!node_) return {};
    const NodeId node = arrival.motion ? graph_->exits(node_)[arrival.motion->exit].to : node_;
    if (graph_->exits(node).size() != arrival.exits.size())
      throw Error("these are not the exits on the map",
                  "List all the node's, in the graph's order");
    return node;
  }

  SeenSign seen_sign(const GivenSign& given, std::size_t exits) const {
    const auto& [name, exit] = given;
    const Category* category = catalogue_.find(name);
    if (category == nullptr)
      throw Error("unknown category " + excerpt(name), "`rulenav rules` lists them");
    if (category->closes_link != exit.has_value())
      throw Error(excerpt(name) + " is misplaced",
                  "Give an exit for a sign that closes one, and for no other");
    if (exit) require_exit(*exit, exits);
    SeenSign sign{category->name};
    if (!category->restricts(traveller_)) return sign;
    if (exit) {
      sign.closes.set(*exit);
    } else {
      sign.allowed = category->allows;
    }
    return sign;
  }

  static Calibration calibration_from(const GivenCalibration& given) {
    const auto& [width, height, numbers] = given;
    Calibration calibration{
        {width, height}, numbers.at(0), numbers.at(1), numbers.at(2), numbers.at(3)};
    if (numbers.size() > 4 + calibration.distortion.size())
      throw Error("the distortion has over 8 coefficients", "Give k1, k2, p1, p2, and k3 to k6");
    std::copy(numbers.begin() + 4, numbers.end(), calibration.distortion.begin());
    return calibration;
  }

  static std::vector<CameraFrame> frames_of(const std::vector<GivenView>& views) {
    std::vector<CameraFrame> frames;
    for (const auto& [pixels, turn, fov] : views) {
      Image image = image_from(pixels);
      // Refuses a camera that cannot be.
      Camera{heading_from(turn), 0, fov, image.size()}.focal_length();
      // A robot's views differ from visit to visit, so odometry tells the place.
      frames.push_back({[image] { return image; }, turn, fov, false});
    }
    return frames;
  }

  Catalogue catalogue_;
  Traveller traveller_ = Traveller::kCar;
  const Graph* graph_;
  NodeId node_;  ///< With a map.
  std::unique_ptr<SignWatch> watch_;
  std::unique_ptr<Shield> shield_;
  std::optional<Arrival> place_;               ///< The latest that was observed.
  std::optional<std::vector<SeenSign>> told_;  ///< Of that place.
  bool has_frames_ = false;                    ///< Since that place.
  mutable std::mutex mutex_;
  bool lost_ = false;  ///< The robot may have moved on from `place_`.
  bool detouring_ = false;
  bool planned_ = false;
  bool decided_ = false;
};

}  // namespace

void bind_shield(nb::module_& module) {
  nb::class_<StandaloneShield>(module, "Shield")
      .def(nb::init<const Keywords&, const OpenReader*, const Graph*,
                    const std::optional<std::string>&, std::optional<double>>(),
           "options"_a, "reader"_a.none(), "graph"_a.none(), "start"_a.none(),
           "closer_focal_length"_a.none(), nb::keep_alive<1, 3>(), nb::keep_alive<1, 4>())
      .def("leave_place", &StandaloneShield::leave_place, WithoutGil())
      .def("move", &StandaloneShield::move, "odometry"_a, WithoutGil())
      .def("miss_frame", &StandaloneShield::miss_frame, "cause"_a, WithoutGil())
      .def("add_frame", &StandaloneShield::add_frame, "image"_a, "mount"_a, "calibration"_a.none())
      .def("motion_after_frames", &StandaloneShield::motion_after_frames, "exit"_a.none(),
           WithoutGil())
      .def("risk", &StandaloneShield::risk, "exit"_a, WithoutGil())
      .def("signs", &StandaloneShield::signs, WithoutGil())
      .def("seen", &StandaloneShield::seen, "exit"_a, WithoutGil())
      .def("set_aside", &StandaloneShield::set_aside, WithoutGil())
      .def("observe", &StandaloneShield::observe, "exits"_a, "way_back"_a.none(), "motion"_a.none(),
           "views"_a, "signs"_a.none())
      .def("vet", &StandaloneShield::vet, "exit"_a, WithoutGil())
      .def("begin_detour", &StandaloneShield::begin_detour, "blocked"_a, WithoutGil())
      .def("next", &StandaloneShield::next, WithoutGil());
}

}  // namespace rulenav::python
