#include "runtime/devices/vhdl/rewrite.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "frontend/scenario/enum_names.hpp"
#include "runtime/devices/hdl/edges.hpp"
#include "runtime/devices/vhdl/initial.hpp"
#include "runtime/devices/vhdl/tokens.hpp"

namespace taemu::devices::vhdl {
namespace {

constexpr const char* refused_wait =
    R"(report "`wait for` cannot be simulated, since delays take no time; count the clock's edges" )"
    "severity failure; ";

/// For each name that the tokens declare, whether it is always a generic or a constant.
std::map<std::string, bool> find_constants(Tokens tokens) {
  std::map<std::string, bool> is_constant;
  std::size_t generics_end = 0;
  for (std::size_t i = 1; i + 1 < tokens.size(); ++i) {
    if (tokens[i] == "generic" && tokens[i + 1] == "(")
      generics_end = i + 2 + until(tokens.subspan(i + 2), {}).size();
    if (tokens[i + 1] != ":") continue;
    std::size_t first = i;
    while (first > 2 && tokens[first - 1] == ",") first -= 2;
    for (std::size_t name = first; name <= i; name += 2)
      is_constant.emplace(tokens[name].word, true).first->second &=
          i < generics_end || tokens[first - 1] == "constant";
  }
  return is_constant;
}

class Rewriter {
 public:
  Rewriter(const DeviceJob& job, FileId file)
      : job_(job), file_(file), source_(job.sources.text(file)), text_(source_) {}

  std::string rewrite() {
    const std::vector<Token> all = tokenize(source_);
    is_constant_ = find_constants(all);
    // PSL's assertions look like concurrent ones, but have a clock.
    const bool has_psl =
        std::ranges::search(all, string_array("default", "clock"), {}, &Token::word).begin() != all.end() ||
        std::ranges::count(all, "@", &Token::word) > 0;
    std::optional<InitialValues> values;
    if (job_.spec().starts_zero || job_.spec().starts_random) values.emplace(job_);
    std::string_view previous;
    for (Tokens rest = all; rest.size() > 2; rest = rest.subspan(1)) {
      if (rest[0] == "after") drop_delay(until(rest, {",", ";", "when"}));
      if (rest[0] == "reject") blank(until(rest, {"inertial", ";"}));
      if (rest[0] == "wait") refuse_timeout(until(rest, {";"}));
      if (rest[0] == "assert") harden(until(rest, {";"}));
      if (rest[0] == "assert" && bodies_.empty() && !has_psl) repeat_after_reset(until(rest, {";"}));
      follow_bodies(rest, std::exchange(previous, rest[0].word));
      if (values) add_initial_value(rest, *values);
      if (rest[0] == "'" && rest[1] == "delayed" && rest[2] == "(") {
        job_.reject(origin_of(rest[1]), "'delayed cannot be simulated, since delays take no time",
                    "delay the signal with registers");
      }
    }
    for (const auto& [offset, text] : insertions_) text_.insert(offset, text);
    return text_;
  }

 private:
  std::size_t start_of(const Token& token) const { return token.text.data() - source_.data(); }
  std::size_t end_of(const Token& token) const { return start_of(token) + token.text.size(); }
  Origin origin_of(const Token& token) const { return job_.sources.origin_at(file_, start_of(token)); }

  void blank(Tokens tokens) {
    for (const Token& token : tokens)
      text_.replace(start_of(token), token.text.size(), token.text.size(), ' ');
  }

  void drop_delay(Tokens delay) {
    const Origin origin = origin_of(delay.front());
    job_.ignored_delays.push_back(
        {job_.sources.name(file_), origin.line, origin.column,
         fmt::format("the delay `{}` is ignored, as in synthesis", spelled(delay))});
    blank(delay);
  }

  void refuse_timeout(Tokens statement) {
    if (until(statement, {"for"}).size() < statement.size())
      insertions_[start_of(statement[0])] += refused_wait;
  }

  /// Raises the severity from `error` to `failure`, if the assertion reads constants and nothing else.
  void harden(Tokens statement) {
    bool reads_constant = false;
    for (const Token& token : until(statement, {"report", "severity"})) {
      const auto declared = is_constant_.find(token.word);
      if (declared == is_constant_.end()) continue;
      if (!declared->second) return;
      reads_constant = true;
    }
    if (!reads_constant) return;
    const Tokens severity = statement.subspan(until(statement, {"severity"}).size());
    if (!severity.empty() && severity.back() != "error") return;
    blank(severity);
    insertions_[end_of(statement.back())] = " severity failure";
  }

  /// A concurrent assertion runs only when a signal changes, so one that fails during the reset might not
  /// fail again. A process checks it once more.
  void repeat_after_reset(Tokens statement) {
    insertions_[end_of(statement.back())] +=
        fmt::format("; process begin wait for {} ps; {}; wait; end process", protocol::reset_picoseconds,
                    spelled(statement));
  }

  /// Gives a value to the signal, variable or output that is declared here, if it has none.
  void add_initial_value(Tokens rest, InitialValues& values) {
    values.follow(rest);
    depth_ += (rest[0] == "(" ? 1 : 0) - (rest[0] == ")" ? 1 : 0);
    if (depth_ == 0) is_in_ports_ = rest[0] == "port" && rest[1] == "(";
    // The variables of a subprogram are no registers.
    if (!bodies_.empty() && !bodies_.back()) return;
    Tokens subtype;
    // In parentheses, these words declare the parameters of a subprogram.
    if (depth_ == 0 && (rest[0] == "signal" || rest[0] == "variable")) {
      const Tokens declaration = until(rest, {";"});
      const std::size_t names = until(declaration, {":"}).size();
      if (names < declaration.size()) subtype = declaration.subspan(names + 1);
    }
    if (is_in_ports_ && (rest[0] == "out" || rest[0] == "buffer")) subtype = until(rest.subspan(1), {";"});
    if (const std::string value = values.missing_value(subtype); !value.empty())
      insertions_[end_of(subtype.back())] = " := " + value;
  }

  /// Keeps track of the processes and subprograms around a token, in which statements are sequential.
  void follow_bodies(Tokens rest, std::string_view previous) {
    const bool is_subprogram =
        (rest[0] == "function" || rest[0] == "procedure") && previous != "end" && previous != ":";
    if (is_subprogram) {
      const Tokens body = rest.subspan(until(rest, {"is", ";"}).size());
      if (body.size() > 1 && body[0] == "is" && body[1] != "new") bodies_.push_back(false);
    }
    const bool ends_process = rest[0] == "end" && (rest[1] == "process" || rest[1] == "postponed");
    if (rest[0] == "process" && bodies_.empty() && !is_ending_) bodies_.push_back(true);
    is_ending_ = ends_process || (is_ending_ && rest[0] != ";");
    if (rest[0] != "end" || bodies_.empty()) return;
    constexpr auto inner = string_array("if", "case", "loop", "record", "units", "protected");
    if (bodies_.back() ? ends_process : std::ranges::count(inner, rest[1].word) == 0) bodies_.pop_back();
  }

  const DeviceJob& job_;
  FileId file_;
  std::string_view source_;
  std::string text_;
  std::map<std::string, bool> is_constant_;
  std::vector<bool> bodies_;  // true for a process, and false for a subprogram
  bool is_ending_ = false;    // between `end process` and its `;`
  int depth_ = 0;             // of parentheses
  bool is_in_ports_ = false;
  std::map<std::size_t, std::string, std::greater<>> insertions_;  // by their offsets, the last first
};

}  // namespace

std::string rewritten(const DeviceJob& job, FileId file) { return Rewriter(job, file).rewrite(); }

}  // namespace taemu::devices::vhdl
