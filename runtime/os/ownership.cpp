#include "runtime/os/ownership.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <optional>
#include <regex>

#include <boost/crc.hpp>
#include <fmt/format.h>

#include "frontend/source/diagnostic.hpp"
#include "runtime/os/files.hpp"

namespace taemu::os {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

constexpr std::string_view seal = "taemu replaces this file only while it has the checksum ";

constexpr std::array report_starts{
    "{\n  \"format\": 1,\n  \"passed\": "sv, "<?xml version=\"1.0\"?>\n<testsuites name=\"taemu\""sv,
    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" "
    "content=\"width=device-width, initial-scale=1\">\n<meta http-equiv=\"Content-Security-Policy\" "
    "content=\"default-src 'none'; img-src data:;"sv};
/// How taemu's other files with no checksum start. A view of format 1 is among them; one that GTKWave has
/// saved starts with a comment.
constexpr std::array other_starts{
    "$version taemu $end"sv, R"([dumpfile] "./)"sv, "{\n  \"locations\": {"sv, "{\n  \"monitors\": "sv,
    "<?xml version=\"1.0\"?>\n<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n  <key id=\"op\""sv};
/// Where an FST names its writer.
constexpr std::size_t fst_writer_at = 74;

std::string head_of(const fs::path& path) {
  std::string head(512, '\0');
  head.resize(std::ifstream(path, std::ios::binary).read(head.data(), std::ssize(head)).gcount());
  return head;
}

/// Removes carriage returns, since a checkout may have changed the line ends.
std::string without_returns(std::string text) {
  std::erase(text, '\r');
  return text;
}

template <class Starts>
bool starts_with_any(const std::string& head, const Starts& starts) {
  const std::string text = without_returns(head);
  return std::ranges::any_of(starts, [&](std::string_view start) { return text.starts_with(start); });
}

std::string comment(const fs::path& name, const std::string& text) {
  const fs::path kind = name.extension();
  if (kind == ".v" || kind == ".xta" || kind == ".q") return "// " + text + "\n";
  if (kind == ".vhd") return "-- " + text + "\n";
  if (kind == ".gtkw") return "[*] " + text + "\n";
  if (kind == ".yaml" || kind == ".pcf" || kind == ".xdc" || kind == ".txt") return "# " + text + "\n";
  if (kind == ".m") return "% " + text + "\n";
  return kind == ".graphml" ? "<!-- " + text + " -->\n" : "";
}

/// Gives nothing for a file with no checksum.
std::optional<bool> checksum_matches(const fs::path& path) {
  if (comment(path, "").empty()) return std::nullopt;
  const std::string text = without_returns(read_file(path));
  const std::size_t at = text.rfind(seal);
  if (at == std::string::npos) return std::nullopt;
  return sealed(path, text.substr(0, text.rfind('\n', at) + 1)) == text;
}

}  // namespace

std::string sealed(const fs::path& name, std::string text) {
  boost::crc_32_type sum;
  sum.process_bytes(text.data(), text.size());
  return std::move(text) + comment(name, fmt::format("{}{:08x}.", seal, sum.checksum()));
}

bool is_unedited(const fs::path& path) {
  std::error_code ignored;
  return is_regular_file(path, ignored) && checksum_matches(path).value_or(false);
}

bool is_own_report(const fs::path& path) {
  std::error_code ignored;
  return is_regular_file(path, ignored) && starts_with_any(head_of(path), report_starts);
}

bool is_replaceable(const fs::path& path, bool ignores_edits) {
  std::error_code ignored;
  if (!is_regular_file(path, ignored) || fs::is_empty(path, ignored)) return true;
  if (const std::optional<bool> matches = checksum_matches(path)) return ignores_edits || *matches;
  const std::string head = head_of(path);
  // The exports of format 1 have this in their heading, and no checksum.
  if (head.substr(0, head.find('\n')).find(", written by taemu.") != std::string::npos) return true;
  if (path.extension() == ".fst") return head.find("taemu\0"sv) == fst_writer_at;
  static const std::regex first_step(R"(\{"tick": \d+, "cycle": \d+, "channel": )");
  if (std::regex_search(head, first_step, std::regex_constants::match_continuous)) return true;
  // An .xtr starts with a line of locations.
  const std::size_t xtr_end = head.find_first_not_of("0123456789 ");
  if (xtr_end != std::string::npos && xtr_end > 0 && head.compare(xtr_end - 1, 4, " \n.\n") == 0) return true;
  return starts_with_any(head, report_starts) || starts_with_any(head, other_starts);
}

void refuse_to_replace(const fs::path& path) {
  throw BadInput(
      Diagnostic{.code = Code::usage,
                 .message = fmt::format("{} is not as taemu wrote it, and would be replaced", path.string()),
                 .advice = "move it, write somewhere else, or replace it with --force"});
}

}  // namespace taemu::os
