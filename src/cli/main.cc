#include <cstdio>
#include <exception>
#include <iostream>
#include <opencv2/core/utility.hpp>

#include "cli/command.h"

int main(int argc, char** argv) {
  // The commands share the cores out themselves.
  cv::setNumThreads(1);
  try {
    const int status = rulenav::cli::dispatch(argc, argv);
    if (std::fflush(stdout) != 0) {
      throw rulenav::Error("cannot write to standard output", "Check the free space");
    }
    return status;
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
    return 1;
  }
}
