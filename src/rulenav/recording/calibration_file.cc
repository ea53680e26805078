#include "rulenav/recording/calibration_file.h"

#include <yaml-cpp/yaml.h>

#include "rulenav/camera/image.h"
#include "rulenav/core/table.h"
#include "rulenav/core/text.h"

namespace rulenav {
namespace {

constexpr std::size_t kMaxCalibrationBytes = 4U << 20U;

class CalibrationYaml {
 public:
  explicit CalibrationYaml(const TextFile& file) : name_(file.name) {
    if (file.text.size() > kMaxCalibrationBytes)
      Source{name_}.fail("it is over 4 MiB", "Give the camera's calibration alone");
    try {
      root_ = YAML::Load(file.text);
    } catch (const YAML::Exception& error) {
      Source{name_, error.mark.line + 1UZ}.fail("this is not YAML: " + excerpt(error.msg),
                                                "Mend it");
    }
  }

  /// Kalibr's file has a section for each camera. From now on, keys are sought in that one.
  void choose_camera(const std::string& wanted) {
    std::vector<std::string> names;
    for (int i = 0; find({formatted("cam{}", i)}); ++i) names.push_back(formatted("cam{}", i));
    if (names.empty() && wanted.empty()) return;
    const auto own = find({wanted.empty() && names.size() == 1 ? names[0] : folded(wanted)});
    if (!own) {
      Source{name_}.fail(
          wanted.empty() ? "it has several cameras" : "it has no camera " + excerpt(wanted),
          names.empty() ? "Leave out --camera" : "Give --camera one of: " + joined(names));
    }
    root_.reset(*own);
  }

  /// The keys are folded.
  std::optional<YAML::Node> find(std::initializer_list<std::string_view> keys) const {
    if (!root_.IsMap()) return std::nullopt;
    for (const auto& entry : root_) {
      if (std::ranges::contains(keys, folded(entry.first.Scalar())) && !entry.second.IsNull())
        return entry.second;
    }
    return std::nullopt;
  }

  Source source_of(const YAML::Node& node) const { return {name_, node.Mark().line + 1UZ}; }

  double number(const YAML::Node& node) const { return number(node, node.Scalar()); }
  double number(const YAML::Node& node, const std::string& word) const {
    if (const auto value = parse_number(word)) return *value;
    source_of(node).fail(excerpt(word) + " is not a number", "Write it like 12 or -0.3");
  }

  /// Of a list, a list of rows, a matrix with `data`, or KITTI's numbers between spaces.
  std::vector<double> numbers(const YAML::Node& node) const {
    constexpr std::size_t kMost = 14;
    std::vector<double> values;
    if (node.IsScalar()) {
      for (const std::string& word : cells_of(node.Scalar(), ' '))
        values.push_back(number(node, word));
      return values;
    }
    const YAML::Node list = node.IsMap() && node["data"] ? node["data"] : node;
    if (!list.IsSequence() || list.size() > kMost)
      source_of(node).fail("expected a matrix", "Give its numbers as a list, or under `data`");
    for (const YAML::Node& item : list) {
      if (!item.IsSequence()) values.push_back(number(item));
      for (std::size_t i = 0; item.IsSequence() && i < item.size(); ++i)
        values.push_back(number(item[i]));
    }
    return values;
  }

  cv::Size size() const {
    const auto side = [&](const YAML::Node& node, double pixels) {
      if (pixels < 1 || pixels > kMaxImageSide || pixels != std::floor(pixels))
        source_of(node).fail("this is no size of a picture", "Give whole pixels");
      return static_cast<int>(pixels);
    };
    if (const auto both = find({"resolution", "s-rect-00", "s-rect-02"})) {
      std::vector<double> sides = numbers(*both);
      sides.resize(2);
      return {side(*both, sides[0]), side(*both, sides[1])};
    }
    const auto width = find({"image-width", "width"});
    const auto height = find({"image-height", "height"});
    return {width ? side(*width, number(*width)) : 0, height ? side(*height, number(*height)) : 0};
  }

 private:
  std::string name_;
  YAML::Node root_;
};

void read_distortion(const CalibrationYaml& yaml, Optics& optics) {
  const auto refuse_model = [&](const YAML::Node& node) {
    yaml.source_of(node).fail(
        "this model of distortion is not supported",
        "Calibrate with plumb_bob, rational_polynomial or equidistant, or rectify the frames");
  };
  if (const auto model = yaml.find({"camera-model"}); model && folded(model->Scalar()) != "pinhole")
    refuse_model(*model);
  if (const auto model = yaml.find({"distortion-model"})) {
    const std::string name = folded(model->Scalar());
    if (name == "equidistant" || name == "equi" || name == "fisheye") {
      optics.kind = LensKind::kFisheye;
    } else if (!std::ranges::contains(
                   std::array<std::string_view, 5>{"", "none", "plumb-bob", "radtan",
                                                   "rational-polynomial"},
                   name)) {
      refuse_model(*model);
    }
  }
  if (const auto fisheye = yaml.find({"fisheye-model"}); fisheye && yaml.number(*fisheye) != 0)
    optics.kind = LensKind::kFisheye;
  const auto node = yaml.find({"distortion-coefficients", "distortion-coeffs", "d", "dist-coeffs",
                               "distcoeffs", "dist-coeff", "dist"});
  if (!node) {
    warn(yaml.source_of({}).file +
         " has no distortion_coefficients, so the lens is taken to be ideal.");
    return;
  }
  std::vector<double> values = yaml.numbers(*node);
  while (!values.empty() && values.back() == 0) values.pop_back();
  if (values.size() > (optics.kind == LensKind::kFisheye ? 4 : 8)) refuse_model(*node);
  std::ranges::copy(values, optics.calibration.distortion.begin());
}

/// A CameraInfo is of the whole sensor, of which the frames may be a part, and binned: REP 104.
void apply_region_and_binning(const CalibrationYaml& yaml, Calibration& calibration) {
  const auto pixels = [&](const YAML::Node& node) {
    const double value = yaml.number(node);
    if (value < 0 || value > kMaxImageSide)
      yaml.source_of(node).fail("this is no number of pixels", "Give 0 or more");
    return static_cast<int>(value);
  };
  if (const auto region = yaml.find({"roi"}); region && region->IsMap()) {
    const auto own = [&](const char* key) { return (*region)[key] ? pixels((*region)[key]) : 0; };
    calibration.cx -= own("x_offset");
    calibration.cy -= own("y_offset");
    if (const cv::Size size(own("width"), own("height")); !size.empty()) calibration.size = size;
  }
  const auto bin = [&](std::string_view key, double& focal_length, double& centre, int& side) {
    const int factor = std::max(yaml.find({key}).transform(pixels).value_or(1), 1);
    if (factor == 1) return;
    focal_length /= factor;
    centre = (centre + 0.5) / factor - 0.5;
    side /= factor;
  };
  bin("binning-x", calibration.fx, calibration.cx, calibration.size.width);
  bin("binning-y", calibration.fy, calibration.cy, calibration.size.height);
}

}  // namespace

Optics read_calibration(const TextFile& file, const std::string& camera) {
  CalibrationYaml yaml(file);
  yaml.choose_camera(camera);
  // KITTI's cameras share one matrix once they are rectified, as its frames are.
  const auto rectified = yaml.find({"p0", "p2", "p-rect-00", "p-rect-02"});
  const auto usual = yaml.find({"camera-matrix", "cameramatrix", "k", "mtx", "intrinsics"});
  const auto matrix = usual ? usual : rectified;
  if (!matrix) {
    Source{file.name}.fail("it has no camera_matrix",
                           "Give OpenCV's, ROS's, Kalibr's or KITTI's calibration file");
  }
  Optics optics;
  if (usual) read_distortion(yaml, optics);
  std::vector<double> k = yaml.numbers(*matrix);
  if (k.size() == 4) k = {k[0], 0, k[2], 0, k[1], k[3], 0, 0, 1};
  if (k.size() == 12) k = {k[0], k[1], k[2], k[4], k[5], k[6], k[8], k[9], k[10]};
  if (k.size() != 9 || k[0] <= 0 || k[4] <= 0 || k[6] != 0 || k[7] != 0) {
    yaml.source_of(*matrix).fail("this is not a camera's matrix",
                                 "Give fx, 0, cx, 0, fy, cy, 0, 0, 1, with fx and fy above 0");
  }
  optics.calibration = {yaml.size(), k[0], k[4], k[2], k[5], optics.calibration.distortion};
  apply_region_and_binning(yaml, optics.calibration);
  return optics;
}

Calibration fitted_to(Calibration calibration, cv::Size picture, const Source& source) {
  constexpr double kFarthestOffCentre = 0.12;
  if (calibration.size.empty() &&
      std::abs(calibration.cx / picture.width - 0.5) < kFarthestOffCentre &&
      std::abs(calibration.cy / picture.height - 0.5) < kFarthestOffCentre) {
    calibration.size = picture;
  }
  if (calibration.size == picture) return calibration;
  const bool stated = !calibration.size.empty();
  source.fail(formatted("the calibration is for {}{} by {} pixels, and the frames have {} by {}",
                        stated ? "" : "about ",
                        stated ? calibration.size.width : cvRound(2 * calibration.cx),
                        stated ? calibration.size.height : cvRound(2 * calibration.cy),
                        picture.width, picture.height),
              "Give the calibration of this size; if the frames were only scaled, scale its "
              "image_width, image_height and camera_matrix alike");
}

Calibration turned(Calibration calibration, int quarters) {
  for (int i = 0; i < quarters; ++i) {
    const auto [size, fx, fy, cx, cy, distortion, is_cylinder] = calibration;
    calibration = {{size.height, size.width}, fy, fx, size.height - 1 - cy, cx, distortion};
    // (p2, p1) is a vector in the picture.
    calibration.distortion[2] = distortion[3];
    calibration.distortion[3] = -distortion[2];
  }
  return calibration;
}

}  // namespace rulenav
