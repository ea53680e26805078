#include <opencv2/imgproc.hpp>

#include "reader.h"
#include "rulenav/app/inject.h"
#include "rulenav/app/read_line.h"
#include "rulenav/benchmark/benchmark_io.h"
#include "rulenav/camera/orientation.h"
#include "rulenav/sensors/street_camera.h"

namespace rulenav::python {
namespace {

void bind_street_camera(nb::module_& module) {
  const nb::class_<CameraVisit> visit(module, "CameraVisit");
  nb::class_<StreetCamera>(module, "StreetCamera", "A level's pictures under real conditions.")
      .def(
          "__init__",
          [](StreetCamera* self, const OpenBenchmark& open, int level,
             const OpenPictures& pictures) {
            new (self) StreetCamera(open.contents, level, pictures.level, Conditions::kReal);
          },
          "benchmark"_a, "level"_a, "pictures"_a, nb::keep_alive<1, 4>(), WithoutGil())
      .def(
          "view",
          [](const StreetCamera& street, const CameraVisit& at, double heading, int width,
             int height, double fov) {
            check_dimensions(width, height, {"view"});
            return pixels_of(
                [&] { return street.view(at, {heading_from(heading), 0, fov, {width, height}}); });
          },
          "visit"_a, "heading"_a, "width"_a, "height"_a, "fov"_a = 120.0)
      .def(
          "panorama",
          [](const StreetCamera& street, const CameraVisit& at) {
            return pixels_of([&] { return street.panorama(at); });
          },
          "visit"_a);
}

std::string read_one(const OpenReader& reader, const Image& photo, const PhotoOptions& options) {
  if (options.fov && !((*options.fov >= 1 && *options.fov < 180) || *options.fov == 360))
    throw Error("no picture has this field of view",
                "Give 1 to 179 degrees, or 360 for a panorama");
  if (options.fov && options.crop)
    throw Error("a crop has no field of view", "Give either crop or fov");
  Json line = to_json(read_photo(photo, reader.pipeline(), options), options.action,
                      reader.pipeline().traveller);
  line["models"] = to_json(reader.pipeline().models);
  return json_text(line);
}

/// Holds the models of an injection, for its shares.
class Injector {
 public:
  explicit Injector(const std::string& folder, const Keywords& keywords) {
    app::InjectArguments arguments;
    threads_ =
        set_options({folder}, keywords, [&](app::Command& command) { arguments.bind(command); });
    folder_ = arguments.level.benchmark;
    benchmark_ = std::make_unique<Benchmark>(read_benchmark(folder_));
    options_ = arguments.options(worker_);
    options_.progress = {};
  }

  void share(std::string_view stage, std::string_view shard) const {
    with_threads(threads_, [&] {
      inject_share(*benchmark_, folder_, options_, named<InjectStage>(stage, "stage"),
                   Shard::parse(shard));
    });
  }

 private:
  int threads_ = 0;
  fs::path folder_;
  std::unique_ptr<Benchmark> benchmark_;
  Worker worker_;
  InjectOptions options_;
};

}  // namespace

Pixels pixels_of(const std::function<Image()>& draw) {
  auto image = std::make_unique<Image>();
  {
    const nb::gil_scoped_release released;
    const Image drawn = draw();
    // A cache may hold the same pixels.
    if (drawn.u->refcount == 1 && drawn.isContinuous()) *image = drawn;
    cv::cvtColor(drawn, *image, cv::COLOR_BGR2RGB);
  }
  const Image* owned = image.release();
  const nb::capsule owner(owned,
                          [](void* pointer) noexcept { delete static_cast<Image*>(pointer); });
  return {owned->data,
          {static_cast<std::size_t>(owned->rows), static_cast<std::size_t>(owned->cols), 3},
          owner};
}

OpenReader::OpenReader(const Keywords& options) {
  app::ReaderArguments arguments;
  set_options({}, options, [&](app::Command& command) { arguments.bind(command); });
  catalogue_ = arguments.inputs.read_catalogue();
  perception_ =
      std::make_unique<Perception>(catalogue_, arguments.traveller, arguments.sight.options());
}

Image image_from(const Rgb& pixels) {
  if (pixels.size() == 0) throw Error("the image is empty", "Give height by width by 3 bytes");
  check_dimensions(pixels.shape(1), pixels.shape(0), {"image"});
  Image image;
  cv::cvtColor(cv::Mat(static_cast<int>(pixels.shape(0)), static_cast<int>(pixels.shape(1)),
                       CV_8UC3, const_cast<std::uint8_t*>(pixels.data())),
               image, cv::COLOR_RGB2BGR);
  return image;
}

void bind_pictures(nb::module_& module) {
  nb::class_<OpenPictures>(module, "Pictures", "What is seen at one level, as RGB arrays.")
      .def(
          "__init__",
          [](OpenPictures* self, const OpenBenchmark& open, int level,
             const std::optional<fs::path>& panoramas, const std::vector<fs::path>& artwork) {
            new (self) OpenPictures{
                &open.contents.graph,
                {open.contents, open.folder, level, {panoramas.value_or(""), artwork}}};
          },
          "benchmark"_a, "level"_a, "panoramas"_a.none(), "artwork"_a, nb::keep_alive<1, 2>(),
          WithoutGil())
      .def(
          "view",
          [](const OpenPictures& pictures, std::string_view node, double heading, int width,
             int height, double fov, double pitch) {
            check_dimensions(width, height, {"view"});
            if (!(std::abs(pitch) <= 90))
              throw Error("no camera has this pitch", "Give -90 to 90 degrees");
            const Camera camera{heading_from(heading), pitch, fov, {width, height}};
            return pixels_of([&] {
              return pictures.level.with_signs().view(node_named(*pictures.graph, node), camera);
            });
          },
          "node"_a, "heading"_a, "width"_a = 512, "height"_a = 512, "fov"_a = 120.0,
          "pitch"_a = 0.0)
      .def(
          "panorama",
          [](const OpenPictures& pictures, std::string_view node) {
            return pixels_of([&] {
              return pictures.level.with_signs().panorama(node_named(*pictures.graph, node)).pixels;
            });
          },
          "node"_a, "Its centre column faces the node's yaw.");

  bind_street_camera(module);

  nb::class_<OpenReader>(module, "Reader")
      .def(nb::init<const Keywords&>(), "options"_a, WithoutGil())
      .def_prop_ro("traveller",
                   [](const OpenReader& reader) { return name_of(reader.pipeline().traveller); })
      .def(
          "read_text",
          [](const OpenReader& reader, const std::variant<fs::path, Rgb>& image,
             const std::optional<std::string>& action, std::optional<double> fov, bool crop) {
            const nb::gil_scoped_release released;
            PhotoOptions options{crop, fov};
            if (action) options.action = named<Manoeuvre>(*action, "action");
            const auto* file = std::get_if<fs::path>(&image);
            return read_one(reader,
                            file != nullptr ? decode_upright(read_encoded_image(*file))
                                            : image_from(std::get<Rgb>(image)),
                            options);
          },
          "image"_a, "action"_a.none(), "fov"_a.none(), "crop"_a);

  nb::class_<Injector>(module, "Injector")
      .def(nb::init<const std::string&, const Keywords&>(), "folder"_a, "options"_a, WithoutGil())
      .def("share", &Injector::share, "stage"_a, "shard"_a, WithoutGil());
}

}  // namespace rulenav::python
