#include "rulenav/core/parallel.h"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <atomic>

namespace rulenav {

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work,
                  const Progress& progress) {
  std::atomic<std::size_t> done = 0;
  // Isolated, so that a thread that waits for an inner loop takes on no item of an outer one.
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for(std::size_t{0}, count, [&](std::size_t i) {
      work(i);
      if (progress) progress(++done, count);
    });
  });
}

void with_threads(int threads, const std::function<void()>& job) {
  if (threads == 0) {
    job();
    return;
  }
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
  tbb::task_arena(threads).execute(job);
}

}  // namespace rulenav
