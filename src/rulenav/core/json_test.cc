#include "rulenav/core/json.h"

#include "rulenav/testing/fixtures.h"

namespace rulenav::testing {
namespace {

std::string ids_and_lines(const std::string& text) {
  std::string found;
  for_each_record({"r.json", text}, [&](const JsonValue& record) {
    found += formatted("{}@{} ", record.at("id").id(), record.source().line);
  });
  return found;
}

TEST_CASE("records know their lines in every layout") {
  CHECK(ids_and_lines("{\"id\": 1}\r\n\r\n{\"ID\": 2.0}\r\n") == "1@1 2@3 ");
  CHECK(ids_and_lines("\n[\n {\"id\": \"1.0\"},\n {\n\"id\": \"-x\"}\n]") == "1@3 -x@4 ");
  CHECK(ids_and_lines("{\n \"id\": 12345678901234567890\n}") == "12345678901234567890@1 ");
}

TEST_CASE("bad JSON is named by file, line and cause") {
  const auto message = [](const std::string& text) {
    return error_of([&] { ids_and_lines(text); });
  };
  CHECK(message(" \n").starts_with("r.json:1: the file is empty"));
  CHECK(message("{\"id\": 1}\n{\"id\": ").starts_with("r.json:2: the JSON ends too early"));
  CHECK(
      message("[\n{\"id\": 1},\n{\"id\": NaN}\n]").starts_with("r.json:3: this is not valid JSON"));
  CHECK(message("{\"id\": 1, \"id\": 2}").starts_with("r.json:1: the key \"id\" occurs twice"));
  CHECK(message("{\"id\": 1.5}").contains("should be a whole number"));
  CHECK(message("{\"name\": 1}").starts_with("r.json:1: \"id\" is missing"));
  CHECK(message("{\"id\": 1}\n" + std::string(100'000, '['))
            .starts_with("r.json:2: the JSON is nested"));
}

TEST_CASE("a line of endless values is refused, and one of endless text is not") {
  const auto [item, count] = GENERATE(
      table<std::string, std::size_t>({{"[],", kMaxJsonContainers}, {"0,", kMaxJsonValues + 1}}));
  std::string items;
  for (std::size_t i = 0; i < count / 1000 + 1; ++i) items += item;
  for (int i = 0; i < 10; ++i) items += items;
  CHECK(error_of([&] {
          ids_and_lines("{\"id\": 1}\n{\"id\": [" + items + "0]}");
        }).starts_with("r.json:2: the JSON is over the limit"));
  if (item == "[],") CHECK(ids_and_lines(R"({"id": 1, "text": "\")" + items + "\"}") == "1@1 ");
}

TEST_CASE("a newer format is refused") {
  CHECK(error_of([] {
          with_json({"f", "{\"format\": 999}"}, &JsonValue::check_format);
        }).contains("Upgrade"));
}

}  // namespace
}  // namespace rulenav::testing
