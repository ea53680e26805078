#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>

namespace rulenav {

/// A failure that the user can mend. Anything else thrown is a bug.
class Error : public std::runtime_error {
 public:
  Error(std::string_view problem, std::string_view remedy);
};

/// Where in the user's input something was read. Line 0 means the whole file.
struct Source {
  std::string file;
  std::size_t line = 0;

  /// Throws an Error that reads "file:line: problem. remedy."
  [[noreturn]] void fail(std::string_view problem, std::string_view remedy) const;
};

/// Users' text made fit for a message: in quotes, short, with no control characters.
std::string excerpt(std::string_view text);

/// Tells the user, on standard error, of something that does not stop the job.
void warn(std::string_view message);

}  // namespace rulenav
