#include "rulenav/mapping/street_memory.h"

#include "rulenav/core/random.h"
#include "rulenav/testing/fixtures.h"

namespace rulenav::testing {
namespace {

/// Drives in a grid whose junctions are eight places apart, with noisy odometry.
class GridDrive {
 public:
  explicit GridDrive(std::uint64_t seed) : random_(seed, "grid") { observe({}); }

  /// Turns clockwise by so many right angles, and makes so many moves.
  void drive(int turn, int moves) {
    for (int move = 0; move < moves; ++move, turn = 0) {
      const std::vector<double> before = exits();
      const auto exit = std::ranges::find(before, turn_between(Heading(), Heading(90 * turn)));
      Motion motion{static_cast<ExitIndex>(exit - before.begin()),
                    10 * unit_vector(Heading(90 * turn)), 90.0 * turn, 0.3};
      motion.shift = motion.shift + motion.error * Vec2{random_.normal(), random_.normal()};
      motion.turn += 0.3 * random_.normal();
      facing_ = facing_.turned(90 * turn);
      position_ = position_ + unit_vector(facing_);
      observe(motion);
    }
  }

  StreetMemory memory;

 private:
  /// The way back is first.
  std::vector<double> exits() const {
    const bool junction = std::lround(position_.x) % 8 == 0 && std::lround(position_.y) % 8 == 0;
    std::vector<double> turns{turn_between(Heading(), Heading(180)), 0};
    if (junction) turns.insert(turns.end(), {-90, 90});
    return turns;
  }

  void observe(const std::optional<Motion>& motion) { memory.arrive({exits(), 0, motion}); }

  Random random_;
  Vec2 position_;
  Heading facing_;
};

TEST_CASE("a street that is met again from its other end is known at its junction") {
  GridDrive robot(GENERATE(range(0, 20)));
  robot.drive(0, 3);
  const Stance turned_back = robot.memory.here();
  robot.drive(2, 3);
  // Round the block, and down the same street from its far end.
  robot.drive(3, 8);
  robot.drive(3, 8);
  robot.drive(3, 8);
  robot.drive(3, 5);
  const Stance again = robot.memory.here();
  CHECK(again.place != turned_back.place);
  robot.drive(0, 3);
  CHECK(robot.memory.here().place == 0);
  CHECK(robot.memory.resolved(again) == Stance{turned_back.place, 1});

  // The block is now one ring of 32 places.
  const std::vector<int> moves = robot.memory.moves_from(0);
  CHECK(std::ranges::count_if(moves, [](int count) { return count >= 0; }) == 32);
  CHECK(std::ranges::max(moves) == 16);
}

}  // namespace
}  // namespace rulenav::testing
