// A reader and a planner that live in Python. They are called from any thread, without the GIL.

#pragma once

#include "bindings.h"

namespace rulenav::python {

/// A name, and what rulenav/parts.py makes of the caller's function or class.
using OwnPart = std::pair<std::string, nb::callable>;

decltype(PerceptionOptions::own_reader) reader_maker(const OwnPart& part);
OwnPlanner planner_maker(const OwnPart& part);

/// For a mutex whose holder may be waiting for the GIL, in order to call such a part.
std::unique_lock<std::mutex> lock_without_deadlock(std::mutex& mutex);

}  // namespace rulenav::python
