#include "rulenav/mapping/camera_frame.h"

#include "rulenav/core/random.h"
#include "rulenav/testing/fixtures.h"

namespace rulenav::testing {
namespace {

/// OpenCV's model, for a point that is right of, ahead of and above the camera.
cv::Point2d projected(const CameraFrame& camera, Vec2 ground, double up) {
  const Vec2 level = body_from_world(ground, Heading(camera.turn));
  const Vec2 tilted = body_from_world({up, level.y}, Heading(camera.pitch));
  const Vec2 rolled = body_from_world({level.x, tilted.x}, Heading(camera.roll));
  const double x = rolled.x / tilted.y;
  const double y = -rolled.y / tilted.y;
  const Calibration& lens = camera.calibration.value();
  const auto& k = lens.distortion;
  const double r2 = x * x + y * y;
  const double radial = 1 + k[0] * r2 + k[1] * r2 * r2;
  return {lens.fx * (x * radial + 2 * k[2] * x * y + k[3] * (r2 + 2 * x * x)) + lens.cx + 0.5,
          lens.fy * (y * radial + k[2] * (r2 + 2 * y * y) + 2 * k[3] * x * y) + lens.cy + 0.5};
}

TEST_CASE("any calibrated camera, however it is mounted, gives the same detection") {
  Random random(GENERATE(range(0, 30)), "camera");
  const cv::Size size(1280, 720);
  const CameraFrame camera{
      .turn = random.uniform(-5, 35),
      .calibration = Calibration{size,
                                 random.uniform(600, 800),
                                 random.uniform(600, 800),
                                 random.uniform(600, 680),
                                 random.uniform(330, 390),
                                 {random.uniform(-0.3, 0.1), 0.05, 0.002, -0.001}},
      .pitch = random.uniform(-5, 12),
      .roll = random.uniform(-10, 10)};
  // A square plate of 0.6 m, 1 m above the camera, that faces it.
  const Vec2 centre = 10 * unit_vector(Heading(20));
  const Vec2 half = 0.3 * unit_vector(Heading(110));
  const Corners corners{
      projected(camera, centre - half, 1.3), projected(camera, centre + half, 1.3),
      projected(camera, centre + half, 0.7), projected(camera, centre - half, 0.7)};
  const ViewReading reading{size, {{.box = {corners[0], corners[2]}, .corners = corners}}};
  const Detection seen = frame_of(camera, reading).detections.at(0);
  CHECK(std::abs(seen.bearing - 20) < 0.01);
  CHECK(std::abs(seen.slope - 0.1) < 1e-3);
  CHECK(std::abs(seen.height - 0.06) < 1e-3);
  CHECK(std::abs(seen.aspect.value() - 1) < 0.01);
}

TEST_CASE("a calibration for another size is refused") {
  const CameraFrame camera{.calibration = Calibration::of_fov(70, {640, 480})};
  CHECK(error_of([&] { frame_of(camera, {{1280, 720}}); }).contains("is for 640 by 480 pixels"));
}

}  // namespace
}  // namespace rulenav::testing
