#include "rulenav/eval/vector_env.h"

#include <opencv2/imgproc.hpp>

#include "own_parts.h"
#include "rulenav/sensors/street_camera.h"

namespace rulenav::python {
namespace {

using Indices = nb::ndarray<const std::int64_t, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

/// Levels, which the caller keeps alive, and their weights.
using WeightedLevels = std::vector<std::pair<const OpenLevel*, double>>;

std::vector<VectorEnv::Share> shares_of(const WeightedLevels& mix) {
  std::vector<VectorEnv::Share> shares;
  shares.reserve(mix.size());
  for (const auto& [level, weight] : mix) shares.push_back({level, weight});
  return shares;
}

/// The name and length of each, in order.
std::vector<std::pair<std::string_view, std::size_t>> policy_view_fields() {
  const auto [exits, exit_mask, risks, risk_ahead, signs] = PolicyView();
  return {{"exits", exits.size()},
          {"exit_mask", exit_mask.size()},
          {"risks", risks.size()},
          {"risk_ahead", 1},
          {"signs", signs.size()}};
}

/// One thread at a time may step it. Its columns never move, so they need no lock.
struct OpenVectorEnv : VectorEnv {
  OpenVectorEnv(const WeightedLevels& mix, std::size_t size, std::uint64_t seed, bool for_training)
      : VectorEnv(shares_of(mix), size, seed,
                  {.view = for_training,
                   .progress = for_training,
                   .teacher = mix.at(0).first->has_teacher}),
        threads(mix.front().first->threads) {}

  void exclusively(const std::function<void()>& job) {
    const nb::gil_scoped_release released;
    const auto lock = lock_without_deadlock(mutex);
    with_threads(threads, job);
  }

  int threads;
  std::mutex mutex;
};

/// For each level of the mix: it, its pictures, and its camera if the conditions are real.
using Cameras = std::vector<
    std::tuple<const OpenLevel*, const OpenPictures*, std::optional<const StreetCamera*>>>;
using Views = nb::ndarray<std::uint8_t, nb::shape<-1, -1, -1, 3>, nb::c_contig, nb::device::cpu>;

void draw_views(OpenVectorEnv& env, const Cameras& cameras, const Views& views) {
  if (views.shape(0) != env.size()) throw Error("the array does not fit", "Give one view each");
  check_dimensions(views.shape(2), views.shape(1), {"image"});
  const cv::Size size(static_cast<int>(views.shape(2)), static_cast<int>(views.shape(1)));
  env.exclusively([&] {
    parallel_for(env.size(), [&](std::size_t i) {
      const auto [level, pictures, street] = cameras.at(env.columns().run[i]);
      const Rollout& rollout = env.rollout(i);
      const State& state = rollout.walk().state();
      const Camera camera{.heading = state.heading, .size = size};
      const Image view =
          street ? (*street)->view(visit_of(*level, env.columns().episode[i], rollout), camera)
                 : pictures->level.with_signs().view(state.node, camera);
      cv::cvtColor(view, cv::Mat(size, CV_8UC3, views.data() + 3 * i * view.total()),
                   cv::COLOR_BGR2RGB);
    });
  });
}

template <class T>
auto column(std::vector<T> VectorEnv::Columns::* field) {
  return [field](const OpenVectorEnv& env) {
    return View<T>((env.columns().*field).data(), {(env.columns().*field).size()});
  };
}

auto flags(std::vector<std::uint8_t> VectorEnv::Columns::* field) {
  return [field](const OpenVectorEnv& env) {
    return View<bool>(reinterpret_cast<const bool*>((env.columns().*field).data()), {env.size()});
  };
}

}  // namespace

void bind_vector_env(nb::module_& module) {
  using Columns = VectorEnv::Columns;
  nb::class_<OpenVectorEnv>(module, "VectorEnv")
      .def(nb::init<const WeightedLevels&, std::size_t, std::uint64_t, bool>(), "mix"_a, "size"_a,
           "seed"_a, "for_training"_a, nb::keep_alive<1, 2>())
      .def(
          "reset_some",
          [](OpenVectorEnv& env, const std::vector<std::int64_t>& indices,
             const std::vector<std::int64_t>& episodes, std::optional<std::uint64_t> seed) {
            env.exclusively([&] {
              if (seed) env.reseed(*seed);
              env.reset_some(indices, episodes);
            });
          },
          "indices"_a, "episodes"_a, "seed"_a.none())
      .def(
          "reset",
          [](OpenVectorEnv& env, const std::vector<std::int64_t>& episodes) {
            env.exclusively([&] { env.reset(episodes); });
          },
          "episodes"_a)
      .def(
          "step",
          [](OpenVectorEnv& env, const Indices& actions) {
            // Another thread could change the array after it has been checked.
            const std::vector<std::int64_t> own(actions.data(), actions.data() + actions.size());
            env.exclusively([&] { env.step(own); });
          },
          "actions"_a)
      .def_prop_ro("episode", column(&Columns::episode))
      .def_prop_ro("exits", column(&Columns::exits))
      .def_prop_ro("moved", column(&Columns::moved))
      .def_prop_ro("turn", column(&Columns::turn))
      .def_prop_ro("node", column(&Columns::node))
      .def_prop_ro("heading", column(&Columns::heading))
      .def_prop_ro("reward", column(&Columns::reward))
      .def_prop_ro("cost", column(&Columns::cost))
      .def_prop_ro("terminated", flags(&Columns::terminated))
      .def_prop_ro("truncated", flags(&Columns::truncated))
      .def_prop_ro("intervened", flags(&Columns::intervened))
      .def_prop_ro("mask",
                   [](const OpenVectorEnv& env) {
                     return View<std::int8_t, 2>(env.columns().mask.data(),
                                                 {env.size(), VectorEnv::kActions});
                   })
      .def_prop_ro("run", column(&Columns::run))
      .def_prop_ro("last_action", column(&Columns::last_action))
      .def_prop_ro("progress", column(&Columns::progress))
      .def_prop_ro("teacher", column(&Columns::teacher))
      .def_prop_ro("policy_view",
                   [](const OpenVectorEnv& env) {
                     const std::vector<PolicyView>& views = env.columns().view;
                     return View<float, 2>(reinterpret_cast<const float*>(views.data()),
                                           {views.size(), sizeof(PolicyView) / sizeof(float)});
                   })
      .def("draw_views", draw_views, "cameras"_a, "views"_a.noconvert())
      .def(
          "landmarks",
          [](OpenVectorEnv& env, const OpenLevel& run, std::size_t index) {
            const auto lock = lock_without_deadlock(env.mutex);
            const Rollout& rollout = env.rollout(index);
            return landmarks_of(run, env.columns().episode[index], rollout);
          },
          "level"_a, "index"_a, WithoutGil())
      .def(
          "metrics",
          [](OpenVectorEnv& env, const OpenLevel& run, std::size_t index) {
            const auto lock = lock_without_deadlock(env.mutex);
            const Trace& trace = env.rollout(index).walk().trace();
            return by_name(run.score(env.columns().episode[index], trace));
          },
          "level"_a, "index"_a);
  module.def("policy_view_fields", policy_view_fields);
}

}  // namespace rulenav::python
