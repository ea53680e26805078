#include "rulenav/report/escaping.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <ranges>

#include "rulenav/core/text.h"

namespace rulenav {
namespace {

bool is_control(char c) { return static_cast<unsigned char>(c) < ' ' || c == '\x7f'; }

/// pdfLaTeX's default fonts have these, of all the characters beyond ASCII.
constexpr std::string_view kLettersOfPdfLatex =
    "©°ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝßàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿ";

std::string latex_character(std::string_view character) {
  static const std::map<char, std::string_view> kNamed{
      {'\\', "textbackslash"}, {'~', "textasciitilde"}, {'^', "textasciicircum"},
      {'<', "textless"},       {'>', "textgreater"},    {'|', "textbar"}};
  if (character.size() > 1) {
    if (kLettersOfPdfLatex.contains(character)) return std::string(character);
    // An engine that knows Unicode sets it. pdfLaTeX would stop, so there its code stands for it.
    const std::string code =
        nlohmann::json(character).dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
    return formatted(R"(\ifdefined\Umathchar {}\else{}\fi{{}})", character,
                     latex_text(code.substr(1, code.size() - 2)));
  }
  const char c = character.front();
  if (is_control(c)) return " ";
  if (const auto named = kNamed.find(c); named != kNamed.end())
    return formatted("\\{}{{}}", named->second);
  return std::string(std::string_view("&%$#_{}").contains(c) ? "\\" : "") + c;
}

}  // namespace

std::string plain_line(std::string text) {
  std::ranges::replace_if(text, is_control, ' ');
  return text;
}

std::string markdown_text(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (std::string_view("\\`*_[]<>|&~$").contains(c)) escaped += '\\';
    escaped += is_control(c) ? ' ' : c;
  }
  return escaped;
}

std::string latex_text(std::string_view text) {
  const auto continues = [](char, char next) {
    return (static_cast<unsigned char>(next) >> 6U) == 2;
  };
  std::string escaped;
  for (const auto character : text | std::views::chunk_by(continues))
    escaped += latex_character(std::string_view(character));
  return "{" + escaped + "}";
}

std::string csv_text(std::string_view text) {
  const std::string_view start = trimmed(text).substr(0, 1);
  const bool is_formula = (!start.empty() && std::string_view("=+-@").contains(start)) ||
                          text.starts_with('\t') || text.starts_with('\r');
  std::string quoted = is_formula ? "\"'" : "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

}  // namespace rulenav
