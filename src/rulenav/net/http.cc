#include "rulenav/net/http.h"

#include <cpr/cpr.h>
#include <chrono>
#include <cmath>
#include <fstream>
#include <thread>

#include "rulenav/core/error.h"
#include "rulenav/core/text.h"

namespace rulenav {
namespace {

fs::path& certificates() {
  static fs::path file;
  return file;
}

void aim(cpr::Session& session, const std::string& url) {
  session.SetUrl(url);
  if (!certificates().empty())
    curl_easy_setopt(session.GetCurlHolder()->handle, CURLOPT_CAINFO, certificates().c_str());
}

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

/// The header gives seconds, or a date.
std::optional<double> seconds_to_wait(const std::string& retry_after) {
  if (const auto seconds = parse_number(retry_after)) return std::max(*seconds, 0.0);
  const std::time_t date = curl_getdate(retry_after.c_str(), nullptr);
  if (date < 0) return std::nullopt;
  return std::max(std::difftime(date, std::time(nullptr)), 0.0);
}

std::optional<Failure> fetch_rest(const std::string& url, const fs::path& part,
                                  const Progress& progress) {
  std::size_t size = fs::exists(part) ? fs::file_size(part) : 0;
  cpr::Session session;
  aim(session, url);
  session.SetConnectTimeout(cpr::ConnectTimeout(20s));
  session.SetLowSpeed({1, 30s});
  // Ranges count bytes as sent, so they must be sent as stored.
  session.SetAcceptEncoding({cpr::AcceptEncodingMethods::identity});
  if (size > 0) session.SetHeader({{"Range", formatted("bytes={}-", size)}});

  long status = 0;
  std::size_t length = 0;
  session.SetHeaderCallback(cpr::HeaderCallback([&](std::string_view line, std::intptr_t) {
    const std::string_view value = line.substr(line.find_first_of(" :") + 1);
    if (line.starts_with("HTTP/"))
      status = std::lround(parse_number(value.substr(0, 3)).value_or(0));
    if (folded(line).starts_with("content-length:"))
      length = std::llround(parse_number(value).value_or(0));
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
    return Failure{formatted("HTTP status {}", status),
                   status >= 500 || status == kTooManyRequests};
  }
  if (response.error) return Failure{response.error.message, true};
  if (!file.is_open()) return Failure{"the server sent nothing"};
  return std::nullopt;
}

}  // namespace

std::string without_credentials(std::string url) {
  const std::size_t scheme = url.find("://");
  const std::size_t host = scheme == std::string::npos ? 0 : scheme + 3;
  const std::size_t at = url.rfind('@');
  if (at != std::string::npos && at >= host) url.erase(host, at + 1 - host);
  return url;
}

void trust_certificates(const fs::path& file) { certificates() = file; }

HttpReply post_json(const std::string& url, const std::string& body, const std::string& key,
                    double timeout_seconds) {
  cpr::Session session;
  aim(session, url);
  session.SetBody(cpr::Body(body));
  // Some servers never answer the "Expect: 100-continue" that curl adds to a long request.
  session.SetHeader({{"Content-Type", "application/json"}, {"Expect", ""}});
  if (!key.empty()) session.SetBearer(cpr::Bearer(key));
  session.SetRedirect(cpr::Redirect(false));
  session.SetConnectTimeout(cpr::ConnectTimeout(20s));
  session.SetTimeout(std::chrono::milliseconds(std::lround(std::ceil(1000 * timeout_seconds))));
  HttpReply reply;
  session.SetWriteCallback(cpr::WriteCallback([&](std::string_view bytes, std::intptr_t) {
    reply.body += bytes;
    return reply.body.size() <= kMaxReplyBytes;
  }));
  cpr::Response response = session.Post();
  if (reply.body.size() > kMaxReplyBytes) return {.failure = "the reply is over 1 MiB"};
  if (response.error.code == cpr::ErrorCode::OPERATION_TIMEDOUT) return {.failure = "timed out"};
  if (response.error) return {.failure = response.error.message};
  reply.status = response.status_code;
  reply.retry_after = seconds_to_wait(response.header["Retry-After"]);
  return reply;
}

void download(const std::string& url, const fs::path& destination, const Progress& progress) {
  const fs::path part = destination.string() + ".part";
  fs::create_directories(destination.parent_path());
  for (int attempt = 1; const auto failure = fetch_rest(url, part, progress); ++attempt) {
    if (!failure->worth_retrying || attempt == kAttempts) {
      throw Error(formatted("cannot download {}: {}", without_credentials(url), failure->cause),
                  "Check the address and the connection, then run this again to resume");
    }
    std::this_thread::sleep_for(attempt * 300ms);
  }
  fs::rename(part, destination);
}

}  // namespace rulenav
