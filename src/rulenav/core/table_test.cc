#include "rulenav/core/table.h"

#include "rulenav/testing/fixtures.h"

namespace rulenav::testing {
namespace {

std::string read_cells(const std::string& text) {
  std::string cells;
  const TableLayout layout{{{"id"}, {"x"}, {"y"}}, [](std::string_view cell) {
                             return cell.find_first_of("0123456789") == 0;
                           }};
  for_each_row({"t.csv", text}, layout, [&](const Row& row) {
    cells += formatted("{} {} {};", row.text(0), row.number(1), row.number(2));
  });
  return cells;
}

TEST_CASE("a table reads the same however it was saved") {
  const std::string text = GENERATE(
      "a,1,2.5\nb,3,4\n", "a,1,2.5\r\nb,3,4", "a,1,2.5\rb,3,4\r", "\n a , 1.0 , 2.5\n,,\nb,3,4,\n",
      "ID;X;Y\na;1;2,5\nb;3;4\n", "My nodes\nname\tp\tq\na\t1\t2.5\nb\t3\t4\n",
      "y,id,x\n2.5,a,1\n4,b,3\n", "# note\n\"a\",\"1\",\"2.5\"\nb,+3,4e0\n", "a  1  2.5\nb  3  4\n",
      "a,1,2.5,seen\nb,3,4,unseen\n");
  CAPTURE(text);
  CHECK(read_cells(text) == "a 1 2.5;b 3 4;");
}

TEST_CASE("a note may hold any separator, quotes and line breaks") {
  const std::string header = GENERATE("", "id,x,y,notes\n", "Survey; second try\nid,x,y,notes\n");
  const std::string note = GENERATE("bent; faded", "\"bent; faded\"", "bent\tfaded", "left|right",
                                    "24\" disc", "\"says \"\"no\"\", twice\"", "\"one\nc,5,6\"");
  CAPTURE(header, note);
  CHECK(read_cells(header + "a,1,2.5," + note + "\nb,3,4\n") == "a 1 2.5;b 3 4;");
  CHECK(read_cells("id,x,y,notes\na,1,2.5,p;q;r;s\n") == "a 1 2.5;");
  CHECK(error_of([] { read_cells("a,1,2\nb,3,4,\"open\nc,5,6"); }).starts_with("t.csv:2: "));
}

TEST_CASE("an optional column may be missing, with a header or without") {
  const std::string text = GENERATE("id,y\na,2\n", "a,2\n", "a,,2\n", "id,y,x\na,2,\n");
  std::string cells;
  for_each_row(
      {"t.csv", text}, {{{"id"}, {"x"}, {"y"}}, [](auto cell) { return cell == "2"; }, {1}},
      [&](const Row& row) { cells += row.text(0) + "," + row.text(1) + "," + row.text(2); });
  CHECK(cells == "a,,2");
}

TEST_CASE("under a header, only a row without any data is passed over") {
  CHECK(read_cells("id,x,y\n,m,m\nb,3,4\n") == "b 3 4;");
  CHECK(error_of([] { read_cells("id,x,y\na,1,two\nb,3,4\n"); }).starts_with("t.csv:2: "));
}

TEST_CASE("a row that begins with a spreadsheet's error is no comment") {
  for (const char* row : {"#DIV/0!,3,4", "#N/A;3;4", "#NAME?\t3\t4", "#WERT! 3 4", "#####,3,4"})
    CHECK(error_of([&] { read_cells(formatted("a,1,2\n{}", row)); }).starts_with("t.csv:2: "));
  for (const char* comment :
       {"#b,3,4", "# REF!,3", "#### 2 more", "#TODO! check", "#####", "#ID,X"})
    CHECK(read_cells(formatted("a,1,2\n{}", comment)) == "a 1 2;");
}

TEST_CASE("a bad row is named by file and line") {
  const std::string row = GENERATE("b,3", "b,3,nan", "b,three,4", "b,3,4,5,6", "id,x,y");
  CAPTURE(row);
  CHECK(error_of([&] { read_cells("a,1,2\n\n" + row); }).starts_with("t.csv:3: "));
}

TEST_CASE("a bad first row is not taken for a title") {
  const std::string row = GENERATE("a,1", "a,1,oops", "a,1,5,2,5", "id,y,height");
  CAPTURE(row);
  CHECK(error_of([&] { read_cells(row + "\nb,3,4\n"); }).starts_with("t.csv:1: "));
}

}  // namespace
}  // namespace rulenav::testing
