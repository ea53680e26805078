#include "rulenav/core/http.h"

#include <cpr/cpr.h>
#include <chrono>
#include <cmath>
#include <format>
#include <fstream>
#include <thread>

#include "rulenav/core/error.h"
#include "rulenav/core/text.h"

namespace rulenav {
namespace {

using namespace std::chrono_literals;

constexpr int kAttempts = 4;
constexpr long kOk = 200;
constexpr long kPartialContent = 206;
constexpr long kRangeNotSatisfiable = 416;
constexpr long kTooManyRequests = 429;

struct Failure {
  std::string cause;
  bool worth_retrying = false;
};

/// A password in an address must reach no message.
std::string without_credentials(std::string url) {
  const std::size_t scheme = url.find("://");
  const std::size_t host = scheme == std::string::npos ? 0 : scheme + 3;
  const std::size_t at = url.rfind('@');
  if (at != std::string::npos && at >= host) url.erase(host, at + 1 - host);
  return url;
}

std::optional<Failure> fetch_rest(const std::string& url, const fs::path& part,
                                  const Progress& progress) {
  std::size_t size = fs::exists(part) ? fs::file_size(part) : 0;
  cpr::Session session;
  session.SetUrl(url);
  session.SetConnectTimeout(cpr::ConnectTimeout(20s));
  session.SetLowSpeed({1, 30s});
  // Ranges count bytes as sent, so they must be sent as stored.
  session.SetAcceptEncoding({cpr::AcceptEncodingMethods::identity});
  if (size > 0) session.SetHeader({{"Range", std::format("bytes={}-", size)}});

  long status = 0;
  std::size_t length = 0;
  session.SetHeaderCallback(cpr::HeaderCallback([&](std::string_view line, std::intptr_t) {
    const std::string_view value = line.substr(line.find_first_of(" :") + 1);
    if (line.starts_with("HTTP/"))
      status = std::lround(parse_number(value.substr(0, 3)).value_or(0));
    if (folded(line).starts_with("content-length:")) {
      length = std::llround(parse_number(value).value_or(0));
    }
    return true;
  }));

  std::ofstream file;
  std::size_t total = 0;
  session.SetWriteCallback(cpr::WriteCallback([&](std::string_view bytes, std::intptr_t) {
    if (status != kOk && status != kPartialContent) return false;
    if (!file.is_open()) {
      // A server that ignores the range sends the whole file again.
      if (status == kOk) size = 0;
      file.open(part, std::ios::binary | (size > 0 ? std::ios::app : std::ios::trunc));
      total = size + length;
    }
    size += bytes.size();
    file << bytes << std::flush;
    if (progress) progress(size, std::max(size, total));
    return file.good() && std::max(size, total) <= kMaxTextBytes;
  }));

  const cpr::Response response = session.Get();
  if (!file.good()) return Failure{"cannot write " + part.string()};
  if (std::max(size, total) > kMaxTextBytes) return Failure{"it is over the limit of 1 GiB"};
  if (status == kRangeNotSatisfiable) {
    fs::remove(part);
    return Failure{"the server refused to resume", true};
  }
  if (status != 0 && status != kOk && status != kPartialContent) {
    return Failure{std::format("HTTP status {}", status),
                   status >= 500 || status == kTooManyRequests};
  }
  if (response.error) return Failure{response.error.message, true};
  if (!file.is_open()) return Failure{"the server sent nothing"};
  return std::nullopt;
}

}  // namespace

void download(const std::string& url, const fs::path& destination, const Progress& progress) {
  const fs::path part = destination.string() + ".part";
  fs::create_directories(destination.parent_path());
  for (int attempt = 1; const auto failure = fetch_rest(url, part, progress); ++attempt) {
    if (!failure->worth_retrying || attempt == kAttempts) {
      throw Error(std::format("cannot download {}: {}", without_credentials(url), failure->cause),
                  "Check the address and the connection, then run this again to resume");
    }
    std::this_thread::sleep_for(attempt * 300ms);
  }
  fs::rename(part, destination);
}

}  // namespace rulenav
