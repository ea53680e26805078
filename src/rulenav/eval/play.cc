#include "rulenav/eval/play.h"

namespace rulenav {
namespace {

template <class T>
std::shared_ptr<T> borrowed(T& object) {
  return {&object, [](T* /*unused*/) {}};
}

}  // namespace

Outcome play(Journey journey, Agent& agent) {
  while (!journey.over()) journey.follow(agent);
  return journey.outcome();
}

Outcome play(Walk walk, Agent& agent) { return play(Journey(std::move(walk)), agent); }

Outcome play(Walk walk, Agent& agent, Shield& shield, Sensors& sensors) {
  return play(Journey(std::move(walk), borrowed(shield), borrowed(sensors)), agent);
}

}  // namespace rulenav
